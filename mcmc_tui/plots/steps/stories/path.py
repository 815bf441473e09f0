"""Path: the points of a Hamiltonian trajectory, sorted out of its tape."""

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.steps.beat import MOVE, TIP, Beads, Figure, Instrument, Stroke
from mcmc_tui.plots.steps.instruments import energy
from mcmc_tui.runs.recording import Transition
from mcmc_tui.samplers.tape import Event


class Path:
    """Steps are counted in the order in which they were taken. Their places count from the start, back or forth."""

    def __init__(self, transition: Transition) -> None:
        self._points, kinds = transition.points, transition.events[:, 0]
        self.rows = np.flatnonzero(kinds == Event.LEAPFROG)
        self.errors = transition.events[self.rows, 1]
        self.ways = np.sign(transition.events[self.rows, 2])
        self.places = np.where(self.ways > 0, np.cumsum(self.ways > 0), -np.cumsum(self.ways < 0))
        # The short steps that count are those of a step's last attempt: all since the last HALVING, or the step before.
        others = np.flatnonzero(~np.isin(kinds, (Event.MICRO_STEP, Event.IRREVERSIBLE)))
        self._firsts = others[np.searchsorted(others, self.rows) - 1] + 1
        short_steps = np.cumsum(kinds == Event.MICRO_STEP)
        self.pieces = np.maximum(short_steps[self.rows] - short_steps[self._firsts - 1], 1)

    def __len__(self) -> int:
        return len(self.rows)

    def taken_by(self, row: int) -> int:
        """How many steps had been taken by this row of the tape."""
        return int(np.searchsorted(self.rows, row, side="right"))

    def tip(self, way: float, taken: int) -> Floats:
        """The end of one arm, after `taken` steps."""
        rows = self.rows[:taken][self.ways[:taken] == way]
        return self._points[rows[-1] if len(rows) else 0]

    def arm(self, way: float, since: int, taken: int) -> Floats:
        """The line of those steps from `since` up to `taken` that went one way."""
        steps = since + np.flatnonzero(self.ways[since:taken] == way)
        parts = [
            self._points[first : last + 1] for first, last in zip(self._firsts[steps], self.rows[steps], strict=True)
        ]
        return np.vstack([self.tip(way, since), *parts])

    def line(self, taken: int) -> Floats:
        """From the backward end to the forward one."""
        return np.vstack([self.arm(-1, 0, taken)[:0:-1], self.arm(1, 0, taken)])

    def figures(self, since: int, taken: int, ink: int = TIP, *, dashed: bool = False) -> list[Figure]:
        """The path after `taken` steps, with those from `since` on picked out."""
        line = self.line(since)
        figures: list[Figure] = [Stroke(line, MOVE), Beads(line, MOVE)]
        if taken > since:
            fresh = self.arm(self.ways[taken - 1], since, taken)
            figures += [Stroke(fresh, ink, dashed), Beads(fresh, ink)]
        return figures

    def energy(self, since: int, taken: int, *, failed: bool = False) -> Instrument:
        return energy(self.places, self.errors, taken, taken - since, failed)
