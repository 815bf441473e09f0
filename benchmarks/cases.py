"""The sampling problems, and the one way in which every sampler is scored on them."""

import os
import statistics
from typing import NamedTuple

CHAINS, WARMUP = 4, 1000


class Case(NamedTuple):
    title: str
    target: str
    settings: dict
    draws: int


CASES = {
    "schools_nc": Case("eight schools, non-centered", "eight-schools-noncentered", {}, 10_000),
    "normal100": Case("100-d normal, scales 0.01 to 100", "normal", {"dim": 100, "scale_ratio": 1e4}, 2000),
    "logistic": Case("logistic, 1000 x 25", "logistic", {"rows": 1000, "coefficients": 25}, 2000),
    "normal1000": Case("1000-d normal, scales 0.1 to 10", "normal", {"dim": 1000, "scale_ratio": 100}, 1000),
    "correlated": Case("30-d normal, correlation 0.8", "normal", {"dim": 30, "correlation": 0.8}, 2000),
    "logistic_tall": Case("logistic, 4000 x 10", "logistic", {"rows": 4000, "coefficients": 10}, 1000),
    "logistic_wide": Case("logistic, 400 x 80", "logistic", {"rows": 400, "coefficients": 80}, 1000),
}


def use_one_core():
    """Call this before NumPy or JAX is imported."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", JAX_ENABLE_X64="1", JAX_PLATFORMS="cpu")


def ess_a_second(sample, repeats):
    """`sample(seed)` gives chain x draw x parameter, and its seconds. The first call, which compiles, is not scored."""
    from arviz_stats.base import array_stats

    sample(0)
    runs = map(sample, range(1, repeats + 1))
    return statistics.median(
        float(array_stats.ess(draws, chain_axis=0, draw_axis=1, method="bulk").min()) / seconds
        for draws, seconds in runs
    )
