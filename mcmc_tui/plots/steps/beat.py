"""Beat: one moment of a transition, as lines and marks at values of the two parameters, and a sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import Ink, series_ink

WALKER, PROPOSAL, TAKEN, REFUSED = "●", "○", "✓", "✗"
# The inks of a move, of its newest part, and of what was thrown away.
MOVE, TIP, VOID = series_ink(1), Ink.STRONG, Ink.LABEL


class Stroke(NamedTuple):
    points: Floats
    ink: int
    dashed: bool = False
    arrow: bool = False


class Mark(NamedTuple):
    point: Floats
    glyph: str
    ink: int


class Beads(NamedTuple):
    """Small marks, which are left out where they would crowd into a line."""

    points: Floats
    ink: int


class Spread(NamedTuple):
    """Where proposals fall: a ring, or loose points."""

    points: Floats
    is_ring: bool = True


class Conditional(NamedTuple):
    """Rows of (x, y, log density), to be drawn as a hill that stands on its line."""

    section: Floats
    ink: int


Figure = Stroke | Mark | Beads | Spread | Conditional


@dataclass(frozen=True)
class Instrument:
    """A small plot beside the target. It works with any height from `least` to `most` rows."""

    draw: Callable[[Canvas], None]
    least: int
    most: int


@dataclass(frozen=True)
class Beat:
    title: str
    words: str
    figures: Sequence[Figure]  # the last on top
    ink: int = MOVE  # of the title
    instrument: Instrument | None = None
    spent: float = 1.0  # the share of the transition's evaluations so far
    seconds: float = 1.2  # for which it stays, at the ordinary pace
