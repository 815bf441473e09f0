"""From a RunSpec to the Source that carries it out, and the workers that suit it."""

from pathlib import Path

from mcmc_tui.errors import InputError
from mcmc_tui.runs.executors import Threads, Workers
from mcmc_tui.runs.run import Run
from mcmc_tui.runs.source import Source
from mcmc_tui.runs.spec import RunSpec, is_stan


def workers_for(spec: RunSpec, cores: int | None = None, scheduler: str | None = None) -> Workers:
    """For work outside the app. A user's code gets processes, so that it cannot take this one down."""
    if scheduler:
        if is_stan(spec.target):
            raise InputError("CmdStan runs on this machine: a Stan program takes no --scheduler.", "scheduler")
        from mcmc_tui.runs.cluster import Cluster

        return Cluster(scheduler)
    if spec.is_built_in and spec.engine == "numba":
        return Threads(cores)
    from mcmc_tui.runs.processes import Processes

    return Processes(cores, silent=False)


def start(
    spec: RunSpec,
    workers: Workers,
    *,
    output: Path | None = None,
    overwrite: bool = False,
    autosave: bool = False,
    pace: float | None = None,
    until_ess: float | None = None,
) -> Source:
    """Nothing is sampled until the Source's `work` is called."""
    if not is_stan(spec.target):
        return Run(spec, workers, output=output, overwrite=overwrite, autosave=autosave, pace=pace, until_ess=until_ess)
    if until_ess:
        raise InputError("CmdStan samples a fixed number of draws: a Stan program takes no --until-ess.", "until_ess")
    from mcmc_tui.runs.cmdstan import CmdStanRun

    return CmdStanRun(spec, workers.cores, output=output, overwrite=overwrite, autosave=autosave)
