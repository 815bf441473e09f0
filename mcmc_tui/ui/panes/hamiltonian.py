"""What only Hamiltonian samplers report: their energy and their tree depth."""

import numpy as np

from mcmc_tui.diagnostics.rounding import percent
from mcmc_tui.diagnostics.series import BFMI_LIMIT, bfmi
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.digests import Tally
from mcmc_tui.plots.histograms import Bins, bar_shares, draw_histogram, label_bars
from mcmc_tui.plots.lines import draw_densities
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.scale import Scale, finite, robust, sample_of
from mcmc_tui.plots.ticks import brief
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import statistic, undefined
from mcmc_tui.ui.scene import Scene

_MOST_LISTED = 6  # chains whose E-BFMI is written out


class EnergyPane(Pane):
    label = "Energy"
    help = (
        "Two distributions: the energy of each draw about its chain's mean, and the change of energy from one draw to "
        "the next. If they match, a fresh momentum can carry a chain to any energy that it needs. If the changes are "
        "much narrower, the chain creeps into the tails and may never reach them. E-BFMI measures this for each chain: "
        "under 0.3, reparameterise."
    )
    follows = ("hidden",)

    def wanted_height(self, scene: Scene, room: int) -> int | None:
        lacks_both = scene.trace.rows and not {"energy", "tree_depth"} & set(scene.trace.statistic_names)
        return 5 if lacks_both else None

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, scene.look)
        energy = statistic(scene, "energy", "energy: only Hamiltonian samplers, such as NUTS and HMC, have one")
        chains = [chain for chain in map(finite, energy.draws) if len(chain) > 1]
        if not chains:
            raise undefined(energy)
        levels, changes = [chain - chain.mean() for chain in chains], [np.diff(chain) for chain in chains]
        sample = sample_of([*levels, *changes])
        bins = Bins.fine(self.memo.steady("x", None, lambda earlier: robust(sample, earlier=earlier)), width)
        counts = [np.sum([bins.counts(chain) for chain in part], axis=0) for part in (levels, changes)]
        draw_densities(canvas, bins, dict(enumerate(counts)), None, tags="ec")
        for row, (text, ink) in enumerate(_bfmi_lines(scene.chains, bfmi(energy.draws))[: height - 2]):
            canvas.write_right(width, row, text, ink)
        canvas.caption += [("━ energy", series_ink(0)), ("━ change", series_ink(1)), *energy.remarks()]
        return canvas


def _bfmi_lines(chains: list[int], values: Floats) -> list[Phrase]:
    listed = np.arange(len(chains)) if len(chains) <= _MOST_LISTED else np.argsort(values)[:_MOST_LISTED]
    lines = [(f"{chains[at] + 1}: {brief(values[at], 2)}", values[at] < BFMI_LIMIT) for at in listed]
    return [("E-BFMI", Ink.LABEL), *((text, Ink.PROBLEM if low else Ink.PLAIN) for text, low in lines)]


class TreeDepthPane(Pane):
    label = "Tree depth"
    help = (
        "How many times each trajectory doubled before it turned back. Every level costs twice the gradients of the "
        "one before. A pile at max_depth means that trajectories were cut short: the draws stay valid, but come "
        "slowly. The usual cause is a correlation or a difference of scales that a better metric would remove."
    )
    follows = ("hidden",)
    is_live, period = True, 0.12

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, scene.look)
        depth = statistic(scene, "tree_depth", "tree depth: only NUTS and WALNUTS build trees")
        limit = scene.trace.info.settings.get("max_depth")
        limit = limit if isinstance(limit, int | float) else np.inf
        deepest = min(max(depth.sample.max(initial=5) + 1, min(limit, 12) if limit < np.inf else 0), limit, 64)
        bins = Bins.fitting(Scale(0, max(deepest, 1), whole=True), width, depth.size)
        counts = np.sum(depth.counts(bins, self.memo.keep("counts", None, Tally)), axis=0)
        saturated = bins.edges[1:] > limit
        inks = np.where(bins.by_column(saturated) > 0, Ink.PROBLEM, Ink.WARMUP if depth.in_warmup else Ink.DRAWS)
        area = draw_histogram(canvas, bins, counts, inks=inks, labelled=True)
        shares = bar_shares(counts)
        label_bars(area, bins, shares, [percent(share) if share else "" for share in shares])
        if limit < np.inf:
            share = shares[saturated].sum()
            canvas.caption.append((f"{percent(share)} at max_depth {limit:g}", Ink.PROBLEM if share else Ink.LABEL))
        canvas.caption += depth.remarks()
        return canvas
