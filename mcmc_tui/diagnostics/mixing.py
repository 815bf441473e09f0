"""Which parameters mixed badly, allowing for chance among many and for the draws that are still to come."""

from typing import NamedTuple

import numpy as np

from mcmc_tui.diagnostics import blocks, chance, convergence, ranks
from mcmc_tui.diagnostics.ranks import Indices
from mcmc_tui.diagnostics.summary import RHAT_LIMIT, Summary
from mcmc_tui.marginal import Floats

# A growing run is judged again and again, and each look is one more chance of a false alarm.
_LOOKS = 20


class Excess(NamedTuple):
    columns: Indices  # past the limit, worst first
    is_real: bool  # more than chance explains


def high_rhat(summary: Summary, chains: list[Floats], share: float) -> Excess:
    """`share` is how much of the run is done."""
    columns = _worst_first(summary.rhat, summary.rhat > RHAT_LIMIT)
    tests = len(summary.defined)
    if share == 1 and tests <= chance.FEW_PARAMETERS:
        return Excess(columns, bool(columns.size))
    ratio = chance.critical_variance_ratio(2 * len(chains) - 1, tests if share == 1 else tests * _LOOKS)
    for block in blocks.column_blocks(len(columns), summary.size):
        at = columns[block]
        halves = convergence.split(blocks.gather(chains, at))
        # The means of halves that are worth n draws each differ by 1/n of the variance.
        worth = np.fmin(*(convergence.ess(scores, within=True) for scores in ranks.normal_scores(halves)))
        worth = np.fmax(worth, share * summary.ess_wanted) / halves.shape[1]
        if (real := summary.rhat[at] ** 2 - 1 > ratio / worth).any():
            return Excess(np.append(at[real], columns[~np.isin(columns, at[real])]), True)
    return Excess(columns, False)


def low_ess(summary: Summary, share: float) -> Excess:
    """Under the limit or, if only `share` of the run is done, on course to end under it."""
    ess, needed = summary.ess, share * summary.ess_wanted
    columns = _worst_first(-ess, ess < needed)
    if not columns.size:
        return Excess(columns, False)
    tests = len(summary.defined)
    # If nine in ten parameters pass, the rest may be no more than their unlucky peers.
    peers = float(np.nanquantile(ess, 0.1)) if tests > chance.FEW_PARAMETERS else 0.0
    if share == 1 and peers < needed:
        return Excess(columns, True)
    return Excess(columns, bool(ess[columns[0]] < chance.least_ess_estimate(max(peers, needed), tests)))


def _worst_first(badness: Floats, is_past: np.ndarray) -> Indices:
    columns = np.flatnonzero(is_past)
    return columns[np.argsort(-badness[columns], kind="stable")]
