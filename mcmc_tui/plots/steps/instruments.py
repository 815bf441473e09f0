"""The small plots beside the target: the Metropolis decision, the energy error, and the ladder of temperatures."""

import math
from collections.abc import Sequence

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import DIVERGENCE
from mcmc_tui.plots.axes import framed
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scale import Scale, finite, round_step
from mcmc_tui.plots.steps.beat import MOVE, REFUSED, TAKEN, TIP, Instrument
from mcmc_tui.plots.steps.strokes import draw_line
from mcmc_tui.plots.ticks import brief

_CALM, _WILD = 0.02, 20.0  # the least and the greatest energy error that the axis reaches


def gauge(ratio: float, number: float | None = None) -> Instrument:
    """The stretch from 0 to 1, in which a random number that falls under the ratio accepts."""

    def draw(canvas: Canvas) -> None:
        length = canvas.width - 4
        filled = round(min(ratio, 1.0) * length)
        if number is not None:  # rounding must not put it on the wrong side
            at = min(int(number * length), length - 1)
            filled = max(filled, at + 1) if number < ratio else min(filled, at)
        canvas.write_phrases(0, 0, [("0 ", Ink.LABEL), ("━" * filled, Ink.GOOD)], gap=0)
        canvas.write_phrases(2 + filled, 0, [("─" * (length - filled), Ink.AXIS), (" 1", Ink.LABEL)], gap=0)
        if number is None:
            canvas.write(2, 1, f"{min(ratio, 1.0):.0%} chance to move", Ink.LABEL)
        elif at < length // 2:
            canvas.write(2 + at, 1, f"▲ {number:.2f}", Ink.STRONG)
        else:
            canvas.write_right(3 + at, 1, f"{number:.2f} ▲", Ink.STRONG)

    return Instrument(draw, 2, 2)


def energy(places: Floats, errors: Floats, known: int, fresh: int, failed: bool = False) -> Instrument:
    """The first `known` errors against their places along the path. The last `fresh` of those are picked out."""

    def draw(canvas: Canvas) -> None:
        canvas.write(0, 0, "energy error", Ink.LABEL)
        if known:
            latest = errors[known - 1]
            text = f"{'+' * bool(latest > 0)}{brief(latest, 2)}" if math.isfinite(latest) else "infinite"
            canvas.write_right(canvas.width, 0, text, Ink.DIVERGENT if failed else Ink.STRONG)
        plot = Canvas(canvas.width, canvas.height - 1, canvas.look)
        reach = round_step(min(max(np.abs(finite(errors)).max(initial=0), _CALM), _WILD))
        seen = places[: max(2 ** known.bit_length() - 1, 7)]  # to the end of the doubling in hand
        along = Scale(seen.min(initial=0) - 0.3, seen.max(initial=0) + 0.3, whole=True)
        area = framed(plot, along, Scale(-reach if errors.min(initial=0) < -reach / 20 else 0, reach))
        area.draw_dots(area.level(0), Ink.AXIS)
        points = np.column_stack([np.append(0, places[:known]), np.append(0, errors[:known])])
        points[:, 1] = np.nan_to_num(points[:, 1], nan=reach).clip(-reach, reach)
        path = points[np.argsort(points[:, 0])]
        draw_line(area, path, MOVE)
        if fresh:
            draw_line(area, path[np.abs(path[:, :1] - points[-fresh:, 0]).min(axis=1) <= 1], TIP)
        if failed:
            area.stamp(area.columns(points[-1, 0]), 0, DIVERGENCE, Ink.DIVERGENT)
        canvas.paste(plot, 0, 1)

    return Instrument(draw, 4, 11)


def ladder(temperatures: Sequence[float], rates: Sequence[float], swaps: dict[int, bool]) -> Instrument:
    """Hottest first. Each rung has the rate of its swaps with the one above, and how the latest went."""

    def draw(canvas: Canvas) -> None:
        canvas.write(0, 0, "  heat swaps up", Ink.LABEL)
        levels = range(min(len(temperatures), canvas.height - 1))
        for row, level in enumerate(reversed(levels), 1):
            canvas.write(0, row, replica_tag(level), replica_ink(level))
            canvas.write_right(6, row, brief(temperatures[level], 2), Ink.PLAIN, room=4)
            if level < len(rates):
                length = canvas.width - 14
                filled = round(rates[level] * length)
                canvas.write_phrases(7, row, [("━" * filled, MOVE), ("─" * (length - filled), Ink.AXIS)], gap=0)
                canvas.write_right(canvas.width - 2, row, f"{rates[level]:.0%}", Ink.PLAIN)
            if level in swaps:
                canvas.write(canvas.width - 1, row, *((TAKEN, Ink.GOOD) if swaps[level] else (REFUSED, Ink.DIVERGENT)))

    return Instrument(draw, 3, len(temperatures) + 1)


def replica_tag(level: int) -> str:
    return str(level + 1) if level < 9 else "+"


def replica_ink(level: int) -> int:
    return Ink.CURSOR if level == 0 else Ink.EXACT
