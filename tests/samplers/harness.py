"""The one statistical check that every sampler must pass."""

import numpy as np
from arviz_stats.base import array_stats

from mcmc_tui.runs.options import RUN_OPTIONS
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan

TOLERANCE = 4.5  # Monte Carlo standard errors
LEAST_ESS = 200  # with fewer, a wide error would excuse anything


def sample(target, sampler=None, **given):
    options = {option.name: given.pop(option.name) for option in RUN_OPTIONS if option.name in given}
    return sample_here(plan(target, sampler, given, **{"seed": 1, **options}))


def draws_of(trace, name):
    return np.array(trace.parameter(name))


def standard_errors(values, expected):
    """How far the mean of chain x draw `values` lies from `expected`."""
    ess = array_stats.ess(values, chain_axis=0, draw_axis=1, method="mean")
    assert ess > LEAST_ESS, f"an ESS of {ess:.0f} is too little to judge by"
    return (values.mean() - expected) / (values.std() / np.sqrt(ess))


def errors_of(draws, exact, moments=True):
    errors = {}
    if moments:
        errors["mean"] = standard_errors(draws, exact.mean)
        errors["variance"] = standard_errors((draws - exact.mean) ** 2, exact.sd**2)
    for point in exact.grid[:-1] if exact.discrete else exact.quantile([0.05, 0.25, 0.5, 0.75, 0.95]):
        errors[f"share below {point:.3g}"] = standard_errors((draws <= point).astype(float), float(exact.cdf(point)))
    return errors


def assert_exact(trace, names=None, moments=True):
    for name in names or trace.names:
        for figure, error in errors_of(draws_of(trace, name), trace.exact(name), moments).items():
            assert abs(error) < TOLERANCE, f"the {figure} of {name} is off by {error:.1f} MCSE"
