"""How chains that disagree fall into camps: a few strays beside the rest, or groups in modes of their own."""

from typing import NamedTuple

import numpy as np

from mcmc_tui.diagnostics import blocks, chance, convergence
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.ranks import Indices

_SUSPECTS = 10  # parameters, of those that mixed worst
# Distances between chains are in their own standard deviations.
_STRAY, _STRAY_WALKER = 0.5, 5.0
_STRAY_RATIO = 5  # to the distances among the rest
_VALLEY = 2.5
_SETTLED_ESS = 20  # a chain, short of which it is still travelling
_APART, _LOST = 2.0, 10.0
_ERROR_MARGIN = 1.5  # the middle of the rest is uncertain too, and a short chain overstates its ESS
_ARCHIVE_A_PARAMETER = 100  # iterations of warmup


class Strays(NamedTuple):
    column: int
    places: Indices  # among Case.chains, furthest first
    is_apart: bool  # the furthest hardly overlaps the rest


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
            distance = distances[order[size - 1]]
            stands_out = scatter < least and distance > max(least, _STRAY_RATIO * scatter)
            if stands_out and distance > _by_luck(case, column, rest):
                gap = abs(means[order[0]] - np.median(means))
                return Strays(column, order[:size], bool(gap > _APART * max(sds[order[0]], np.median(sds))))
    return None


def _by_luck(case: Case, column: int, rest: Indices) -> float:
    """How far a chain as slow as these may lie from them. The spread of chains that still travel is no yardstick."""
    worth, tests = _worth(case, column, rest), len(case.chains) * len(case.summary.defined)
    return _ERROR_MARGIN * chance.critical_z(tests) / worth**0.5 if worth > _SETTLED_ESS / 2 else _LOST


def modes(case: Case) -> Modes | None:
    """Groups of chains that have each settled, with empty ground between them."""
    if has_thin_archive(case):
        return None
    found = [modes for column in _suspects(case) if (modes := _modes_of(case, column))]
    return max(found, key=lambda modes: len(modes.camps), default=None)


def has_thin_archive(case: Case) -> bool:
    """DE-MCz moves only along directions that its archive holds. With too few, chains settle apart within one mode."""
    warmup = (case.info.spec or {}).get("warmup", 0)
    return case.info.sampler == "de-mcz" and warmup < _ARCHIVE_A_PARAMETER * len(case.summary.defined)


def _modes_of(case: Case, column: int) -> Modes | None:
    order = np.argsort(case.summary.chain_mean[column])
    means, sds = case.summary.chain_mean[column, order], case.summary.chain_sd[column, order]
    valleys = np.flatnonzero(np.diff(means) > _VALLEY * (sds[1:] + sds[:-1]))
    if not (valleys.size and sds.all() and _worth(case, column, order) > _SETTLED_ESS):
        return None
    return Modes(column, [np.sort(camp) for camp in np.split(order, valleys + 1)])


def _worth(case: Case, column: int, places: Indices) -> float:
    """The ESS of one of these chains, taken alone."""
    draws = blocks.gather([case.chains[place] for place in places], [column]) / case.summary.sd[column]
    return float(convergence.ess(convergence.split(draws), within=True)[0] / len(places))


def _suspects(case: Case) -> list[int]:
    excess = case.low_ess if case.summary.dependent_chains else case.high_rhat
    return excess.columns[:_SUSPECTS].tolist() if excess.is_real else []
