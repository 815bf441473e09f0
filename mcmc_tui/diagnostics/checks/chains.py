"""Single chains that are stuck, stall for long, or stray from the others."""

import numpy as np

from mcmc_tui.diagnostics import remedies
from mcmc_tui.diagnostics.camps import modes, strays
from mcmc_tui.diagnostics.case import CAUSES, Case
from mcmc_tui.diagnostics.checks.slowness import Cure, cure
from mcmc_tui.diagnostics.finding import Finding
from mcmc_tui.diagnostics.ranks import Indices
from mcmc_tui.diagnostics.wording import chains_named, listed, sentence
from mcmc_tui.marginal import Floats

_WITNESSES = 8  # parameters that are watched to see whether a chain moves
_LIVELY = 20  # moves that the other chains make, beside which none at all is no accident
_SHORTEST_STALL, _STALL_SHARE = 100, 0.02


def stuck_chain(case: Case) -> Finding | None:
    if case.young or not case.summary.defined.size:
        return None
    return _motionless(case) or _stalled(case) or _stray(case)


def _motionless(case: Case) -> Finding | None:
    summary, defined = case.summary, case.summary.defined
    is_still = summary.chain_sd[defined] == 0
    suspects = np.argsort(-is_still.sum(axis=1), kind="stable")[: min(int(is_still.any(axis=1).sum()), 1000)]
    guilty = [place for place in suspects if _is_telling(case, defined[place], is_still[place])]
    if not guilty:
        return None
    places = np.flatnonzero(is_still[guilty[0]])
    names = case.names(defined[guilty])
    values = listed([f"{value:.4g}" for value in summary.chain_mean[defined[guilty[0]], places]])
    others = "the others move" if len(places) < len(summary.chains) else "each has a value of its own"
    return _finding(
        case,
        f"{_subject(case, places)} {'is' if len(places) == 1 else 'are'} stuck",
        f"{names[0]} stays at {values} for all {summary.draws:,} draws, while {others}.",
        names,
    )


def _is_telling(case: Case, column: int, is_still: np.ndarray) -> bool:
    """A rare event may well be missing from a chain. That is no sign of being stuck."""
    moving = [chain[:, column] for chain, still in zip(case.chains, is_still, strict=True) if not still]
    return not moving or float(np.median([np.count_nonzero(np.diff(chain)) for chain in moving])) >= min(
        _LIVELY, case.summary.draws / 2
    )


def _stalled(case: Case) -> Finding | None:
    summary = case.summary
    witnesses = summary.defined[:: -(-len(summary.defined) // _WITNESSES)]
    moves = [_moves(chain, witnesses) for chain in case.chains]
    longest = np.array([np.diff(rows, prepend=0, append=summary.draws).max() for rows in moves])
    # If moves come at random, the longest wait is about log(draws) times the mean one.
    by_chance = np.log(summary.draws) * summary.draws / max(1.0, float(np.median([len(rows) for rows in moves])))
    places = np.flatnonzero(longest >= max(_SHORTEST_STALL, _STALL_SHARE * summary.draws, 8 * by_chance))
    if not places.size:
        return None
    worst = int(longest.argmax())
    start = np.append(0, moves[worst])[np.diff(moves[worst], prepend=0, append=summary.draws).argmax()]
    point = case.chains[worst][start]
    oddest = summary.defined[np.argsort(-np.abs((point - summary.mean) / summary.sd)[summary.defined])[:3]]
    names = case.names(oddest)
    return _finding(
        case,
        f"{_subject(case, places)} got stuck for {'up to ' * (len(places) > 1)}{longest.max():,} draws",
        f"From draw {start + 1:,}, {_subject(case, np.array([worst]))} stood at {names[0]} = {point[oddest[0]]:.3g}, "
        "and that one point weighs on every estimate.",
        names,
    )


def _moves(chain: Floats, columns: Indices) -> Indices:
    """The draws that differ from the one before."""
    has_moved = np.zeros(len(chain) - 1, dtype=bool)
    for column in columns:
        has_moved |= chain[1:, column] != chain[:-1, column]
    return np.flatnonzero(has_moved) + 1


def _stray(case: Case) -> Finding | None:
    if not (found := strays(case)):
        return None
    summary, (column, places, is_apart) = case.summary, found
    rest = np.delete(np.arange(len(summary.chains)), places)
    means, sds, first = summary.chain_mean[column], summary.chain_sd[column], places[0]
    advice, remedy = _lost(case) if is_apart else _wandering(case)
    strayed = f"{_subject(case, np.sort(places))} stray{'s' * (len(places) == 1)}"
    return Finding(
        "stuck-chain",
        "problem",
        sentence(f"{strayed} from the others in {summary.names[column]}"),
        f"In {_subject(case, places[:1])} it has mean {means[first]:.3g} and sd {sds[first]:.3g}, against "
        f"{np.median(means[rest]):.3g} and {np.median(sds[rest]):.3g} in the rest.",
        advice,
        case.names([column]),
        remedy,
        is_incidental=not is_apart,
    )


def _lost(case: Case) -> Cure:
    return Cure(
        "It may have found another mode, or not yet left its start: compare the log densities. "
        "Do not simply drop it, since it may be the one that is right.",
        remedies.tempering(case.info) if modes(case) else cure(case).remedy,
    )


def _wandering(case: Case) -> Cure:
    cause = case.cause()
    advice, remedy = Cure(f"Deal with {CAUSES[cause.code]} first.", cause.remedy) if cause else cure(case)
    return Cure(
        f"Some region is slow to enter and to leave, so dropping the chain would bias the rest. {advice}", remedy
    )


def _subject(case: Case, places: Indices) -> str:
    return chains_named(case.chain_indices(places), "walker" if case.info.dependent_chains else "chain")


def _finding(case: Case, headline: str, evidence: str, names: tuple[str, ...]) -> Finding:
    advice = "Every proposal from there is rejected: take shorter steps, start elsewhere, or reparameterise."
    cause, info = case.cause(), case.info
    remedy = (cause and cause.remedy) or remedies.non_centered(info) or remedies.shorter_steps(info)
    return Finding("stuck-chain", "problem", sentence(headline), evidence, advice, names, remedy)
