"""Canvas: a grid of cells, each with its text and its ink. Whatever is written outside it is cut off."""

import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.cells import cell_len, set_cell_size, split_graphemes

from mcmc_tui.plots.look import GLYPHS, Ink, Look

Ints = NDArray[np.intp]
Cells = NDArray[np.str_]
Inks = NDArray[np.uint8]
Phrase = tuple[str, int]  # text and its ink
_CELL = "U4"  # a character and the marks that combine with it
_TAIL = ""  # the second cell of a wide character


class Canvas:
    def __init__(self, width: int, height: int, look: Look) -> None:
        self.width, self.height, self.look = max(width, 0), max(height, 0), look
        self.cells = np.full((self.height, self.width), " ", dtype=_CELL)
        self.inks = np.zeros((self.height, self.width), dtype=np.uint8)
        self.caption: list[Phrase] = []  # a legend and remarks, most needed first, for whoever frames the canvas

    def write(self, column: int, row: int, text: str, ink: int = Ink.PLAIN, *, room: int | None = None) -> int:
        """Write from `column` on, shortened to `room` cells if need be. Returns the column after the text."""
        room = self.width - column if room is None else min(room, self.width - column)
        cells = _cells_of(text, room, self.look.glyphs.name)
        if 0 <= row < self.height and column >= 0:
            self.cells[row, column : column + len(cells)] = cells
            self.inks[row, column : column + len(cells)] = ink
        return column + len(cells)

    def write_right(self, end: int, row: int, text: str, ink: int = Ink.PLAIN, *, room: int | None = None) -> None:
        """Write so that the text stops just before column `end`."""
        text = self.fitted(text, end if room is None else min(room, end))
        self.write(end - cell_len(text), row, text, ink)

    def write_phrases(self, column: int, row: int, phrases: Iterable[Phrase], gap: int = 2) -> int:
        for text, ink in phrases:
            column = self.write(column, row, text, ink) + gap
        return column

    def fitted(self, text: str, room: int) -> str:
        return _fitted(text, room, self.look.glyphs.name)

    def stamp(self, columns: ArrayLike, rows: ArrayLike, mark: str, ink: ArrayLike) -> None:
        stamp(self.cells, self.inks, columns, rows, self.look.text(mark), ink)

    def paste(self, other: Canvas, column: int, row: int) -> None:
        area = np.s_[row : row + other.height, column : column + other.width]
        height, width = self.cells[area].shape
        self.cells[area] = other.cells[:height, :width]
        self.inks[area] = other.inks[:height, :width]

    def runs(self, row: int) -> Iterator[Phrase]:
        """A row as stretches of one ink."""
        cells, inks = self.cells[row].tolist(), self.inks[row]
        # A blank joins the stretch before it, unless either has a background: fewer stretches render faster.
        filled = (inks == Ink.CURSOR) | (inks == Ink.EXACT_ON_DRAWS) | (inks >= Ink.SERIES_ON_WASH)
        matters = (self.cells[row] != " ") | filled
        matters[1:] |= filled[:-1]
        matters[:1] = True
        inked = np.flatnonzero(matters)
        starts = inked[1:][inks[inked[1:]] != inks[inked[:-1]]].tolist()
        for start, end in pairwise([0, *starts, self.width]):
            yield "".join(cells[start:end]), int(inks[start])

    def changes(self, earlier: Canvas) -> Iterator[tuple[int, int, int]]:
        """Row, first column and width of each row's part that differs from a canvas of the same size."""
        changed = (self.cells != earlier.cells) | (self.inks != earlier.inks)
        # Both cells of a wide character go together, or the screen would be sent half of it.
        tails = ((self.cells == _TAIL) | (earlier.cells == _TAIL))[:, 1:]
        changed[:, 1:] |= tails & changed[:, :-1]
        changed[:, :-1] |= tails & changed[:, 1:]
        if len(rows := np.flatnonzero(changed.any(axis=1))):
            starts, ends = changed[rows].argmax(axis=1), self.width - changed[rows, ::-1].argmax(axis=1)
            yield from zip(rows.tolist(), starts.tolist(), (ends - starts).tolist(), strict=True)

    def __str__(self) -> str:
        return "\n".join("".join(row) for row in self.cells.tolist())


def stamp(cells: Cells, inks: Inks, columns: ArrayLike, rows: ArrayLike, mark: str, ink: ArrayLike) -> None:
    """Put one narrow character in many cells."""
    columns, rows, (height, width) = np.asarray(columns, np.intp), np.asarray(rows, np.intp), cells.shape
    inside = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
    if not inside.all():
        columns, rows, ink = (np.broadcast_to(part, inside.shape)[inside] for part in (columns, rows, ink))
    cells[rows, columns], inks[rows, columns] = mark, ink


@lru_cache(maxsize=2048)
def _fitted(text: str, room: int, glyphs: str) -> str:
    look = Look(GLYPHS[glyphs])
    if cell_len(shown := look.text(text)) <= room:
        return shown
    return set_cell_size(shown, room - 1) + look.text("…") if room > 0 else ""


@lru_cache(maxsize=2048)
def _cells_of(text: str, room: int, glyphs: str) -> Cells:
    shown = _fitted(text, room, glyphs)
    if shown.isascii():
        return np.array(list(shown), _CELL)
    graphemes, _ = split_graphemes(shown)
    return np.array([cell for start, end, width in graphemes for cell in [shown[start:end], _TAIL][:width]], _CELL)


def notice(text: str, width: int, height: int, look: Look) -> Canvas:
    """A few words in the middle of an empty canvas."""
    canvas = Canvas(width, height, look)
    lines = textwrap.wrap(look.text(text), max(1, min(width - 2, 64)))
    for row, line in enumerate(lines, max(0, (height - len(lines)) // 2)):
        canvas.write(max(0, (width - cell_len(line)) // 2), row, line, Ink.LABEL)
    return canvas
