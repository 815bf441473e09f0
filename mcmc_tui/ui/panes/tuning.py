"""How the sampler was tuned, and how that served it."""

from typing import ClassVar

import numpy as np

from mcmc_tui.diagnostics.rounding import percent
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.axes import chain_legend, framed
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.digests import Means
from mcmc_tui.plots.histograms import Bins, draw_bars, label_bars
from mcmc_tui.plots.lines import draw_level, draw_lines
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scale import Scale, robust
from mcmc_tui.plots.ticks import brief
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import NothingToDraw, Quantity, statistic
from mcmc_tui.ui.panes.traces import TracePane, iterations, with_warmup
from mcmc_tui.ui.scene import Scene

Lines = dict[int, tuple[Floats, Floats]]
_POOR_SWAPS = 0.05


class LevelPane(Pane):
    """The local mean of a statistic, for each chain."""

    follows: ClassVar[tuple[str, ...]] = ("hidden", "show_warmup", "controls.window")
    is_live, period = True, 0.12
    SMOOTHING: ClassVar[int]  # columns that a mean is taken over

    def levels(self, scene: Scene, quantity: Quantity, x: Scale, width: int, from_warmup: bool) -> Lines:
        digests, lines = self.memo.by_chain("levels", None, Means), {}
        edges = np.linspace(x.low, x.high, int(max(1, min(width // self.SMOOTHING, x.span))) + 1)
        for index in scene.chains:
            digests[index].follow(quantity.chains[index])
            origin = 0 if from_warmup else scene.trace.chains[index].warmup
            lines[index] = (edges[:-1] + edges[1:]) / 2, digests[index].between(edges + origin)
        return lines


def _mark_warmup(area: Area, scene: Scene) -> None:
    if any(chain.draws for chain in scene.trace.chains) and (warmup := _warmup_rows(scene)):
        area.upright(warmup + 0.5, "┊", Ink.LABEL)


def _warmup_rows(scene: Scene) -> int:
    return max(chain.warmup for chain in scene.trace.chains)


class StepSizePane(LevelPane):
    label = "Step size through warmup"
    help = (
        "The step size, or proposal scale, of each chain as warmup tunes it; at the dotted line it is fixed for good. "
        "It swings widely at first, and again whenever the metric changes. Chains should end close together. One that "
        "ends far lower spent its warmup in a tight corner that the others have not seen."
    )
    follows = ("hidden",)
    SMOOTHING = 1

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, scene.look)
        step = statistic(scene, "step_size", "step size: its sampler tunes none, or its file leaves it out")
        warmup = _warmup_rows(scene)
        length = 1.2 * max(warmup, scene.trace.info.planned_warmup or 0) if warmup else max(map(len, step.chains))
        x = Scale(0, max(length, 2), whole=True)
        lines = self.levels(scene, step, x, width, from_warmup=True)
        seen = np.concatenate([levels for _, levels in lines.values()])
        latest = [step.chains[index][-1] for index in scene.chains if len(step.chains[index])]
        y = self.memo.steady("y", None, lambda earlier: robust(seen, log=True, needed=latest, earlier=earlier))
        area = framed(canvas, x, y)
        _mark_warmup(area, scene)
        draw_lines(area, lines)
        canvas.caption += [("log scale" if warmup else "no warmup was kept", Ink.LABEL), *chain_legend(scene.chains)]
        return canvas


class AcceptancePane(LevelPane):
    label = "Acceptance"
    help = (
        "The acceptance rate of each chain, averaged over short stretches. Warmup aims it at the dashed target, and "
        "NUTS usually ends a little above. Near 0 a chain is stuck, since its steps are too long for where it is. Near "
        "1 a random walk is wasting its time on steps that are too short."
    )
    SMOOTHING = 2

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, scene.look)
        rate = statistic(scene, "acceptance_rate", "acceptance rate: its file leaves it out")
        area = framed(canvas, iterations(scene), Scale(0.0, 1.0))
        if with_warmup(scene):
            _mark_warmup(area, scene)
        if isinstance(target := scene.trace.info.settings.get("target_accept"), float):
            draw_level(area, target, f"target {target:g}")
        draw_lines(area, self.levels(scene, rate, area.x, width, with_warmup(scene)))
        canvas.caption += chain_legend(scene.chains)
        return canvas


class LogDensityPane(TracePane):
    label = "Log density"
    help = (
        "The log density at each draw: one trace that sums up all the parameters. It should climb during warmup and "
        "then keep to one band, the same for every chain. A chain in a band of its own is in another mode. In a "
        "funnel, the highest stretches are the neck, which is where the crosses of divergences gather."
    )
    follows = ("hidden", "show_warmup", "controls")

    def wanted_height(self, scene: Scene, room: int) -> None:
        return None

    def heading(self, scene: Scene) -> str:
        return self.label

    def quantity(self, scene: Scene) -> Quantity:
        return statistic(scene, "lp", "log density: its file does not hold it")


class SwapPane(Pane):
    label = "Swaps between temperatures"
    help = (
        "Tempering runs hotter copies of each chain, which cross between modes easily, and swaps their places down the "
        "ladder. Each bar is the rate of swaps between two neighbouring temperatures, averaged over the chains. Warmup "
        "spaces the ladder to make them equal. One rate near 0 cuts the ladder in two: add temperatures."
    )
    follows = ("hidden",)
    is_live, period = True, 0.12

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, scene.look)
        tunings = [scene.trace.chains[index].tuning for index in scene.chains]
        if not (tunings := [tuning for tuning in tunings if tuning.get("swap_rates")]):
            raise NothingToDraw("No swaps yet.")
        rates = np.mean([tuning["swap_rates"] for tuning in tunings], axis=0)
        temperatures = np.median([tuning["temperatures"] for tuning in tunings], axis=0)
        bins = Bins.fitting(Scale(0, len(rates) - 1, whole=True), width, 0)
        rates = np.minimum.reduceat(rates, rungs := np.ceil(bins.edges[:-1]).astype(np.intp))
        places = bins.axis.fraction(bins.edges).tolist()
        labels = [brief(temperature, 2) for temperature in temperatures[[*rungs, -1]]]
        area = framed(canvas, bins.axis, x_ticks=tuple(zip(places, labels, strict=True))).scaled(Scale(0.0, 1.15))
        draw_bars(area, bins.by_column(rates), np.where(bins.by_column(rates) < _POOR_SWAPS, Ink.PROBLEM, Ink.DRAWS))
        label_bars(area, bins, rates, [percent(rate) for rate in rates])
        canvas.caption.append(("temperature, cold to hot", Ink.LABEL))
        return canvas
