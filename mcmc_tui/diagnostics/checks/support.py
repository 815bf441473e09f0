"""Log densities of -inf or NaN, and draws that are not finite."""

import numpy as np

from mcmc_tui.diagnostics import blocks
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.finding import Finding, problem_if
from mcmc_tui.diagnostics.rounding import percent
from mcmc_tui.diagnostics.summary import NOT_FINITE
from mcmc_tui.diagnostics.wording import listed
from mcmc_tui.text import counted

_TOLERATED_NAN_SHARE = 0.01
# The outer 2.5% of the draws against the next 7.5%, by width: 1/3 at a hard edge, and over 2 for a normal.
_SHARP_EDGE = 0.7
_DECLARE = "in `parameters` (Positive, Interval, Ordered or Simplex)"


def undeclared_bound(case: Case) -> Finding | None:
    count = case.trace.total("left_support")
    if not count:
        return None
    names, edge = _sharp_edges(case)
    return Finding(
        "support",
        "note",
        f"{_moves(case, count)} met a log density of -inf: the model has a bound that is not declared.",
        f"They were rejected, so the draws are right, but the work was wasted and steps may be shorter for it.{edge}",
        f"Declare the bound {_DECLARE}, and the sampler will never cross it. "
        "If it depends on another parameter, sample the share of its range instead.",
        names,
    )


def nan_density(case: Case) -> Finding | None:
    count = case.trace.total("non_finite")
    if not count:
        return None
    names, edge = _sharp_edges(case)
    return Finding(
        "non-finite",
        problem_if(not case.young and count > _TOLERATED_NAN_SHARE * case.transitions),
        f"{_moves(case, count)} met a log density or gradient of NaN or +inf.",
        f"They were rejected, so the draws are right only if the density is truly zero at such points.{edge}",
        "Look for the logarithm or root of a negative number, or an overflow. "
        f"If it marks a bound, declare that {_DECLARE}.",
        names,
    )


def non_finite_draws(case: Case) -> Finding | None:
    summary = case.summary
    columns = np.flatnonzero([reason == NOT_FINITE for reason in summary.undefined])
    if not columns.size:
        return None
    counts = np.concatenate(
        [
            (~np.isfinite(blocks.gather(case.chains, columns[block]))).sum(axis=(1, 2))
            for block in blocks.column_blocks(len(columns), summary.size)
        ]
    )
    # A quantity that is never finite was left unset. One that fails now and then casts doubt on the rest.
    is_erratic = counts < summary.size
    order = np.argsort(~is_erratic, kind="stable")
    names = case.names(columns[order])
    return Finding(
        "non-finite",
        problem_if(is_erratic.any() or not summary.defined.size),
        f"NaN or inf among the draws of {listed(names, len(columns))}.",
        f"{counts[order[0]]:,} of {counted(summary.size, 'draw')} of {names[0]} are not finite, "
        "so its estimates and diagnostics are undefined.",
        "Look in the model for an overflow, a division by zero or a quantity that is never set.",
        names,
    )


def _moves(case: Case, count: int) -> str:
    trajectories = f"{count:,} {'trajectory' if count == 1 else 'trajectories'}"
    moves = trajectories if case.uses_gradients else counted(count, "proposal")
    is_one_a_draw = case.uses_gradients and case.info.thin == 1
    return f"{moves} ({percent(count / case.transitions)})" if is_one_a_draw else moves


def _sharp_edges(case: Case) -> tuple[tuple[str, ...], str]:
    """The parameters whose draws stop abruptly, sharpest first, and a sentence on the first."""
    summary, quantiles = case.summary, case.summary.quantiles
    below = (quantiles[0.025] - summary.minimum) / (quantiles[0.1] - quantiles[0.025])
    above = (summary.maximum - quantiles[0.975]) / (quantiles[0.975] - quantiles[0.9])
    softness = np.fmin(below, above)
    columns = np.argsort(softness)[: int((softness < _SHARP_EDGE).sum())]
    if case.young or not columns.size:
        return (), ""
    first = columns[0]
    edge = summary.minimum[first] if softness[first] == below[first] else summary.maximum[first]
    digits = 1 - int(np.floor(np.log10(quantiles[0.9][first] - quantiles[0.1][first] or 1.0)))
    return case.names(columns), f" The draws of {summary.names[first]} stop sharply near {round(edge, digits) + 0.0:g}."
