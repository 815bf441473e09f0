"""Small synthetic runs whose pictures are known."""

import numpy as np

from mcmc_tui.diagnostics import analyse
from mcmc_tui.marginal import Marginal
from mcmc_tui.trace import RunInfo, Trace
from mcmc_tui.ui.scene import Scene

GRID = np.linspace(-8, 8, 801)
NORMAL = Marginal(GRID, np.exp(-(GRID**2) / 2) / np.sqrt(2 * np.pi), 0.0, 1.0)
DIVERGENCES = [(2, 150), (0, 300), (3, 420)]  # chain and row, in order of row


def normal_trace(names=("a", "b", "scale"), chains=4, rows=500, warmup=100, seed=0, divergences=DIVERGENCES):
    """Independent standard normals, but for a log-normal `scale`."""
    random = np.random.default_rng(seed)
    draws = random.normal(size=(chains, rows, len(names)))
    if "scale" in names:
        draws[..., names.index("scale")] = np.exp(draws[..., names.index("scale")])
    diverging = np.zeros((chains, rows))
    for chain, row in divergences:
        diverging[chain, row] = 1
    statistics = {
        "lp": -random.chisquare(3, (chains, rows)),
        "energy": random.chisquare(6, (chains, rows)),
        "acceptance_rate": random.beta(8, 2, (chains, rows)),
        "step_size": np.full((chains, rows), 0.25),
        "tree_depth": random.integers(2, 5, (chains, rows)),
        "n_steps": np.full((chains, rows), 7),
        "diverging": diverging,
    }
    info = RunInfo(
        settings={"target_accept": 0.8, "max_depth": 10},
        sampling_seconds=2.0,
        exact=lambda name: None if name == "scale" else NORMAL,
    )
    return Trace.from_arrays(draws, names, statistics, warmup=warmup, info=info)


def scene_of(trace, **fields):
    chosen = dict(zip(("parameter", "partner"), trace.names, strict=False))
    return Scene(trace, analyse(trace), **chosen | fields)


def cut_at(trace, rows):
    """The Trace as it was when its chains had so many rows."""
    earlier = trace.snapshot()
    earlier.info.complete = False
    for chain in earlier.chains:
        chain.rows, chain.warmup = min(rows, chain.rows), min(rows, chain.warmup)
    return earlier
