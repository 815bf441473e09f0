"""HMC, MALA, NUTS and WALNUTS: a push, the leapfrog path, what ended it, and the point that was taken."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mcmc_tui.plots.area import DIVERGENCE
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.steps.beat import MOVE, PROPOSAL, REFUSED, VOID, WALKER, Beat, Figure, Mark, Spread, Stroke
from mcmc_tui.plots.steps.instruments import gauge
from mcmc_tui.plots.steps.stories.path import Path
from mcmc_tui.plots.steps.stories.verdict import ratio_text, verdict
from mcmc_tui.plots.ticks import brief
from mcmc_tui.runs.recording import Transition
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers.tape import Event
from mcmc_tui.text import counted

_STOPS_A_DOUBLING, _STOPS_A_PATH, _MOST_HALVINGS = 8, 24, 3
_FAILURES = (Event.DIVERGENCE, Event.LEFT_SUPPORT, Event.IRREVERSIBLE)


def beats(transition: Transition, spec: RunSpec) -> Iterator[Beat]:
    teller = _Teller(transition, spec)
    if spec.sampler == "mala" and transition.rows(Event.DECISION):
        return teller.langevin()
    return teller.tree() if transition.rows(Event.DOUBLING) else teller.fixed()


class _Teller:
    def __init__(self, transition: Transition, spec: RunSpec) -> None:
        self.transition, self.spec, self.path = transition, spec, Path(transition)
        self.events, self.points = transition.events, transition.points
        self.walker = Mark(self.points[0], WALKER, Ink.STRONG)

    def langevin(self) -> Iterator[Beat]:
        start, end, ring = self.points[0], self.points[2], self.transition.spread
        figures: list[Figure] = [Spread(ring)]
        if len(ring):
            figures.append(Stroke(np.array([start, ring[:-1].mean(axis=0)]), Ink.EXACT, arrow=True))
        words = "The gradient pulls the middle of the proposals uphill."
        yield Beat("Drift", words, [*figures, self.walker], Ink.EXACT, spent=0)
        ratio, is_accepted, jump = self.events[3, 1], self.events[3, 3], np.array([start, end])
        words = f"A random step around it. The ratio, which allows for the pull, is {ratio_text(ratio)}."
        offer = [Stroke(jump, MOVE), *figures, Mark(end, PROPOSAL, MOVE), self.walker]
        yield Beat("Proposal", words, offer, instrument=gauge(ratio))
        move = Stroke(jump, Ink.GOOD if is_accepted else VOID, dashed=not is_accepted)
        yield verdict(self.events[3], start, end, [move, *figures])

    def fixed(self) -> Iterator[Beat]:
        path, steps = self.path, len(self.path)
        yield self._push()
        words = f"It slides like a puck on the log density, in steps of {brief(abs(self.events[2, 2]), 2)}."
        for since, taken in pairwise([0, *_stops(0, steps, _STOPS_A_PATH)]):
            yield self._moving("Leapfrog", f"{words} Step {taken:,}.", since, taken)
        if failure := self._failure(0):
            yield failure
        for row in self.transition.rows(Event.DECISION):
            ratio, end = self.events[row, 1], self.points[row]
            words = f"An energy error of {brief(path.errors[-1], 2)} makes the ratio {ratio_text(ratio)}."
            figures = path.figures(steps, steps)
            offer = [*figures, Mark(end, PROPOSAL, MOVE), self.walker]
            yield Beat("Proposal", f"The end of the path. {words}", offer, instrument=path.energy(steps, steps))
            decided = verdict(self.events[row], self.points[0], end, figures)
            yield replace(decided, instrument=path.energy(steps, steps))

    def tree(self) -> Iterator[Beat]:
        path, doublings = self.path, self.transition.rows(Event.DOUBLING)
        yield self._push()
        for first, end in pairwise([*doublings, len(self.events) - 1]):
            yield from self._doubling(first, end)
        since, turns = path.taken_by(doublings[-1]), self.transition.rows(Event.U_TURN)
        ending = self._failure(since) or (self._u_turn(turns[0], since) if turns else self._depth_limit())
        yield ending
        is_void = bool(self.transition.rows(*_FAILURES) or (turns and not self.events[turns[0], 2]))
        yield self._choice(since if is_void else len(path), ending)

    def _push(self) -> Beat:
        push = Stroke(self.points[:2], Ink.EXACT, arrow=True)
        words = "A random push. With no force on it, one step would follow the arrow."
        return Beat("Momentum", words, [push, self.walker], Ink.EXACT, self.path.energy(0, 0), spent=0)

    def _moving(self, title: str, words: str, since: int, taken: int, *extra: Figure) -> Beat:
        figures = [*self.path.figures(since, taken), *extra, self.walker]
        spent = taken / max(len(self.path), 1)
        return Beat(title, words, figures, MOVE, self.path.energy(since, taken), spent, seconds=0.25)

    def _doubling(self, first: int, end: int) -> Iterator[Beat]:
        path, (_, way, depth, _) = self.path, self.events[first].tolist()
        since, last = path.taken_by(first), path.taken_by(end)
        title, heading = f"Doubling {depth + 1:.0f}", "forward" if way > 0 else "backward"
        words = f"A coin says {heading} in time, for {counted(2 ** int(depth), 'leapfrog step')}."
        halvings = [row for row in self.transition.rows(Event.HALVING) if first < row < end][:_MOST_HALVINGS]
        stops = {*_stops(since, last, _STOPS_A_DOUBLING), *(min(path.taken_by(row) + 1, last) for row in halvings)}
        for taken in sorted(stops - {since}):
            yield from (self._halving(row, way, since) for row in halvings if path.taken_by(row) == taken - 1)
            if (pieces := path.pieces[taken - 1]) > 1:
                shorter = f"Taken in {pieces:,} short steps, it keeps the energy."
                shorter = shorter if math.isfinite(path.errors[taken - 1]) else f"Even {pieces:,} short steps fail."
                yield replace(self._moving("Shorter steps", shorter, since, taken), seconds=1.0)
            else:
                yield replace(self._moving(title, words, since, taken), seconds=0.8 if taken == last else 0.25)

    def _halving(self, row: int, way: float, since: int) -> Beat:
        taken, error = self.path.taken_by(row), self.events[row, 1]
        attempt = np.array([self.path.tip(way, taken), self.points[row]])
        words = f"The energy would change by {brief(error, 2)}, over max_error. Halve the step, and try again."
        figures = Stroke(attempt, Ink.DIVERGENT, dashed=True), Mark(attempt[1], REFUSED, Ink.DIVERGENT)
        return replace(self._moving("Too coarse", words, since, taken, *figures), ink=Ink.DIVERGENT, seconds=1.2)

    def _failure(self, since: int) -> Beat | None:
        rows, path, steps = self.transition.rows(*_FAILURES), self.path, len(self.path)
        if not rows:
            return None
        kind, error = self.events[rows[0], :2].tolist()
        if kind == Event.DIVERGENCE:
            size = brief(error, 2) if math.isfinite(error) else "infinity"
            title, words = "× Divergence", f"The step is too long here: the energy error flew to {size}."
        elif kind == Event.LEFT_SUPPORT:
            title, words = "✗ Out of bounds", "The path met a log density that is not finite."
        else:
            title, words = "✗ No way back", "Run backward, this step would be cut differently."
        glyph = DIVERGENCE if kind == Event.DIVERGENCE else REFUSED
        figures = [*path.figures(since, steps, Ink.DIVERGENT), Mark(self.points[rows[0]], glyph, Ink.DIVERGENT)]
        instrument = path.energy(since, steps, failed=kind == Event.DIVERGENCE)
        return Beat(title, words, [*figures, self.walker], Ink.DIVERGENT, instrument, seconds=2.0)

    def _u_turn(self, row: int, since: int) -> Beat:
        path, steps, (_, span, is_whole, _) = self.path, len(self.path), self.events[row].tolist()
        if is_whole:
            ends, figures = np.array([path.tip(-1, steps), path.tip(1, steps)]), path.figures(steps, steps)
            words = f"After {counted(steps, 'step')} the path is turning back on itself, so it stops."
        else:
            ends, figures = self.points[path.rows[[-int(span), -1]]], path.figures(since, steps, VOID)
            words = f"Its last {span:.0f} steps turn back on themselves, so the newest doubling is dropped."
        chord = [Stroke(ends, Ink.EXACT, dashed=True), *figures, *(Mark(end, "U", Ink.EXACT) for end in ends)]
        return Beat("U-turn", words, [*chord, self.walker], Ink.EXACT, path.energy(steps, steps), seconds=1.8)

    def _depth_limit(self) -> Beat:
        steps = len(self.path)
        words = f"No U-turn after {counted(steps, 'step')}, but max_depth allows no more doublings."
        return replace(self._moving("Cut short", words, steps, steps), seconds=1.8)

    def _choice(self, kept: int, ending: Beat) -> Beat:
        path, end = self.path, self.points[-1]
        found = np.flatnonzero((self.points[path.rows[:kept]] == end).all(axis=1))
        place = int(path.places[found[0]]) if len(found) else 0
        where = f"{counted(abs(place), 'step')} {'on' if place > 0 else 'back'}" if place else "the start"
        words = f"It picks among {counted(kept + 1, 'point')}, by their weights: {where}."
        figures = [figure for figure in ending.figures if figure is not self.walker]
        figures += [Mark(self.points[0], PROPOSAL, Ink.LABEL), Mark(end, WALKER, Ink.GOOD)]
        if ending.ink == Ink.DIVERGENT:
            return replace(ending, words=f"{ending.words} The draw is {where}.", figures=figures)
        return Beat(f"{ending.title}, then a draw", words, figures, Ink.GOOD, ending.instrument, seconds=2.0)


def _stops(since: int, last: int, most: int) -> list[int]:
    """Counts of steps at which to show a stretch of path: its end, and at most `most` in all."""
    return np.unique(np.linspace(since, last, most + 1)[1:].round().astype(int).clip(min(since + 1, last))).tolist()
