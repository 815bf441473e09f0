"""ShadedPane: a pane that shows the tones of a Shaded canvas as its background."""

from itertools import pairwise

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.strip import Strip

from mcmc_tui.plots.look import ASCII, Ink
from mcmc_tui.plots.steps.shading import Shaded
from mcmc_tui.ui.panes.pane import Pane

_DEPTHS = (0, 0.08, 0.13, 0.19, 0.25, 0.32, 0.39, 0.46)  # of each tone, from the background to the labels' colour


class ShadedPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self._toned: dict[tuple[int, ...], Style] = {}
        self._toned_for: object = None

    def render_line(self, y: int) -> Strip:
        """An empty cell shows both its tones. One with a mark has the mean of them behind it."""
        canvas = self.canvas
        if not (isinstance(canvas, Shaded) and y < canvas.height and canvas.tones[y].any()):
            return super().render_line(y)
        is_empty, (upper, lower) = canvas.cells[y] == " ", canvas.tones[y].T
        is_split, middle = is_empty & (upper != lower) & (canvas.look.glyphs is not ASCII), (upper + lower + 1) // 2
        keys = np.array([np.where(is_empty, Ink.PLAIN, canvas.inks[y]), *np.where(is_split, [upper, lower], middle)]).T
        starts = [0, *(np.flatnonzero((keys[1:] != keys[:-1]).any(axis=1)) + 1).tolist(), canvas.width]
        cells, styles = np.where(is_split, "▀", canvas.cells[y]).tolist(), self._styles(keys[starts[:-1]].tolist())
        runs = zip(pairwise(starts), styles, strict=True)
        strip = Strip([Segment("".join(cells[start:end]), style) for (start, end), style in runs], canvas.width)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def _styles(self, keys: list[list[int]]) -> list[Style]:
        if (setting := (self.canvas.look.palette, self.rich_style)) != self._toned_for:
            self._toned, self._toned_for = {}, setting
        return [self._toned.get(key) or self._toned.setdefault(key, self._style(*key)) for key in map(tuple, keys)]

    def _style(self, ink: int, upper: int, lower: int) -> Style:
        palette, background = self.canvas.look.palette, self.background_colors[1]
        above, below = (background.blend(Color.parse(palette.label), _DEPTHS[tone]) for tone in (upper, lower))
        ground = Style(color=above.rich_color if upper != lower else None, bgcolor=below.rich_color)
        return self.rich_style + Style.parse(palette.styles[ink]) + (ground if upper or lower else None)
