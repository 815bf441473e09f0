"""Pictures of up to four runs at once. A run keeps its number and its colour in all of them."""

import math
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from mcmc_tui.diagnostics.series import running_mean
from mcmc_tui.marginal import Marginal
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.axes import framed
from mcmc_tui.plots.canvas import Canvas, Ints, Phrase
from mcmc_tui.plots.digests import Tally
from mcmc_tui.plots.histograms import Bins, draw_histogram
from mcmc_tui.plots.lines import draw_densities, draw_running
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.scatters import draw_cloud, draw_contrast, draw_divergences
from mcmc_tui.ui.panes.pane import ParameterPane
from mcmc_tui.ui.panes.reading import Memo, NothingToDraw, Quantity, parameter, undefined
from mcmc_tui.ui.panes.scatter import divergent_counts, has_partner, pair, pair_counts, pair_title
from mcmc_tui.ui.scene import Scene

MOST_RUNS = 4
_LEAST_TILE = 20  # columns


def compared(scene: Scene) -> tuple[int, ...]:
    """Indices into `scene.runs`: those that the user picked, or else the latest."""
    return scene.controls.runs or tuple(range(len(scene.kept) + 1))[-MOST_RUNS:]


def _scenes(scene: Scene) -> dict[int, Scene]:
    """A Scene for each of the runs compared that has draws of the parameter."""
    scenes, runs = {}, scene.runs
    for index in compared(scene):
        own = replace(scene, trace=runs[index].trace, hidden=frozenset())
        with suppress(NothingToDraw):
            if not parameter(own).in_warmup:
                scenes[index] = own
    if not scenes:
        raise NothingToDraw("No run has draws of this parameter yet.")
    return scenes


def _alike(quantities: dict[int, Quantity]) -> dict[int, Quantity]:
    """On a log scale only if all can be."""
    log = all(quantity.log for quantity in quantities.values())
    return quantities if log else {index: replace(one, wants_log=False) for index, one in quantities.items()}


def _shared_exact(quantities: dict[int, Quantity]) -> Marginal | None:
    """None if the runs are of different distributions."""
    known = [quantity.exact for quantity in quantities.values() if quantity.exact]
    quartiles = [exact.quantile([0.25, 0.75]) for exact in known]
    return known[-1] if known and np.allclose(quartiles, quartiles[-1], rtol=1e-3) else None


def _tiles(canvas: Canvas, scenes: dict[int, Scene]) -> list[tuple[Canvas, int, int]]:
    """A canvas for each run, under its label, and where to paste it."""
    across = len(scenes) if canvas.width >= _LEAST_TILE * len(scenes) else min(2, len(scenes))
    width, height = (canvas.width + 1) // across, canvas.height // -(-len(scenes) // across)
    tiles = []
    for place, (index, scene) in enumerate(scenes.items()):
        column, row = place % across * width, place // across * height
        canvas.write(column + 1, row, f"{index + 1} {scene.runs[index].label}", series_ink(index), room=width - 2)
        tiles.append((Canvas(max(width - 1, 1), max(height - 1, 1), canvas.look), column, row + 1))
    return tiles


class ComparePane(ParameterPane):
    follows: ClassVar[tuple[str, ...]] = ("parameter", "log_scale", "kept", "controls.runs", "controls.side_by_side")

    def memo_of(self, index: int, scene: Scene) -> Memo:
        memo = self.memo.keep(index, None, Memo)
        memo.turn_to(scene.trace)
        return memo

    def limits(self, slot: Hashable, scenes: dict[int, Scene], quantities: dict[int, Quantity]) -> Scale:
        scales = [
            self.memo_of(index, scenes[index]).steady(slot, quantity.name, quantity.limits_with_exact)
            for index, quantity in quantities.items()
        ]
        lows, highs, whole = zip(*((scale.low, scale.high, scale.whole) for scale in scales), strict=True)
        return Scale(min(lows), max(highs), scales[0].log, all(whole))


def run_names(scene: Scene, indices: Iterable[int], room: int) -> dict[int, str]:
    """Their labels or, if those are too long and their first words tell them apart, the first words."""
    names = {index: scene.runs[index].label for index in indices}
    first_words = {index: name.partition(" ")[0] for index, name in names.items()}
    is_crowded = any(len(name) > room for name in names.values())
    return first_words if is_crowded and len(set(first_words.values())) == len(names) else names


def _legend(canvas: Canvas, scene: Scene, quantities: dict[int, Quantity]) -> list[Phrase]:
    """With the runs' labels, if there is room for enough of them."""
    room = (canvas.width - 20) // len(quantities) - 6
    names = run_names(scene, quantities, room)
    labels = {index: canvas.fitted(name, room) if room >= 10 else "" for index, name in names.items()}
    runs = [(f"━ {index + 1} {label}".rstrip(), series_ink(index)) for index, label in labels.items()]
    return [*runs, *next(iter(quantities.values())).remarks()]


