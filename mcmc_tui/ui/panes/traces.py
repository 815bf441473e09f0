"""Traces: a parameter or a statistic against the iteration."""

from typing import ClassVar

import numpy as np

from mcmc_tui.plots.axes import height_for_lanes
from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.digests import Envelope
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scale import Scale, robust, sample_of
from mcmc_tui.plots.traces import Strand, draw_traces
from mcmc_tui.ui.panes.pane import ParameterPane
from mcmc_tui.ui.panes.reading import Quantity, parameter
from mcmc_tui.ui.scene import Scene

_SLOTS = 64  # at which a trace is sampled for its extremes


def with_warmup(scene: Scene) -> bool:
    """Whether traces start with the warmup. They do, whatever the user chose, while there is nothing else."""
    return scene.show_warmup or not any(chain.draws for chain in scene.trace.chains)


def full_length(scene: Scene) -> int:
    """The rows that the x axis spans. It keeps room for those planned, so that it holds still while they arrive."""
    trace, info, warmup = scene.trace, scene.trace.info, with_warmup(scene)
    rows = max((chain.rows if warmup else chain.draws for chain in trace.chains), default=0)
    planned = (info.planned_draws or 0) + (info.planned_warmup or 0) * warmup
    if info.complete:
        return max(rows, 2)
    roomy = max(100, int(1.5 ** np.ceil(np.log(rows + 1) / np.log(1.5))))
    return planned if max(rows, 2) <= planned <= max(4000, 4 * rows) else roomy


def iterations(scene: Scene) -> Scale:
    start, stop = scene.controls.window or (0, full_length(scene))
    return Scale(start, stop, whole=True)


def cursor_remark(scene: Scene) -> list[Phrase]:
    if scene.controls.cursor is None:
        return []
    chain, row = scene.controls.cursor
    draw = row - scene.trace.chains[chain].warmup + 1
    return [(f"× chain {chain + 1}, draw {draw:,}", Ink.DIVERGENT), ("enter: replay", Ink.LABEL)]


class TracePane(ParameterPane):
    label = "Trace"
    help = (
        "Each chain's value at every iteration. Chains that mix look like the same fuzzy band, with no drift and no "
        "flat stretch. A flat stretch is a chain that is stuck; bands at different heights are chains that disagree. "
        "Warmup is faded, left of the dotted line, and counts toward no estimate. A cross marks a divergence after "
        "warmup (where they crowd, the lesser places get a dot), and an arrow a value beyond the axis. However long "
        "the run, no spike is thinned away."
    )
    follows: ClassVar[tuple[str, ...]] = (*ParameterPane.follows, "show_warmup", "controls")
    is_live = True

    def wanted_height(self, scene: Scene, room: int) -> int | None:
        inner = height_for_lanes(len(scene.trace.chains), 0.42 * room - 2, 3)
        return inner and inner + 2

    def quantity(self, scene: Scene) -> Quantity:
        return parameter(scene)

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, quantity = Canvas(width, height, scene.look), self.quantity(scene)
        strands, x = self._strands(scene, quantity), iterations(scene)
        y = self.memo.steady(
            "y", (quantity.name, scene.controls.window), lambda earlier: _limits(quantity, strands, x, earlier)
        )
        canvas.caption += cursor_remark(scene)
        draw_traces(canvas, strands, x, y, lanes=not scene.controls.overlaid)
        canvas.caption += quantity.remarks()
        canvas.caption += [("left, right: pan  0: whole run", Ink.LABEL)] * bool(scene.controls.window)
        return canvas

    def _strands(self, scene: Scene, quantity: Quantity) -> list[Strand]:
        envelopes, strands = self.memo.by_chain("envelopes", quantity.name, Envelope), []
        at_chain, at_row = scene.controls.cursor or (None, None)
        for index, divergent in self.memo.divergent(scene).items():
            envelopes[index].follow(quantity.chains[index])
            chain = scene.trace.chains[index]
            warmup = chain.warmup if chain.draws else max(chain.warmup, scene.trace.info.planned_warmup or 0)
            origin = 0 if with_warmup(scene) else warmup
            cursor = at_row if at_chain == index else None
            strands.append(Strand(index, envelopes[index], warmup, origin, divergent, cursor))
        return strands


def _limits(quantity: Quantity, strands: list[Strand], x: Scale, earlier: Scale | None) -> Scale:
    edges = [strand.edges(x, _SLOTS) for strand in strands]
    seen = [quantity.chains[s.chain][int(at[0]) : int(at[-1]) + 1] for s, at in zip(strands, edges, strict=True)]
    extremes = np.array([strand.envelope.between(at) for strand, at in zip(strands, edges, strict=True)])
    return robust(sample_of(seen), log=quantity.log, wanted=extremes.ravel(), earlier=earlier)
