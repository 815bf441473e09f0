"""The options of every run. They stand apart so that `--help` need not load NumPy."""

from mcmc_tui.settings import Setting

RUN_OPTIONS = (
    Setting("chains", int, 4, "Independent chains, from dispersed starts.", low=1, high=1000),
    Setting("warmup", int, 1000, "Iterations of each chain that tune the sampler.", low=0, high=10**12),
    Setting("draws", int, 1000, "Draws to keep from each chain.", low=1, high=10**12),
    Setting("thin", int, 1, "Iterations for each draw that is kept.", low=1, high=1_000_000),
    Setting("seed", int, None, "The same seed gives the same draws.", low=0, high=2**63),
    Setting("engine", str, "numba", "numpy runs the same core uncompiled.", choices=("numba", "numpy")),
)