class HistogramsPane(ComparePane):
    label = "Histograms"
    help = (
        "The outline of each run's histogram, or the histograms side by side. Runs that are right agree with one "
        "another and with the exact curve. Look at the tails, where a biased run falls short."
    )

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, scenes = Canvas(width, height, scene.look), _scenes(scene)
        quantities = _alike({index: parameter(own) for index, own in scenes.items()})
        scale = self.limits("x", scenes, quantities)
        if scene.controls.side_by_side:
            for (index, quantity), (tile, *at) in zip(quantities.items(), _tiles(canvas, scenes), strict=True):
                bins = Bins.fitting(scale, tile.width, quantity.size)
                draw_histogram(tile, bins, self._counts(index, scenes[index], quantity, bins), exact=quantity.exact)
                canvas.paste(tile, *at)
            canvas.caption += [*tile.caption, *quantity.remarks()]
        else:
            bins = Bins.fine(scale, width)
            counts = {index: self._counts(index, scenes[index], one, bins) for index, one in quantities.items()}
            draw_densities(canvas, bins, counts, _shared_exact(quantities))
            canvas.caption += _legend(canvas, scene, quantities)
        return canvas

    def _counts(self, index: int, scene: Scene, quantity: Quantity, bins: Bins) -> Ints:
        return np.sum(quantity.counts(bins, self.memo_of(index, scene).keep("counts", None, Tally)), axis=0)


class RunningMeansPane(ComparePane):
    label = "Running means"
    help = (
        "The mean of each run's first so many draws a chain. Runs that are right close in on one value, the exact one "
        "where it is known. A line that settles elsewhere is biased, however steady it looks."
    )
    follows = ("parameter", "log_scale", "kept", "controls.runs")

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, scenes = Canvas(width, height, scene.look), _scenes(scene)
        quantities, series = _alike({index: parameter(own) for index, own in scenes.items()}), {}
        for index, quantity in quantities.items():
            memo = self.memo_of(index, scenes[index])
            running = memo.keep("running", (quantity.name, quantity.size), partial(running_mean, quantity.draws))
            if len(running.draws):
                series[index] = running
        if not series:
            raise undefined(quantity)
        exact = _shared_exact(quantities)
        draw_running(canvas, series, exact.mean if exact else math.nan, log=quantity.log)
        canvas.caption += _legend(canvas, scene, quantities)
        return canvas


class ScattersPane(ComparePane):
    label = "Pairs"
    help = (
        "The chosen pair, for each run. Overlaid, grey is where all the runs go, and a colour is where only some do: "
        "the neck of a funnel shows in the colour of the run that can enter it. A cross is a divergence, in the colour "
        "of its run. Side by side, each run has a plot of its own, on the same axes."
    )
    follows = (*ComparePane.follows, "partner")

    def heading(self, scene: Scene) -> str:
        return pair_title(scene) if scene.parameter else self.label

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, scene.look)
        scenes = {index: own for index, own in _scenes(scene).items() if has_partner(own) == has_partner(scene)}
        if not scenes:
            raise NothingToDraw("No run has draws of this pair yet.")
        pairs = {index: pair(own) for index, own in scenes.items()}
        xs, ys = (_alike({index: both[axis] for index, both in pairs.items()}) for axis in (0, 1))
        scales = self.limits("x", scenes, xs), self.limits("y", scenes, ys)
        if scene.controls.side_by_side:
            tiles = _tiles(canvas, scenes)
            for index, (tile, *at) in zip(scenes, tiles, strict=True):
                area = framed(tile, *scales)
                draws, divergent = self._counts(index, scenes[index], area, xs[index], ys[index])
                draw_cloud(area, draws)
                draw_divergences(area, divergent, draws)
                canvas.paste(tile, *at)
            canvas.caption += [("× divergent draw", Ink.DIVERGENT), *ys[index].remarks()]
        else:
            area = framed(canvas, *scales)
            counts = {index: self._counts(index, own, area, xs[index], ys[index]) for index, own in scenes.items()}
            draw_contrast(area, {index: draws for index, (draws, _) in counts.items()})
            for index, (draws, divergent) in counts.items():
                draw_divergences(area, divergent, draws, series_ink(index))
            canvas.caption += [
                *_legend(canvas, scene, ys),
                *[("━ all", Ink.WARMUP)] * (len(scenes) > 1),
                ("× divergent", Ink.LABEL),
            ]
        return canvas

    def _counts(self, index: int, scene: Scene, area: Area, x: Quantity, y: Quantity) -> tuple[Ints, Ints]:
        """Of the draws, and of the divergences."""
        memo = self.memo_of(index, scene)
        draws = np.sum(pair_counts(memo, area, x, y), axis=0)
        return draws, divergent_counts(memo, area, scene)
