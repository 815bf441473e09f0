"""Axes and their labels, which give way to the data as a canvas gets small."""

from collections.abc import Sequence

from rich.cells import cell_len

from mcmc_tui.plots.area import Area
from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.ticks import Ticks, ticks

_LEAST_GUTTER = 3  # room that labels keep even when they are shorter, so that the plot seldom shifts
_RULED = 4  # rows a lane, from which one of them is its own axis
UNIT = Scale(0.0, 1.0)


def framed(
    canvas: Canvas, x: Scale, y: Scale | None = None, *, x_ticks: Ticks | None = None, marked: bool = False
) -> Area:
    """Draw axes, and return the area within them. Without `y` there is no upright axis.

    A low canvas has its labels in the level axis, unless that is to be `marked`, or must stay clear.
    """
    inline = not marked and 3 <= canvas.height < 12
    height = canvas.height - 1 if inline else _plot_height(canvas)
    y_ticks = ticks(y, _most_ticks(height)) if y else ()
    left = _gutter(canvas, y_ticks) if y else 0
    area = Area(canvas, left, 0, canvas.width - left, height, x, y or UNIT)
    _draw_upright(area, y_ticks)
    draw_level_axis(area, x_ticks, inline=inline)
    return area


def lanes_fit(canvas: Canvas, count: int, least: int = 2) -> bool:
    return _plot_height(canvas) >= count * least


def height_for_lanes(count: int, about: float, least: int) -> int | None:
    """The height nearest to `about` that leaves no row over, or None if lanes would have under `least` rows."""
    pitch = round((about - 1) / max(count, 1))
    return None if pitch < least or count < 2 else pitch * count + 1 + (pitch < _RULED)


def most_lanes(canvas: Canvas) -> int:
    return _plot_height(canvas)


def framed_lanes(
    canvas: Canvas, x: Scale, y: Scale | None, series: Sequence[int], *, x_ticks: Ticks | None = None
) -> list[Area]:
    """An area for each chain or run, one above another on the same scales. Tall lanes get an axis each."""
    height = _plot_height(canvas)
    ruled = height + 1 >= _RULED * len(series)
    pitch, spare = divmod(height + ruled, len(series))
    y_ticks = ticks(y, _most_ticks(pitch - ruled)) if y and pitch - ruled >= 3 else ()
    if not ruled:  # a label in every row would run on into the next lane's
        y_ticks = y_ticks[max(len(y_ticks) - 2, 0) // 2 :][:2]
    left = _gutter(canvas, y_ticks, len(str(max(series) + 1)) + 1)
    parted = not ruled and spare >= len(series) - 1  # by a blank row
    top = spare - parted * (len(series) - 1)
    first = Area(canvas, left, top, canvas.width - left, pitch - ruled, x, y or UNIT)
    lanes = [first.strip(place * (pitch + parted), first.height) for place in range(len(series))]
    for index, lane in zip(series, lanes, strict=True):
        _draw_upright(lane, y_ticks)
        if ruled:
            _draw_rule(lane)
        if left:
            canvas.write(0, lane.top + lane.height // 2, str(index + 1), series_ink(index))
    draw_level_axis(lanes[-1], x_ticks)
    return lanes


def tag_of(index: int) -> str:
    """One character that stands for a chain or a run where there is no colour."""
    return "123456789abcdefghijklmnopqrstuvwyz"[index % 34]


def chain_legend(chains: Sequence[int]) -> list[Phrase]:
    return [(f"━ {chain + 1}", series_ink(chain)) for chain in chains] if 1 < len(chains) <= 8 else []


def _plot_height(canvas: Canvas) -> int:
    return canvas.height - 2 if canvas.height >= 4 else canvas.height


def _most_ticks(height: int) -> int:
    return min(height, 3, height // 2 + 1) if height < 9 else min(height // 3 + 1, 9)


def _gutter(canvas: Canvas, y_ticks: Ticks, extra: int = 0) -> int:
    """The columns left of the area, the axis included; none if they would crowd it."""
    width = extra + max([_LEAST_GUTTER * bool(y_ticks), *(len(label) for _, label in y_ticks)]) + 1
    return width if width <= canvas.width // 2 else 0


def _draw_upright(area: Area, y_ticks: Ticks) -> None:
    if not area.left:
        return
    canvas = area.canvas
    canvas.stamp(area.left - 1, range(area.top, area.top + area.height), "│", Ink.AXIS)
    by_row = {area.top + min(int((1 - at) * area.height), area.height - 1): label for at, label in y_ticks}
    for row, label in by_row.items():
        canvas.write_right(area.left - 1, row, label, Ink.LABEL)
        canvas.write(area.left - 1, row, "┤", Ink.AXIS)


def _draw_rule(area: Area, cornered: bool = True) -> None:
    corner = "└" if area.left and cornered else ""
    area.canvas.write(area.left - len(corner), area.top + area.height, corner + "─" * area.width, Ink.AXIS)


def draw_level_axis(area: Area, x_ticks: Ticks | None = None, *, inline: bool = False, corner: bool = True) -> None:
    """The axis under an area, with its labels beneath it or `inline`."""
    canvas, row = area.canvas, area.top + area.height
    _draw_rule(area, corner)
    if x_ticks is None:
        widest = max((len(label) for _, label in ticks(area.x, 4)), default=1)
        x_ticks = ticks(area.x, max(2, min(area.width // (widest + 4), 11)))
    free_from = leftmost = area.left if inline else max(area.left - 2, 0)
    for at, label in x_ticks:
        label = f" {label} " if inline else label  # or the axis would read as a minus sign
        column = area.left + min(int(at * area.width), area.width - 1)
        length = cell_len(canvas.look.text(label))
        start = min(max(column - length // 2, leftmost), area.left + area.width - length)
        if not inline:
            canvas.write(column, row, "┬", Ink.AXIS)
        if start >= free_from:
            free_from = canvas.write(start, row + (not inline), label, Ink.LABEL) + 1
