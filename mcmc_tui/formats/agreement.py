"""Whether files belong to one run, and what they say of it together."""

from dataclasses import replace
from pathlib import Path

from mcmc_tui.errors import InputError
from mcmc_tui.formats.reader import Header
from mcmc_tui.text import printable
from mcmc_tui.trace import RunInfo


def different_runs(first: Path, second: Path, reason: str) -> InputError:
    return InputError(printable(f"{first} and {second} belong to different runs: {reason}. Name the files of one run."))


def check_one_run(headers: dict[Path, Header]) -> None:
    (first_path, first), *others = headers.items()
    for path, header in others:
        if reason := _difference(first, header):
            raise different_runs(first_path, path, reason)
    _check_chain_ids(headers)


def _difference(first: Header, second: Header) -> str | None:
    if first.whole_run or second.whole_run:
        return "a file with several chains is a whole run"
    for key in first.shared | second.shared:
        ours, theirs = first.shared.get(key), second.shared.get(key)
        if ours != theirs:
            return (
                "their parameters differ"
                if key == "parameters"
                else f"the {key} is {ours} in one and {theirs} in the other"
            )
    if first.statistics != second.statistics:
        return "their sampler statistics differ"
    if first.info.spec and second.info.spec and _experiment(first.info.spec) != _experiment(second.info.spec):
        return "their settings differ"
    return None


def _experiment(spec: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in spec.items() if name not in ("seed", "draws")}


def _check_chain_ids(headers: dict[Path, Header]) -> None:
    """Chains that were launched one by one may all have the default id, if each has its own seed."""
    ids = {header.chain_id for header in headers.values()}
    seen: dict[object, Path] = {}
    for path, header in headers.items():
        key = (header.chain_id, header.info.seed) if len(ids) == 1 else header.chain_id
        if header.chain_id and seen.setdefault(key, path) != path:
            raise different_runs(seen[key], path, f"each holds chain {header.chain_id}")


def merged_info(headers: list[Header]) -> RunInfo:
    infos = [header.info for header in headers]
    times = [info.sampling_seconds for info in infos if info.sampling_seconds is not None]
    return replace(
        infos[0],
        seed=infos[0].seed if len({info.seed for info in infos}) == 1 else None,
        planned_draws=max((info.planned_draws for info in infos if info.planned_draws is not None), default=None),
        sampling_seconds=max(times) if len(times) == len(infos) else None,
        complete=all(info.complete for info in infos),
        notes=list(dict.fromkeys(note for info in infos for note in info.notes)),
    )
