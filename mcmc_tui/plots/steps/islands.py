"""A beat on the islands: the traveller above them, and the visits to each against its population."""

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.axes import UNIT
from mcmc_tui.plots.canvas import Canvas, Ints, Phrase
from mcmc_tui.plots.histograms import draw_bars
from mcmc_tui.plots.look import ASCII, Ink, Look
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.steps.beat import Beat, Mark, Stroke
from mcmc_tui.plots.steps.figures import shares_between
from mcmc_tui.plots.steps.grounds import Ground


def legend(look: Look) -> list[Phrase]:
    return [(f"{_people_glyph(look)} people", Ink.WARMUP), ("█ visits", Ink.DRAWS)]


def _people_glyph(look: Look) -> str:
    return "█" if look.palette.coloured else ":" if look.glyphs is ASCII else "░"


def draw_islands(canvas: Canvas, width: int, height: int, ground: Ground, beat: Beat) -> None:
    """In the top left `width` x `height` cells of the canvas. There is sea on both sides."""
    islands, people = ground.backdrop.grids[1], ground.backdrop.density / ground.backdrop.density.sum()
    visits = shares_between(np.append(islands, islands[-1] + 1) - 0.5, ground.sample[:, 1])
    left = 7 if width >= 44 else 1
    pitch = max((width - left) // len(islands), 1)
    middles = left + pitch * np.arange(len(islands)) + pitch // 2
    sky, foot = (2, 3) if height >= 9 else (1, 1)
    area = Area(canvas, 0, sky, width, height - sky - foot, UNIT, UNIT)
    _draw_pairs_of_bars(area, middles, max(pitch * 2 // 5, 1), people, visits * ground.build_up)
    lines = [
        ("island", [f"{island:.0f}" for island in islands], Ink.STRONG),
        ("people", _percentages(people), Ink.LABEL),
        ("visits", _percentages(visits), Ink.SERIES),
    ]
    for row, (label, texts, ink) in enumerate(lines[:foot], height - foot):
        canvas.write(0, row, label, Ink.LABEL, room=left - 1)
        for middle, text in zip(middles.tolist(), texts, strict=True):
            canvas.write(middle - (len(text) + 1) // 2, row, text, ink, room=pitch)
    _draw_traveller(area.strip(-sky, 1), beat, middles[0] - 1 - pitch * islands[0], pitch)


def _draw_pairs_of_bars(area: Area, middles: Ints, bar: int, people: Floats, visits: Floats) -> None:
    area, look = area.scaled(Scale(0, max(1.2 * people.max(), np.ceil(visits.max() * 10) / 10))), area.canvas.look
    for shares, first, ink in ((people, -bar, Ink.WARMUP), (visits, 0, Ink.DRAWS)):
        heights = np.zeros(max(area.width, middles[-1] + bar))
        heights[(middles[:, None] + first + np.arange(bar)).ravel()] = np.repeat(shares, bar)
        draw_bars(area, heights[: area.width], ink)
    is_people = (area.cells == look.glyphs.rising[-1]) & (area.inks == Ink.WARMUP)
    area.put(is_people, look.text(_people_glyph(look)), Ink.WARMUP)


def _percentages(shares: Floats) -> list[str]:
    return [f"{share:.0%}" for share in shares]


def _draw_traveller(sky: Area, beat: Beat, origin: float, pitch: int) -> None:
    for figure in beat.figures:
        if isinstance(figure, Stroke):
            first, last = np.sort(origin + pitch * figure.points[:, 1]).clip(0, sky.width - 1).astype(np.intp)
            sky.stamp(np.arange(first + 1, last), 0, "╌" if figure.dashed else "─", figure.ink)
        elif isinstance(figure, Mark):
            sky.stamp(int(np.clip(origin + pitch * figure.point[1], 0, sky.width - 1)), 0, figure.glyph, figure.ink)
