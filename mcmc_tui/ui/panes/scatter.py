"""One parameter against another, with divergences on top."""

from dataclasses import replace

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import DIVERGENCE, Area
from mcmc_tui.plots.axes import chain_legend, framed
from mcmc_tui.plots.canvas import Canvas, Ints, Phrase
from mcmc_tui.plots.digests import Tally
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scatters import count_points, draw_cloud, draw_clouds, draw_divergences
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import Memo, Quantity, parameter, some_of, tallied
from mcmc_tui.ui.panes.traces import cursor_remark
from mcmc_tui.ui.scene import Scene

_FOR_LIMITS = 500  # divergences


def has_partner(scene: Scene) -> bool:
    return scene.partner in scene.trace.columns and scene.partner != scene.parameter


def pair(scene: Scene) -> tuple[Quantity, Quantity]:
    """x and y. A parameter with no partner is set against its own value one draw before."""
    y = parameter(scene)
    if has_partner(scene):
        return parameter(scene, scene.partner), y
    rows = {index: range(part.start, max(part.start, part.stop - 1)) for index, part in y.rows.items()}
    return replace(y, rows=rows), replace(y, chains=[chain[1:] for chain in y.chains], rows=rows)


def pair_title(scene: Scene) -> str:
    return f"{scene.parameter} against {scene.partner if has_partner(scene) else 'the draw before'}"


def shows_failures(scene: Scene) -> bool:
    return scene.controls.failures and any(chain.failures for chain in scene.trace.chains)


def divergent_values(scene: Scene, name: str, divergent: dict[int, Ints]) -> Floats:
    """A parameter at each flagged draw or, if the user asks and the run has them, where the integrator failed."""
    column, chains = scene.trace.columns[name], scene.trace.chains
    if not shows_failures(scene):
        return np.concatenate([np.zeros(0), *(chains[index].values[rows, column] for index, rows in divergent.items())])
    points = [chains[index].failures.get(row) for index, rows in divergent.items() for row in rows.tolist()]
    return np.array([np.nan if point is None else point[column] for point in points])


def pointed(scene: Scene) -> dict[int, Ints]:
    """The divergence at the cursor, if any, in the form of `Memo.divergent`."""
    cursor = scene.controls.cursor
    return {cursor[0]: np.array([cursor[1]])} if cursor else {}


def divergence_legend(scene: Scene, divergent: dict[int, Ints], mark: str = DIVERGENCE) -> list[Phrase]:
    if not any(map(len, divergent.values())):
        return []
    if shows_failures(scene):
        return [(f"{mark} where the integrator failed", Ink.DIVERGENT)]
    missing = [("this run has no failure points", Ink.LABEL)] if scene.controls.failures else []
    return [(f"{mark} divergent draw", Ink.DIVERGENT), *missing]


def divergent_points(scene: Scene, divergent: dict[int, Ints]) -> tuple[Floats, Floats]:
    y = divergent_values(scene, scene.parameter, divergent)
    if has_partner(scene):
        return divergent_values(scene, scene.partner, divergent), y
    return parameter(scene).at({index: np.maximum(rows - 1, 0) for index, rows in divergent.items()}), y


def pair_counts(memo: Memo, area: Area, x: Quantity, y: Quantity) -> list[Ints]:
    """Of each chain that is shown, as `count_points` gives them."""
    return memo.keep("counts", None, Tally).over(
        (x.name, y.name, area.x, area.y, area.shape),
        y.rows,
        lambda index, rows: count_points(area, x.chains[index][rows], y.chains[index][rows]),
    )


def divergent_counts(memo: Memo, area: Area, scene: Scene) -> Ints:
    return tallied(
        memo.keep("divergent counts", None, Tally),
        (scene.parameter, scene.partner, shows_failures(scene), area.x, area.y, area.shape),
        memo.divergent(scene),
        lambda some: count_points(area, *divergent_points(scene, some)),
    )


class ScatterPane(Pane):
    label = "Pair"
    help = (
        "The chosen parameter, upward, against its partner. The stronger the colour, the more draws. A thin diagonal "
        "cloud is a correlation that slows samplers, and a cloud that narrows is a funnel. Crosses are divergences: "
        "gathered in one place, they mark a region that the sampler cannot enter, so estimates are biased; scattered "
        "like the other draws, they are likely false alarms that a higher target_accept removes. Where crosses would "
        "bury the cloud, only the places with the largest share of them are marked. With no partner, each draw is set "
        "against the one before: the closer to the diagonal, the slower the chain."
    )
    follows = (*Pane.follows, "partner", "controls")
    is_live, period = True, 0.12

    def heading(self, scene: Scene) -> str:
        return pair_title(scene) if scene.parameter else self.label

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, (x, y) = Canvas(width, height, scene.look), pair(scene)
        divergent = self.memo.divergent(scene)
        at_x, at_y = divergent_points(scene, some_of(divergent, _FOR_LIMITS))
        area = framed(
            canvas,
            self.memo.steady("x", x.name, lambda earlier: x.limits(earlier, at_x)),
            self.memo.steady("y", y.name, lambda earlier: y.limits(earlier, at_y)),
        )
        counts = pair_counts(self.memo, area, x, y)
        draws = np.sum(counts, axis=0)
        if scene.controls.by_chain:
            draw_clouds(area, counts, scene.chains)
        else:
            draw_cloud(area, draws, Ink.WARMUP if y.in_warmup else None)
        flagged = divergent_counts(self.memo, area, scene)
        crowded = draw_divergences(area, flagged, None if shows_failures(scene) else draws)
        if scene.controls.cursor:
            draw_divergences(area, count_points(area, *divergent_points(scene, pointed(scene))), ink=Ink.CURSOR)
        legend = [("× where most diverge", Ink.DIVERGENT)] if crowded else divergence_legend(scene, divergent)
        canvas.caption += cursor_remark(scene) or legend
        canvas.caption += (x if x.log and not y.log else y).remarks()
        canvas.caption += chain_legend(scene.chains) * scene.controls.by_chain
        return canvas
