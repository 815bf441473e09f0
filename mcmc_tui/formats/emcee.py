"""The HDF5 backend of emcee as a Cube. Each walker is a chain."""

from pathlib import Path
from typing import Any

import numpy as np

from mcmc_tui.formats.cube import Block, Cube, Section
from mcmc_tui.formats.reader import MOST_CHAINS, MOST_COLUMNS, check_limit
from mcmc_tui.text import printable
from mcmc_tui.trace import RunInfo, unnamed


def backends(root: Any) -> dict[str, Any]:
    """By name. One file can hold several runs."""
    return {name: node for name, node in root.items() if node is not None and "nwalkers" in node.attrs}


def cube_of(path: Path, runs: dict[str, Any]) -> Cube:
    name = "mcmc" if "mcmc" in runs else list(runs)[-1]
    run = runs[name]
    room, walkers, dimension = run["chain"].shape
    check_limit(path, walkers, MOST_CHAINS, "walkers")
    check_limit(path, dimension, MOST_COLUMNS, "parameters")
    # The rows past `iteration` are zeros, made ready in advance.
    steps = min(int(run.attrs["iteration"]), room)
    accepted = np.broadcast_to(run["accepted"][:] / max(1, steps), (room, walkers))
    statistics = [Block(run["log_prob"], [0], (1, 0)), Block(accepted, [1], (1, 0))]
    draws = Section([Block(run["chain"], range(dimension), (1, 0))], statistics, [steps] * walkers)
    info = RunInfo(path.stem, "emcee", "ensemble", planned_warmup=0, planned_draws=room, dependent_chains=True)
    info.complete = 0 < steps == room
    info.notes.append("emcee does not mark burn-in: --discard N counts the first N steps as warmup.")
    if len(runs) > 1:
        info.notes.append(printable(f"The file holds the runs {', '.join(runs)}; this is {name}."))
    return Cube(unnamed(dimension), ["lp", "acceptance_rate"], draws, info, has_running_totals=True)
