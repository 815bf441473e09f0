"""R-hat and effective sample size (Vehtari, Gelman, Simpson, Carpenter and Bürkner 2021).

Arrays are series x chain x draw, and each function gives one number a series.
"""

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.diagnostics.autocovariance import autocovariance
from mcmc_tui.marginal import Floats

FEWEST_DRAWS = 4


def split(series: Floats) -> Floats:
    """Each chain's halves as chains of their own, so that a drift shows as disagreement."""
    count, chains, draws = series.shape
    half = draws // 2
    if draws % 2:
        series = np.delete(series, half, axis=2)
    return series.reshape(count, 2 * chains, half)


def rhat(scores: Floats) -> Floats:
    """For values near unit scale. Infinite where chains differ and none moves."""
    draws = scores.shape[2]
    means = scores.mean(axis=2)
    within = (np.vecdot(scores, scores) - draws * means**2).mean(axis=1) / (draws - 1)
    within[within < 1e-10] = 0.0  # rounding error alone
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.sqrt(means.var(axis=1, ddof=1) / within + (draws - 1) / draws)


def ess(series: Floats, *, within: bool = False) -> Floats:
    """At most N log10 N. With `within`, chains that disagree do not lower it."""
    _, chains, draws = series.shape
    size = chains * draws
    between = series.mean(axis=2).var(axis=1, ddof=1) if chains > 1 and not within else np.zeros(len(series))
    times = np.ones(len(series))  # a series that never varies is estimated without error
    pending = np.flatnonzero(np.ptp(series, axis=(1, 2)) > 0)
    # Most series forget within a few lags, so longer lags are computed only for those that do not.
    for lags in (*(few for few in (16, 64, 256, 4096) if 8 * few <= draws), draws):
        if not pending.size:
            break
        covariance = autocovariance(series if len(pending) == len(series) else series[pending], lags)
        variance = covariance[:, :1]
        with np.errstate(divide="ignore", invalid="ignore"):
            correlation = 1 - (variance * draws / (draws - 1) - covariance) / (variance + between[pending, None])
        time, ended = _geyer_time(correlation)
        times[pending] = np.maximum(time, 1 / np.log10(size))
        pending = pending[~ended]
    return size / times


def _geyer_time(correlation: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Autocorrelation time by Geyer's initial monotone sequence, and whether it ended within the given lags."""
    correlation[:, 0] = 1.0
    count = max(1, (correlation.shape[1] - 1) // 2)
    even = correlation[:, 0 : 2 * count : 2]
    pairs = even + correlation[:, 1 : 2 * count : 2]
    spent = pairs <= 0
    ended = np.asarray(spent.any(axis=1))
    last = np.where(ended, spent.argmax(axis=1), count - 1)
    total = np.minimum.accumulate(pairs, axis=1).sum(axis=1, where=np.arange(count) < last[:, None])
    # One more even lag lessens the variance for antithetic chains.
    at_last = np.arange(len(pairs)), last
    extra = np.where(pairs[at_last] >= 0, even[at_last], np.maximum(even[at_last], 0))
    return 2 * total - 1 + extra, ended


def ess_tail(halves: Floats, low: Floats, high: Floats) -> Floats:
    """The lesser ESS of the quantiles whose values are `low` and `high`."""
    return np.minimum(*(ess((halves <= cut[:, None, None]).astype(float)) for cut in (low, high)))


def autocorrelation_time(walkers: Floats) -> Floats:
    """Steps to forget, for an ensemble: the mean autocorrelation summed over Sokal's window of five times."""
    sd = walkers.std(axis=2, keepdims=True)
    covariance = autocovariance(walkers / np.where(sd > 0, sd, 1.0), walkers.shape[2])
    with np.errstate(invalid="ignore"):
        times = 2 * np.cumsum(covariance / covariance[:, :1], axis=1) - 1
    window = (np.arange(times.shape[1]) >= 5 * times).argmax(axis=1)
    return times[np.arange(len(times)), window]
