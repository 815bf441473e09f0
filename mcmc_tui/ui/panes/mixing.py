"""Whether the chains agree, and how quickly each forgets where it was."""

import numpy as np

from mcmc_tui.diagnostics import Summary, series
from mcmc_tui.diagnostics.rounding import ess_text
from mcmc_tui.plots.axes import chain_legend, framed, height_for_lanes
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.digests import Tally
from mcmc_tui.plots.histograms import Bins
from mcmc_tui.plots.lines import draw_densities, draw_level, draw_lines
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.ranks import bar_count, draw_ranks, rank_lanes
from mcmc_tui.plots.scale import Scale, covering
from mcmc_tui.ui.panes.pane import ParameterPane
from mcmc_tui.ui.panes.reading import parameter, undefined
from mcmc_tui.ui.scene import Scene

_LAGS = (20, 50, 100, 200, 500)
_FORGOTTEN = 0.1  # an autocorrelation that no longer matters


class RankPane(ParameterPane):
    label = "Ranks"
    help = (
        "All draws are ranked together, and each chain's ranks make a histogram. If the chains agree, every histogram "
        "is flat, at half the height of its lane. A slope means that a chain sits higher or lower than the others; a "
        "hump or a hollow, that it is narrower or wider; a lone spike, that it was stuck there. An arrow marks a bar "
        "of more than twice the even share. A chain alone is set against itself, its first half above its second."
    )

    def wanted_height(self, scene: Scene, room: int) -> int | None:
        inner = height_for_lanes(len(scene.trace.chains), 0.35 * room - 2, 2)
        return inner and inner + 2

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, quantity = Canvas(width, height, scene.look), parameter(scene)
        chains, draws = scene.chains, quantity.draws
        if len(chains) == 1:
            chains, draws = chains * 2, np.array_split(draws[0], 2)
            canvas.caption.append(("first half, second half", Ink.LABEL))
        lanes = rank_lanes(canvas, chains)
        for lane, chain, shares in zip(lanes, chains, series.rank_histograms(draws, bar_count(lanes[0])), strict=False):
            draw_ranks(lane, chain, shares)
        canvas.caption += [*quantity.remarks(scale=False), ("flat is good", Ink.LABEL)]
        return canvas


class DensityPane(ParameterPane):
    label = "Density by chain"
    help = (
        "The smoothed histogram of each chain. Chains that have found the same distribution lie on top of one another, "
        "and on the exact curve where there is one. A narrow spike is a stuck chain; separate humps are chains in "
        "separate modes, and the share of chains in each says nothing of its true weight."
    )
    is_live, period = True, 0.12

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, quantity = Canvas(width, height, scene.look), parameter(scene)
        bins = Bins.fine(self.memo.steady("x", quantity.name, quantity.limits_with_exact), width)
        counts = quantity.counts(bins, self.memo.keep("counts", None, Tally))
        draw_densities(canvas, bins, dict(zip(scene.chains, counts, strict=True)), quantity.exact)
        canvas.caption += [*quantity.remarks(), *chain_legend(scene.chains)]
        return canvas


class AutocorrelationPane(ParameterPane):
    label = "Autocorrelation"
    help = (
        "How much a draw resembles the one so many draws before it, for each chain. The sooner it falls to zero, the "
        "more each draw is worth. If it takes 50 draws, then 1,000 draws hold about as much as 20 independent ones. "
        "Values below zero at odd lags are good: NUTS often gives them."
    )

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, quantity = Canvas(width, height, scene.look), parameter(scene)
        most = max(1, min(_LAGS[-1], max(map(len, quantity.draws)) // 2))
        correlations = series.autocorrelation(quantity.plotted_draws, most)
        if np.isnan(correlations).all():
            raise undefined(quantity)
        faded = np.fmax.accumulate(correlations < _FORGOTTEN, axis=1) | np.isnan(correlations)
        needed = 1.5 * (~faded).sum(axis=1).max()
        lags = min(most, next((lags for lags in _LAGS if lags >= needed), most))
        lowest = np.nanmin(correlations[:, : lags + 1])
        area = framed(canvas, Scale(0, lags, whole=True), Scale(min(np.floor(lowest * 4) / 4, -0.25), 1.0))
        draw_level(area, 0.0, "", Ink.AXIS)
        lines = zip(scene.chains, correlations[:, : lags + 1], strict=True)
        draw_lines(area, {chain: (np.arange(lags + 1.0), line) for chain, line in lines})
        canvas.caption += [("by lag", Ink.LABEL), *quantity.remarks(), *chain_legend(scene.chains)]
        return canvas


class EssPane(ParameterPane):
    label = "ESS against draws"
    help = (
        "The effective sample size of the first so many draws of each chain: bulk for means and medians, tail for the "
        "ends of intervals. In a healthy run both climb in a straight line and pass the dashed one, 100 a chain. If "
        "they level off or fall, the chains have not found the same distribution, and running on may not help."
    )
    follows = ("parameter", "hidden")

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, quantity = Canvas(width, height, scene.look), parameter(scene)
        growth = series.ess_growth(quantity.draws)
        if not len(growth.draws):
            raise undefined(quantity)
        wanted = Summary([], tuple(scene.chains), 0, scene.trace.info.dependent_chains).ess_wanted
        y = covering([0, 1.1 * wanted, *growth.bulk, *growth.tail])
        area = framed(canvas, Scale(0, growth.draws[-1], whole=True), y)
        lines = {"bulk": (growth.bulk, series_ink(0)), "tail": (growth.tail, series_ink(1))}
        canvas.caption += [(f"━ {name} {ess_text(ess[-1])}", ink) for name, (ess, ink) in lines.items()]
        draw_level(area, wanted, f"wanted {wanted:,}")
        layers = [area.graph(growth.draws, ess) for ess, _ in lines.values()]
        area.draw_shared(layers, [ink for _, ink in lines.values()], "bt")
        canvas.caption += quantity.remarks(scale=False)
        return canvas
