"""How chains that disagree fall into camps: a few strays beside the rest, or groups in modes of their own."""

from typing import NamedTuple

import numpy as np

from mcmc_tui.diagnostics import blocks, convergence
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.ranks import Indices

_SUSPECTS = 10  # parameters, of those that mixed worst
# Distances between chains are in their own standard deviations.
_STRAY, _STRAY_WALKER = 0.5, 5.0
_STRAY_RATIO = 5  # to the distances among the rest
_VALLEY = 2.5
_SETTLED_ESS = 20  # a chain, short of which it is still travelling


class Strays(NamedTuple):
    column: int
    places: Indices  # among Case.chains, furthest first


class Modes(NamedTuple):
    column: int
    camps: list[Indices]  # places among Case.chains, from the lowest mode to the highest


def strays(case: Case) -> Strays | None:
    """A minority of chains whose level or spread is far from that of the rest, which agree."""
    summary, count = case.summary, len(case.chains)
    least = _STRAY_WALKER if summary.dependent_chains else _STRAY
    for column in _suspects(case) if count >= 3 else ():
        means, sds = summary.chain_mean[column], summary.chain_sd[column]
        distances = np.hypot((means - np.median(means)) / np.median(sds), np.log(sds / np.median(sds)))
        order = np.argsort(-distances)
        for size in range(1, (count + 1) // 2):
            rest = order[size:]
            scatter = np.hypot(means[rest].std(ddof=1) / np.median(sds), np.log(sds[rest]).std(ddof=1))
            if scatter < least and distances[order[size - 1]] > max(least, _STRAY_RATIO * scatter):
                return Strays(column, order[:size])
    return None


def modes(case: Case) -> Modes | None:
    """Groups of chains that have each settled, with empty ground between them."""
    found = [modes for column in _suspects(case) if (modes := _modes_of(case, column))]
    return max(found, key=lambda modes: len(modes.camps), default=None)


def _modes_of(case: Case, column: int) -> Modes | None:
    order = np.argsort(case.summary.chain_mean[column])
    means, sds = case.summary.chain_mean[column, order], case.summary.chain_sd[column, order]
    valleys = np.flatnonzero(np.diff(means) > _VALLEY * (sds[1:] + sds[:-1]))
    if not valleys.size or not sds.all():
        return None
    draws = blocks.gather(case.chains, [column]) / case.summary.sd[column]
    is_settled = convergence.ess(convergence.split(draws), within=True)[0] > _SETTLED_ESS * len(order)
    return Modes(column, [np.sort(camp) for camp in np.split(order, valleys + 1)]) if is_settled else None


def _suspects(case: Case) -> list[int]:
    excess = case.low_ess if case.summary.dependent_chains else case.high_rhat
    return excess.columns[:_SUSPECTS].tolist() if excess.is_real else []
