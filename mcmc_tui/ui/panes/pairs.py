"""Several parameters at once: the grid of pairs, and parallel coordinates."""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np
from textual import events

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Canvas, Ints, Phrase
from mcmc_tui.plots.grid import MOST_VARIABLES, Variable, draw_grid, grid_size, tile_at
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.parallel import draw_parallel
from mcmc_tui.plots.scale import finite, plotted
from mcmc_tui.ui.panes.messages import Chosen
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import NothingToDraw, parameter, shown_rows, some_of, thinned
from mcmc_tui.ui.panes.scatter import divergence_legend, divergent_values, pointed
from mcmc_tui.ui.scene import Controls, Scene, matching

_GRID_DRAWS, _LINES, _DIVERGENT_LINES = 8200, 260, 32
_AXIS_ROOM = 10  # columns


def suspects(scene: Scene) -> tuple[str, ...]:
    """The parameters that the findings point at, most telling first."""
    findings = scene.analysis.findings if scene.analysis else []
    return tuple(name for finding in findings for name in (*(finding.pair or ()), *finding.parameters[:2]))


def selection(scene: Scene, count: int) -> list[str]:
    """The chosen pair, the suspects, and then the chosen parameter's neighbours."""
    names, columns = scene.trace.names, scene.trace.columns
    found = matching(names, scene.search) if scene.search else range(len(names))
    start = max(0, min(bisect_left(found, columns.get(scene.parameter, 0)), len(found) - count))
    wanted = chain([scene.parameter, scene.partner], () if scene.search else suspects(scene))
    candidates = dict.fromkeys(chain(wanted, (names[index] for index in found[start : start + count])))
    return list(islice((name for name in candidates if name in columns), count))


def _at_least_two(names: Sequence[str]) -> Sequence[str]:
    if len(names) < 2:
        raise NothingToDraw("This plot needs two parameters.")
    return names


def _standardised(scene: Scene, name: str, picked: dict[int, Ints], flagged: dict[int, Ints]) -> list[Floats]:
    """A parameter at the draws picked, at the divergences flagged, and at the cursor."""
    quantity = parameter(scene, name)
    sample = finite(plotted(quantity.sample, quantity.log))
    mean, sd = (sample.mean(), sample.std() or 1.0) if len(sample) else (0.0, 1.0)
    parts = quantity.at(picked), divergent_values(scene, name, flagged), divergent_values(scene, name, pointed(scene))
    return [(plotted(values, quantity.log) - mean) / sd for values in parts]


class GridPane(Pane):
    label = "Grid of pairs"
    help = (
        "A histogram for each of a few parameters, and a scatter for each two: the one named above it runs across, and "
        "the one named to its right runs upward. Look for thin diagonals, for funnels, and for the place where the "
        "crosses of divergences gather. It starts from the chosen pair and those that the findings point at; a search "
        "picks others. The draws of long runs are thinned, but not their divergences."
    )
    follows = (*Pane.follows, "partner", "controls.failures", "controls.grid")

    def names(self, controls: Controls) -> tuple[str, ...]:
        """Those that fit."""
        return controls.grid[-(grid_size(*self.size) if self.size else MOST_VARIABLES) :]

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, divergent = Canvas(width, height, scene.look), self.memo.divergent(scene)
        picked, variables = thinned(shown_rows(scene)[0], _GRID_DRAWS), []
        for place, name in enumerate(_at_least_two(scene.controls.grid[-grid_size(width, height) :])):
            quantity, flagged = parameter(scene, name), divergent_values(scene, name, divergent)
            scale = self.memo.steady(place, name, partial(quantity.limits, wanted=flagged))
            variables.append(Variable(name, scale, quantity.at(picked), flagged))
        draw_grid(canvas, variables, {scene.parameter, scene.partner})
        canvas.caption += [("left, right: choose", Ink.LABEL), *divergence_legend(scene, divergent)]
        return canvas

    def on_click(self, click: events.Click) -> None:
        if (at := click.get_content_offset(self)) and (names := self.names(self.scene.controls)):
            x, y = tile_at(self.canvas, len(names), *at)
            if x < y < len(names):
                self.post_message(Chosen(names[y], names[x]))


class ParallelPane(Pane):
    label = "Parallel coordinates"
    help = (
        "Each draw is a line across the parameters, each of which is measured in standard deviations from its own "
        "mean. Divergent draws are picked out. Where they pinch together, or keep to one end of an axis, is the "
        "parameter to blame; if they spread like the rest, no region is at fault. It shows a few hundred draws and "
        "about thirty divergences at most, evenly spread over the run."
    )
    follows = (*Pane.follows, "partner", "search", "controls.failures", "controls.cursor")

    def wanted_height(self, scene: Scene, room: int) -> int:
        return room * 3 // 8

    def version(self, scene: Scene) -> Hashable:
        return scene.trace.rows, suspects(scene)

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, divergent = Canvas(width, height, scene.look), self.memo.divergent(scene)
        picked = thinned(shown_rows(scene)[0], _LINES)
        names = _at_least_two(
            sorted(selection(scene, max(2, width // _AXIS_ROOM)), key=scene.trace.columns.__getitem__)
        )
        flagged = some_of(divergent, min(_DIVERGENT_LINES, 2 * height))
        columns = [_standardised(scene, name, picked, flagged) for name in names]
        labels: list[Phrase] = [(name, Ink.STRONG if name == scene.parameter else Ink.LABEL) for name in names]
        draw_parallel(canvas, labels, *map(np.column_stack, zip(*columns, strict=True)))
        canvas.caption += divergence_legend(scene, divergent, "━")
        if len(names) < len(scene.trace.names):
            canvas.caption.append((f"{len(names)} of {len(scene.trace.names):,} parameters", Ink.LABEL))
        return canvas
