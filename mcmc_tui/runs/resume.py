"""Going on with a saved run."""

from pathlib import Path

from mcmc_tui.engine.cache import kernel_version
from mcmc_tui.errors import InputError
from mcmc_tui.formats import netcdf
from mcmc_tui.runs.executors import Workers
from mcmc_tui.runs.run import Run
from mcmc_tui.runs.saved import ModelSource, spec_of
from mcmc_tui.runs.spec import RunSpec, is_stan
from mcmc_tui.runs.start import workers_for
from mcmc_tui.samplers.state import row_of
from mcmc_tui.trace import ChainTrace, Trace

_UPGRADED = (
    "This run was begun by another version of the sampler. Its continuation is valid, "
    "but may differ from the draws that an unbroken run would have given."
)


def resume(
    path: Path,
    workers: Workers | None = None,
    *,
    draws: int | None = None,
    model: ModelSource | None = None,
    pace: float | None = None,
    cores: int | None = None,
) -> Run:
    """A Run that goes on to `draws` a chain in all, and saves to `path`. Close `run.workers` if you gave none."""
    trace = netcdf.read(path)
    spec = spec_of(trace, model)
    stored = trace.info.spec or {}
    _refuse_misfit(trace, spec, path)
    if spec.target.fingerprint != stored.get("fingerprint", ""):
        raise InputError(
            f"{spec.target.name} has changed since this run began, so its draws would not belong with these. "
            "Restore the earlier model, or start a new run.",
            "model",
        )
    if draws is not None:
        spec = spec.changed({"draws": draws})
        if spec.draws < (held := max(chain.draws for chain in trace.chains)):
            trace.info.notes.append(f"The run already held {held:,} draws a chain, and none was dropped.")
            spec = spec.changed({"draws": held})
    spec.require_memory(len(trace.names))
    if stored.get("kernel_version") != kernel_version() and trace.draws < spec.draws:
        trace.info.notes.append(_UPGRADED)
    until_ess = stored.get("until_ess")
    return Run(
        spec,
        workers or workers_for(spec, cores),
        output=path,
        overwrite=True,
        pace=pace,
        until_ess=until_ess if isinstance(until_ess, int | float) else None,
        earlier=trace,
    )


def _refuse_misfit(trace: Trace, spec: RunSpec, path: Path) -> None:
    if is_stan(spec.target):
        raise InputError("CmdStan cannot go on with a run. Start a longer one.")
    if len(trace.chains) != spec.chains or not all(_fits(chain, spec) for chain in trace.chains):
        raise InputError(f"{path} has been edited since it was saved: its draws do not match its sampler's state.")


def _fits(chain: ChainTrace, spec: RunSpec) -> bool:
    row = row_of(chain.state) if chain.state and len(chain.state.get("row", ())) else 0
    return chain.warmup == min(chain.rows, spec.warmup) and 0 <= row <= chain.rows <= spec.rows
