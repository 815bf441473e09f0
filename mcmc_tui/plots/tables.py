"""Tables that shed their least needed columns to fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.look import Ink, Look

_GAP = 2


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[Phrase]
    spare: int = 0  # the higher, the sooner it is dropped; at 0, never
    left: bool = False  # aligned to the left
    least: int = 0  # a width to keep, so that the table holds still as its figures change
    most: int = 60

    def width(self, look: Look) -> int:
        widest = max(cell_len(look.text(text)) for text, _ in [(self.heading, 0), *self.cells])
        return min(max(widest, self.least), self.most)


def draw_table(canvas: Canvas, columns: Sequence[Column], *, room: int | None = None, pitch: int = 1) -> int:
    """Headings in the top row, and the cells in every `pitch`-th row beneath. Returns the first free column."""
    shown = [(column, column.width(canvas.look)) for column in columns]
    room = canvas.width if room is None else room
    while sum(width + _GAP for _, width in shown) > room and (spare := max(column.spare for column, _ in shown)):
        shown = [(column, width) for column, width in shown if column.spare < spare]
    start = 1
    for column, width in shown:
        for row, (text, ink) in enumerate([(column.heading, Ink.LABEL), *column.cells]):
            text = canvas.fitted(text, width)
            canvas.write(start if column.left else start + width - cell_len(text), row * pitch, text, ink)
        start += width + _GAP
    return start


def sparkline(fractions: Floats, look: Look) -> str:
    """A bar a character, from 0 to 1, short of touching the row above. NaN leaves a gap."""
    rising = look.glyphs.rising
    levels = 1 + np.round(np.clip(fractions, 0, 1) * min(len(rising) - 2, 6))
    return "".join(rising[int(level)] for level in np.nan_to_num(levels))
