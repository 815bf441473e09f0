"""Correlation, where it is what makes a run slow and the sampler could learn it."""

import numpy as np

from mcmc_tui.diagnostics import blocks, remedies
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.finding import Finding, Remedy
from mcmc_tui.diagnostics.ranks import Indices, uniform_ranks
from mcmc_tui.marginal import Floats

# Evaluations for one effective draw. A round normal takes about 4 gradients, or 8 steps of a random walk.
_SLOW_WITH_GRADIENTS, _SLOW_WITHOUT = 20, 8
_MOST_PARAMETERS, _SAMPLE = 150, 2000
_STRONG = 0.9
_ELONGATED = 16  # the largest variance along any axis, over the median
_TWINS = 1 - 1e-8
_LEARN_CORRELATION = ("adaptive-metropolis", "de-mcz")


def correlation(case: Case) -> Finding | None:
    summary = case.summary
    if case.young or len(summary.defined) < 2 or _is_learnt(case) or _has_other_cause(case):
        return None
    columns = summary.defined[np.argsort(summary.ess_bulk[summary.defined], kind="stable")[:_MOST_PARAMETERS]]
    ess = summary.ess_bulk[columns[0]]
    cost = summary.size * (case.mean("n_steps") if case.uses_gradients else case.info.thin) / ess
    if not cost >= (_SLOW_WITH_GRADIENTS if case.uses_gradients else _SLOW_WITHOUT):
        return None
    columns, matrix = _correlations(case, columns)
    strengths = np.abs(np.triu(matrix, 1))
    first, second = np.unravel_index(strengths.argmax(), strengths.shape)
    if not _is_ridge(matrix, strengths.max(), min(ess, _SAMPLE)):
        return None
    names = case.names(columns[list(dict.fromkeys([first, second, *np.argsort(-np.abs(matrix).sum(axis=0))[:3]]))])
    advice, remedy = _cure(case)
    return Finding(
        "correlation",
        "note",
        f"Correlation slows the run: {names[0]} and {names[1]} are correlated at {_nines(matrix[first, second])}.",
        f"Steps must fit the narrow way across a ridge, so one effective draw takes {cost:,.0f} "
        f"{'gradients' if case.uses_gradients else 'iterations'}.",
        advice,
        names[:2] if strengths.max() > _STRONG else names,
        remedy,
        (names[0], names[1]),
    )


def _is_learnt(case: Case) -> bool:
    info = case.info
    has_directions = any(chain.tuning.get("metric_rank") for chain in case.trace.chains)
    has_metric = str(info.settings.get("metric")).startswith(("dense", "low"))
    return has_metric or has_directions or info.dependent_chains or info.sampler in _LEARN_CORRELATION


def _has_other_cause(case: Case) -> bool:
    cause = case.cause()
    return bool(cause and cause.code != "swaps")


def _correlations(case: Case, columns: Indices) -> tuple[Indices, Floats]:
    """Of ranks within chains, which modes and outliers leave alone, and without transforms of other parameters."""
    draws = blocks.gather([chain[case.thinned(_SAMPLE)] for chain in case.chains], columns)
    ranks = uniform_ranks(draws.reshape(-1, draws.shape[2])).reshape(len(columns), -1)
    matrix = np.nan_to_num(np.atleast_2d(np.corrcoef(ranks)))
    distinct = np.flatnonzero(~(np.abs(np.triu(matrix, 1)) > _TWINS).any(axis=0))
    # For a normal, this turns the correlation of ranks into that of values.
    return columns[distinct], 2 * np.sin(np.pi / 6 * matrix[np.ix_(distinct, distinct)])


def _is_ridge(matrix: Floats, strongest: float, ess: float) -> bool:
    """By one pair or by many together, and beyond what so few effective draws would show by chance."""
    if np.arctanh(min(strongest, _TWINS)) - 2 / np.sqrt(ess) > np.arctanh(_STRONG):
        return True
    variances = np.linalg.eigvalsh(matrix)
    by_chance = (1 + np.sqrt(len(matrix) / ess)) ** 2  # Marchenko and Pastur's edge
    return len(matrix) > 2 and bool(variances[-1] > max(_ELONGATED * np.median(variances), 2 * by_chance))


def _cure(case: Case) -> tuple[str, Remedy | None]:
    info, reparameterise = case.info, "or reparameterise: centering the predictors of a regression often does it."
    if case.uses_gradients:
        metrics = (
            "metric=dense_e" if "stan" in info.software.lower() and not info.spec else "metric=dense or metric=low-rank"
        )
        return f"Let warmup learn it with {metrics}, {reparameterise}", remedies.richer_metric(
            info, len(case.trace.names)
        )
    if info.sampler == "metropolis":
        remedy = remedies.other_sampler(info, "adaptive-metropolis", "adaptive Metropolis")
    else:
        remedy = remedies.other_sampler(info, "nuts", "NUTS") if info.sampler == "gibbs" else None
    return f"Use a sampler that learns the covariance, {reparameterise}", remedy


def _nines(correlation: float) -> str:
    """With enough digits that it never reads as 1."""
    return f"{correlation:.{max(2, 1 - int(np.log10(max(1 - abs(correlation), 1e-8))))}f}"
