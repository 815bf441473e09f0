"""A grid of pairs: histograms down the diagonal, and under it a scatter for each two parameters."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.histograms import Bins, draw_bars, headroom
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.scatters import count_points, draw_cloud, draw_divergences

MOST_VARIABLES = 6
_LEAST_WIDTH, _LEAST_HEIGHT = 14, 5


@dataclass(frozen=True)
class Variable:
    name: str
    scale: Scale
    draws: Floats
    divergent: Floats


def grid_size(width: int, height: int) -> int:
    """How many parameters fit."""
    return max(2, min(width // _LEAST_WIDTH, height // _LEAST_HEIGHT, MOST_VARIABLES))


def tile_at(canvas: Canvas, count: int, column: int, row: int) -> tuple[int, int]:
    """Which variables are the x and the y at a cell."""
    return column // max(canvas.width // count, 1), row // max(canvas.height // count, 1)


def draw_grid(canvas: Canvas, variables: Sequence[Variable], chosen: set[str]) -> None:
    """The pair that is `chosen` has its axes picked out."""
    width, height = canvas.width // len(variables), canvas.height // len(variables)
    if width < 2 or height < 2:
        return
    for row, y in enumerate(variables):
        for column, x in enumerate(variables[: row + 1]):
            area = Area(canvas, column * width + 1, row * height, width - 1, height - 1, x.scale, y.scale)
            ink = Ink.EXACT if {x.name, y.name} == chosen else Ink.AXIS
            canvas.write(area.left - 1, area.top + area.height, "└" + "─" * area.width, ink)
            canvas.stamp(area.left - 1, range(area.top, area.top + area.height), "│", ink)
            if x is y:
                _draw_marginal(area, x, Ink.EXACT if x.name in chosen else Ink.PLAIN)
            else:
                draws = count_points(area, x.draws, y.draws)
                draw_cloud(area, draws, rim=False)
                draw_divergences(area, count_points(area, x.divergent, y.divergent), draws)


def _draw_marginal(area: Area, variable: Variable, ink: int) -> None:
    bins = Bins.fitting(variable.scale, area.width, len(variable.draws))
    counts = bins.counts(variable.draws)[1:-1]
    draw_bars(area.scaled(Scale(0.0, headroom(float(counts.max())))), bins.by_column(counts), Ink.DRAWS)
    name = area.canvas.fitted(f" {variable.name} ", area.width)
    area.write((area.width - cell_len(name)) // 2, area.height, name, ink)
