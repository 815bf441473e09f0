"""The table of the runs of this sitting."""

import math
from collections.abc import Callable, Hashable
from functools import partial

from mcmc_tui.diagnostics import summarise
from mcmc_tui.diagnostics.compare import Score, score
from mcmc_tui.diagnostics.rounding import by_mcse, ess_text, rhat_text
from mcmc_tui.diagnostics.summary import RHAT_LIMIT
from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.tables import Column, draw_table
from mcmc_tui.plots.ticks import brief
from mcmc_tui.ui.panes.compare import compared, run_names
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import NothingToDraw
from mcmc_tui.ui.scene import KeptRun, Scene

_MOST_LISTED = 6
_SUSPECT, _WRONG = 3.0, 4.0  # errors, in MCSE


def error_phrase(error: float) -> Phrase:
    if math.isnan(error):
        return "-", Ink.PLAIN
    ink = Ink.PROBLEM if abs(error) > _WRONG else Ink.NOTE if abs(error) > _SUSPECT else Ink.PLAIN
    return f"{error:+.1f}" if abs(error) < 1000 else brief(error, 2), ink


def divergences_phrase(count: float | None) -> Phrase:
    if count is None or math.isnan(count):
        return "-", Ink.PLAIN
    return f"{count:,.1f}".removesuffix(".0"), Ink.DIVERGENT if count else Ink.PLAIN


class ScoresPane(Pane):
    label = "Runs"
    help = (
        "Each run of this sitting; those with a coloured mark are in the plots. ESS is the least bulk ESS of any "
        "parameter, and its cost in seconds and in gradients includes warmup; a sampler without gradients is charged "
        "for its evaluations of the density. The error is that of the chosen parameter's mean against the exact one, "
        "in Monte Carlo standard errors: chance seldom gives more than 3, so more than 4 is bias. A fast run that is "
        "biased is no bargain."
    )
    follows = ("parameter", "kept", "label", "controls.runs", "controls.run_cursor")

    def wanted_height(self, scene: Scene, room: int) -> int:
        return min(max(len(scene.runs), 2), _MOST_LISTED) + 3

    def version(self, scene: Scene) -> Hashable:
        return scene.analysis.summary if scene.analysis else scene.trace.rows

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, runs, room = Canvas(width, height, scene.look), scene.runs, max(height - 1, 1)
        if not scene.kept and not scene.trace.rows:
            raise NothingToDraw("No draws yet.")
        first = max(0, min(len(runs) - room, len(runs) - 1 - scene.controls.run_cursor))
        listed = range(len(runs))[first : first + room]
        scores = [self._score(index, runs[index], scene.parameter) for index in listed]
        draw_table(canvas, [_names(scene, listed, width), *_figures(scores, scene.parameter)])
        if scene.kept:
            canvas.caption.append(("left, right: pick a run  u: plot it or not", Ink.LABEL))
        else:
            canvas.write(1, 2, "Change a setting, and this run is kept to compare with the next.", Ink.LABEL)
        return canvas

    def _score(self, index: int, run: KeptRun, parameter: str) -> Score:
        trace, version = run.trace, (id(run.trace.columns), run.trace.rows)
        summary = run.analysis.summary if run.analysis else self.memo.keep(index, version, partial(summarise, trace))
        return self.memo.keep((index, "score"), (summary, parameter), partial(score, trace, summary, parameter))


def _names(scene: Scene, listed: range, width: int) -> Column:
    runs, plotted, cells = scene.runs, compared(scene), []
    most = max(12, width - 50 if width < 100 else width - 66)
    for index, name in run_names(scene, listed, most - 5).items():
        cursor = "▸" if scene.kept and index == len(runs) - 1 - scene.controls.run_cursor else " "
        mark, ink = ("━", series_ink(index)) if index in plotted else (" ", Ink.LABEL)
        cells.append((f"{cursor}{mark} {index + 1} {name}", ink))
    return Column("   run", cells, left=True, most=most)


def _figures(scores: list[Score], parameter: str) -> list[Column]:
    def plain(written: Callable[[Score], str]) -> list[Phrase]:
        return [(written(one), Ink.PLAIN) for one in scores]

    rhats: list[Phrase] = [(rhat_text(s.rhat), Ink.PROBLEM if s.rhat > RHAT_LIMIT else Ink.PLAIN) for s in scores]
    unit = "grad" if any(one.ess_per_gradient > 0 for one in scores) else "eval"
    return [
        Column("draws", plain(lambda one: f"{one.draws:,}"), 6),
        Column("diverged", [divergences_phrase(one.divergences) for one in scores]),
        Column("R-hat", rhats, 3),
        Column("ESS", plain(lambda one: ess_text(one.ess)), 4),
        Column("ESS/s", plain(lambda one: brief(one.ess_per_second))),
        Column(f"ESS/{unit}", plain(lambda one: brief(one.ess_per_evaluation, 2))),
        Column(f"mean {parameter}", plain(lambda one: by_mcse(one.mean, one.mcse)), 2, most=18),
        Column("exact", plain(lambda one: brief(one.exact)), 5),
        Column("error/MCSE", [error_phrase(one.error) for one in scores]),
    ]
