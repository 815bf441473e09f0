"""A table of how each chain is faring."""

from collections.abc import Callable

import numpy as np

from mcmc_tui.diagnostics.rounding import percent
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.digests import Means, Tally
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.tables import Column, draw_table, sparkline
from mcmc_tui.plots.ticks import brief
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import NothingToDraw
from mcmc_tui.ui.scene import Scene

_MOST_LISTED = 8  # before the table stops asking for more room


def _total_and_count(values: Floats) -> Floats:
    known = values[np.isfinite(values)]
    return np.array([known.sum(), len(known)])


class ChainsPane(Pane):
    label = "Chains"
    help = (
        "A row for each chain. Figures cover its draws, or its warmup until it has draws. Healthy chains agree: one "
        "whose acceptance falls away, whose step is far smaller or whose mean stands apart is stuck, or is exploring "
        "somewhere else. The small bars follow acceptance from the first iteration to the latest."
    )
    follows = ("parameter", "hidden")
    is_live, period = True, 0.2

    def wanted_height(self, scene: Scene, room: int) -> int:
        return min(max(len(scene.trace.chains), 1), _MOST_LISTED) + 3

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, trace = Canvas(width, height, scene.look), scene.trace
        if not trace.rows:
            raise NothingToDraw("No draws yet.")
        indices = list(range(len(trace.chains)))
        if len(indices) >= height:
            indices = (scene.chains + sorted(scene.hidden & set(indices)))[: max(height - 1, 1)]
            canvas.caption.append((f"{len(indices)} of {len(trace.chains):,} chains", Ink.LABEL))
        chains = {index: trace.chains[index] for index in indices}
        rows = {index: range(chain.warmup if chain.draws else 0, chain.rows) for index, chain in chains.items()}
        draw_table(canvas, [*_identities(scene, rows), *self._figures(scene, rows, width)])
        return canvas

    def _figures(self, scene: Scene, rows: dict[int, range], width: int) -> list[Column]:
        trace, columns = scene.trace, []

        def add(heading: str, name: str, written: Callable[[float], str], spare: int) -> None:
            if chains := trace.statistic(name, warmup=True):
                cells = [(written(mean), Ink.PLAIN) for mean in self._means(name, name, chains, rows)]
                columns.append(Column(heading, cells, spare, least=6))

        add("accept", "acceptance_rate", lambda mean: brief(mean, 2), 0)
        if rates := trace.statistic("acceptance_rate", warmup=True):
            columns.append(Column("", self._sparks(scene, rates, rows, max(8, min(width // 5, 30))), 4, left=True))
        if steps := trace.statistic("step_size", warmup=True):
            latest = [steps[index][-1] if len(steps[index]) else None for index in rows]
            columns.append(Column("step", [(brief(step), Ink.PLAIN) for step in latest], 1, least=6))
        add("grads/draw", "n_steps", brief, 6)
        if flags := trace.statistic("diverging", warmup=True):
            shares = self._means("diverging", None, flags, rows)
            cells = [_diverged(share, trace.chains[index].draws) for index, share in zip(rows, shares, strict=True)]
            columns.append(Column("diverged", cells, least=11))
        if scene.parameter in trace.columns:
            means = self._means("mean", scene.parameter, trace.parameter(scene.parameter, warmup=True), rows)
            cells = [(brief(mean), Ink.PLAIN) for mean in means]
            columns.append(Column(f"mean {scene.parameter}", cells, 5, least=8, most=20))
        return columns

    def _means(self, slot: str, name: str | None, chains: list[Floats], rows: dict[int, range]) -> list[float]:
        sums = self.memo.keep(slot, name, Tally).over(None, rows, lambda at, part: _total_and_count(chains[at][part]))
        return [total / count for total, count in sums]

    def _sparks(self, scene: Scene, rates: list[Floats], rows: dict[int, range], length: int) -> list[Phrase]:
        digests, sparks = self.memo.by_chain("levels", None, Means), []
        for index, part in rows.items():
            digests[index].follow(rates[index])
            levels = digests[index].between(np.linspace(0, max(part.stop, length), length + 1))
            sparks.append((sparkline(levels, scene.look), series_ink(index, faded=True)))
        return sparks


def _identities(scene: Scene, rows: dict[int, range]) -> list[Column]:
    names: list[Phrase] = [
        (f"{index + 1} hidden", Ink.LABEL) if index in scene.hidden else (f"━ {index + 1}", series_ink(index))
        for index in rows
    ]
    chains = [scene.trace.chains[index] for index in rows]
    draws = [(f"{chain.draws:,}", Ink.PLAIN) if chain.draws else ("warmup", Ink.LABEL) for chain in chains]
    return [Column("chain", names, left=True), Column("draws", draws, 3, least=6)]


def _diverged(share: float, draws: int) -> Phrase:
    if not draws or np.isnan(share):
        return "-", Ink.LABEL
    return (f"{round(share * draws):,} ({percent(share)})", Ink.DIVERGENT) if share else ("0", Ink.PLAIN)
