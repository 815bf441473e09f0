"""Parallel tempering: rounds in which every replica takes a step, and then neighbours try to swap."""

from collections.abc import Iterator

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.steps.beat import MOVE, PROPOSAL, VOID, Beat, Figure, Mark, Stroke
from mcmc_tui.plots.steps.instruments import ladder, replica_ink, replica_tag
from mcmc_tui.plots.steps.stories.verdict import against
from mcmc_tui.runs.recording import Transition
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers.tape import Event

_MOST_ROUNDS = 12


def beats(transition: Transition, spec: RunSpec) -> Iterator[Beat]:
    events, points = transition.events, transition.points
    temperatures, rates = transition.tuning["temperatures"], transition.tuning["swap_rates"]
    firsts, rounds = [row for row in transition.rows(Event.REPLICA) if events[row, 1] == 0], spec.settings["sweeps"]
    assert isinstance(rounds, int)
    ends, places, trail = [*firsts[1:], len(events) - 1], points[-1:], [points[0]]
    for number, (first, end) in enumerate(zip(firsts, ends, strict=True), 1):
        rows = np.arange(first, end)
        decisions, swaps = rows[events[rows, 0] == Event.DECISION], rows[events[rows, 0] == Event.SWAP]
        before, has_moved = points[decisions - 2], events[decisions, 3] == 1
        places = np.where(has_moved[:, None], points[decisions], before)
        steps = [Stroke(np.array(ends), MOVE) for ends in zip(before[has_moved], places[has_moved], strict=True)]
        words = f"Each replica tries a step, and {has_moved.sum()} of {len(places)} move. The hot ones roam."
        title, spent, trail = f"Round {number} of {rounds}", number / rounds, [*trail, *places[:1]]
        moves = Beat(title, words, [*steps, *_tags(places)], MOVE, ladder(temperatures, rates, {}), spent, 0.7)
        outcomes = {int(cold): bool(threshold < ratio) for _, cold, ratio, threshold in events[swaps].tolist()}
        links = [_link(places[cold : cold + 2].copy(), is_made) for cold, is_made in outcomes.items()]
        for cold in filter(outcomes.get, outcomes):
            places[[cold, cold + 1]] = places[[cold + 1, cold]]
        trail += list(places[:1])
        if number <= _MOST_ROUNDS:
            yield moves
        if number <= _MOST_ROUNDS and outcomes:
            figures: list[Figure] = [*links, *_tags(places)]
            yield Beat("Swaps", _swap(events[swaps[0]]), figures, MOVE, ladder(temperatures, rates, outcomes), spent)
    figures = [Stroke(np.array(trail), MOVE), Mark(points[0], PROPOSAL, Ink.LABEL), *_tags(places)[:-1]]
    words = "The draw is where replica 1, the cold one, has got to by steps and swaps."
    last = Mark(points[-1], replica_tag(0), replica_ink(0))
    yield Beat("New draw", words, [*figures, last], Ink.GOOD, ladder(temperatures, rates, {}))


def _tags(places: Floats) -> list[Mark]:
    return [Mark(place.copy(), replica_tag(level), replica_ink(level)) for level, place in enumerate(places)][::-1]


def _link(pair: Floats, is_made: bool) -> Stroke:
    return Stroke(pair, Ink.GOOD if is_made else VOID, dashed=not is_made)


def _swap(event: Floats) -> str:
    _, cold, ratio, number = event.tolist()
    shown, drawn = against(ratio, number)
    verb, side = ("trade places", "under") if number < ratio else ("stay", "over")
    return f"{cold + 1:.0f} and {cold + 2:.0f} {verb}: the random number {drawn} is {side} the ratio {shown}."
