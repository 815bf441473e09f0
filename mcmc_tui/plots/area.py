"""Area: a rectangle of a canvas with a scale along each side, and the ways to mark it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Canvas, Ints, stamp
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.sparse import Mask, polyline

DIVERGENCE = "×"
FEW = 5  # draws added to a count before dividing by it, so that one divergence in one draw is no large share


def slots(fractions: Floats, count: int) -> Ints:
    """Which of `count` equal slots each fraction is in: -1 before the first, `count` after the last, -2 for NaN."""
    found = np.floor(fractions * count) - (fractions == 1)
    return np.where(np.isnan(found), -2, np.minimum(np.maximum(found, -1), count)).astype(np.intp)


@cache
def glyph_table(glyphs: str) -> NDArray[np.str_]:
    return np.array(list(glyphs))


@dataclass(frozen=True)
class Area:
    """Rows and columns count from its own top left corner. It is at least one cell each way."""

    canvas: Canvas
    left: int
    top: int
    width: int
    height: int
    x: Scale
    y: Scale

    @property
    def shape(self) -> tuple[int, int]:
        """Its height and width in dots."""
        glyphs = self.canvas.look.glyphs
        return self.height * glyphs.down, self.width * glyphs.across

    @property
    def cells(self) -> NDArray[np.str_]:
        return self.canvas.cells[self.top : self.top + self.height, self.left : self.left + self.width]

    @property
    def inks(self) -> NDArray[np.uint8]:
        return self.canvas.inks[self.top : self.top + self.height, self.left : self.left + self.width]

    def columns(self, values: ArrayLike) -> Ints:
        return slots(self.x.fraction(values), self.width)

    def rows(self, values: ArrayLike) -> Ints:
        return slots(1 - self.y.fraction(values), self.height)

    def strip(self, top: int, height: int) -> Area:
        return replace(self, top=self.top + top, height=height)

    def scaled(self, y: Scale) -> Area:
        return replace(self, y=y)

    def stamp(self, columns: ArrayLike, rows: ArrayLike, mark: str, ink: ArrayLike) -> None:
        stamp(self.cells, self.inks, columns, rows, self.canvas.look.text(mark), ink)

    def stamp_below(self, columns: ArrayLike, mark: str, ink: int) -> None:
        """Mark the axis under the area, or its last row if the canvas ends there."""
        self.strip(min(self.height, self.canvas.height - self.top - 1), 1).stamp(columns, 0, mark, ink)

    def mark_divergences(self, weights: NDArray[Any]) -> None:
        """On the axis, from a weight for each column. If they would fill it, only the heaviest get a cross."""
        columns = np.flatnonzero(weights)
        if len(columns) > self.width / 3:
            self.stamp_below(columns, "·", Ink.DIVERGENT)
            columns = np.flatnonzero(weights >= np.sort(weights)[-max(self.width // 5, 1)])
        self.stamp_below(columns, DIVERGENCE, Ink.DIVERGENT)

    def upright(self, value: float, mark: str, ink: int) -> None:
        """A line up the area, behind whatever is there."""
        if 0 <= (column := int(self.columns(value))) < self.width:
            self.stamp(column, np.flatnonzero(self.cells[:, column] == " "), mark, ink)

    def write(self, column: int, row: int, text: str, ink: int) -> None:
        self.canvas.write(self.left + column, self.top + row, text, ink, room=self.width - column)

    def put(self, where: Mask, glyphs: NDArray[np.str_] | str, inks: ArrayLike) -> None:
        """Fill the cells `where` says, from arrays with an element for each cell."""
        np.copyto(self.cells, glyphs, where=where)
        np.copyto(self.inks, inks, where=where, casting="unsafe")

    def by_cell(self, dots: NDArray[Any]) -> Ints:
        """The sum over each cell's dots."""
        glyphs = self.canvas.look.glyphs
        rows = dots.reshape(self.height, glyphs.down, -1).sum(axis=1)
        return np.add.reduce([rows[:, offset :: glyphs.across] for offset in range(glyphs.across)])

    def patterns(self, dots: Mask) -> Ints:
        """For each cell, its index into the Look's dots."""
        glyphs = self.canvas.look.glyphs
        cells = dots.reshape(self.height, glyphs.down, self.width, glyphs.across).swapaxes(1, 2)
        packed = np.packbits(cells.reshape(self.height, self.width, -1), axis=2, bitorder="little")
        return packed[..., 0].astype(np.intp)

    def draw_dots(self, dots: Mask, inks: ArrayLike) -> None:
        self._draw_patterns(self.patterns(dots), inks)

    def draw_shared(self, layers: Sequence[Mask], inks: Sequence[ArrayLike], tags: Sequence[str] = ()) -> None:
        """Overlay layers of dots. A cell has one ink, so the layers that meet in a cell take turns at it.

        Without colour, each layer's tag is written on some of the cells that it has won.
        """
        if not layers:
            return
        if len(layers) == 1:
            self.draw_dots(layers[0], inks[0])
            return
        patterns = np.array([self.patterns(layer) for layer in layers])
        present = patterns > 0
        rows, columns = np.ogrid[: self.height, : self.width]
        turn = (columns // 2 + 7 * rows) % np.maximum(present.sum(axis=0), 1)
        won = present & (np.cumsum(present, axis=0) == turn + 1)
        self._draw_patterns(
            np.bitwise_or.reduce(patterns), sum(cells * ink for cells, ink in zip(won, inks, strict=True))
        )
        if not self.canvas.look.palette.coloured:
            for cells, tag in zip(won, tags, strict=False):
                at_columns, at_rows = np.nonzero(cells.T)
                stride = max(3, len(at_rows) // 12)
                self.stamp(at_columns[::stride], at_rows[::stride], tag, Ink.STRONG)

    def curve(self, x: ArrayLike, y: ArrayLike) -> Mask:
        """A line along any path. For one that changes with every frame, `graph` is far quicker."""
        return polyline(self.x.fraction(x), self.y.fraction(y), self.shape)

    def graph(self, x: ArrayLike, y: ArrayLike) -> Mask:
        """A line through points in order of x. A NaN breaks it."""
        height, width = self.shape
        if not np.size(x):
            return np.zeros(self.shape, bool)
        across, up = self.x.fraction(x) * width, self.y.fraction(y)
        centres = np.arange(width) + 0.5
        within = (centres >= across[0] - 0.5) & (centres <= across[-1] + 0.5)
        heights = np.where(within, np.interp(centres, across, up), np.nan)
        heights = np.where(
            abs(centres - centres.clip(across[0], across[-1])) <= 0.5, np.interp(centres, across, up), np.nan
        )
        rows = np.floor((1 - heights) * height) - (heights == 0)
        # Each column reaches halfway to its neighbours, so that a steep line has no gaps and a gentle one is thin.
        reaches = np.tile(rows, (3, 1))
        reaches[0, 1:] += np.trunc(-np.diff(rows) / 2)
        reaches[1, :-1] += np.trunc((np.diff(rows) - np.sign(np.diff(rows))) / 2)
        places = np.arange(height)[:, None]
        return (places >= np.fmin.reduce(reaches)) & (places <= np.fmax.reduce(reaches))

    def spans(self, lows: Floats, highs: Floats) -> Mask:
        """The dots from a low to a high value in each column of dots."""
        height = self.shape[0]
        tops, bottoms = slots(1 - self.y.fraction(highs), height), slots(1 - self.y.fraction(lows), height)
        rows = np.arange(height)[:, None]
        return (rows >= tops) & (rows <= bottoms) & (tops > -2)

    def dot_centres(self) -> Floats:
        """The x value in the middle of each column of dots."""
        width = self.shape[1]
        return self.x.value_at((np.arange(width) + 0.5) / width)

    def level(self, value: float) -> Mask:
        """A dashed line across the area."""
        values = np.where(np.arange(self.shape[1]) // self.canvas.look.glyphs.across % 2 == 0, value, np.nan)
        return self.spans(values, values)

    def mark_beyond(self, lows: Floats, highs: Floats, inks: ArrayLike) -> None:
        """Arrows at the edges where the values of a column of dots leave the limits."""
        for beyond, row, arrow in ((self.y.fraction(highs) > 1, 0, "▴"), (self.y.fraction(lows) < 0, -1, "▾")):
            if beyond.any():
                columns = np.flatnonzero(beyond) // self.canvas.look.glyphs.across
                self.stamp(columns, row % self.height, arrow, np.broadcast_to(inks, self.width)[columns])

    def _draw_patterns(self, patterns: Ints, inks: ArrayLike) -> None:
        self.put(patterns > 0, glyph_table(self.canvas.look.glyphs.dots)[patterns], inks)
