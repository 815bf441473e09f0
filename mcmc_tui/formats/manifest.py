"""What a saved run holds beyond ArviZ's groups: exact names and lengths, settings, and the state to go on from.

Every later version has to open what this one writes.
"""

import io
import json
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.formats.variables import Variable
from mcmc_tui.trace import ChainTrace, RunInfo, Trace

FORMAT = 1
FORMAT_ATTRIBUTE = "mcmc_tui_format"
GROUP = "mcmc_tui"

_INFO = {field.name for field in fields(RunInfo)} - {"exact"}


def description(trace: Trace, variables: list[Variable]) -> str:
    """As JSON."""
    facts = {
        "names": trace.names,
        "statistics": trace.statistic_names,
        "columns": {variable.name: variable.columns.ravel().tolist() for variable in variables},
        "info": {name: getattr(trace.info, name) for name in sorted(_INFO)},
        "chains": [
            {"warmup": chain.warmup, "draws": chain.draws, "tuning": chain.tuning, "resumable": chain.state is not None}
            for chain in trace.chains
        ],
    }
    return json.dumps(facts, default=lambda value: value.tolist())


def archive(trace: Trace) -> NDArray[np.uint8]:
    """The bytes of an .npz file. Its many small arrays would be slow to write as netCDF variables."""
    arrays: dict[str, Any] = {}
    for index, chain in enumerate(trace.chains):
        failures = {row: point for row, point in chain.failures.copy().items() if row < chain.rows}
        arrays |= {f"{index}/state/{name}": array for name, array in (chain.state or {}).items()}
        if failures:
            arrays[f"{index}/failure_rows"] = np.array(list(failures))
            arrays[f"{index}/failure_points"] = np.array(list(failures.values()))
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return np.frombuffer(buffer.getbuffer(), np.uint8)


@dataclass
class Manifest:
    names: list[str]
    statistics: list[str]
    columns: dict[str, list[int]]  # for each stored variable, where its elements go
    info: RunInfo
    chains: list[dict[str, Any]]
    arrays: list[dict[str, NDArray[Any]]]  # for each chain

    @classmethod
    def parse(cls, description: str, archive: bytes) -> Manifest:
        facts = json.loads(description)
        info = RunInfo(**{name: value for name, value in facts["info"].items() if name in _INFO})
        arrays: list[dict[str, NDArray[Any]]] = [{} for _ in facts["chains"]]
        with np.load(io.BytesIO(archive), allow_pickle=False) as stored:
            for key, array in stored.items():
                index, _, name = key.partition("/")
                arrays[int(index)][name] = array
        return cls(facts["names"], facts["statistics"], facts["columns"], info, facts["chains"], arrays)

    def restore(self, chains: list[ChainTrace], columns: list[int]) -> None:
        """Give `chains`, which hold only `columns`, all but their rows."""
        for chain, facts, arrays in zip(chains, self.chains, self.arrays, strict=True):
            chain.tuning = facts["tuning"]
            if "failure_rows" in arrays:
                points = arrays["failure_points"][:, columns]
                chain.failures = dict(zip(arrays["failure_rows"].tolist(), points, strict=True))
            if facts["resumable"] and len(columns) == len(self.names):
                chain.state = {key.removeprefix("state/"): arrays[key] for key in arrays if key.startswith("state/")}
