"""The results of a sweep: what it means, a table, and a plot for each figure."""

import textwrap
from collections.abc import Callable, Hashable

import numpy as np

from mcmc_tui.diagnostics.rounding import by_mcse
from mcmc_tui.diagnostics.scan import Point, Scan
from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.sweeps import draw_sweep
from mcmc_tui.plots.tables import Column, draw_table
from mcmc_tui.plots.ticks import brief
from mcmc_tui.text import counted
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import NothingToDraw
from mcmc_tui.ui.panes.scores import divergences_phrase, error_phrase
from mcmc_tui.ui.scene import Scene

_MOST_LISTED = 10
_VERDICT_ROWS = 3


class SweepPane(Pane):
    follows = ("sweep", "parameter", "log_scale", "controls")
    longest_rest = 0.4  # its cost does not grow with the runs, and only the first picture is slow

    def version(self, scene: Scene) -> Hashable:
        return scene.sweep and (scene.sweep.done, scene.sweep.finished)

    def scan(self, scene: Scene) -> Scan:
        if scene.sweep is None:
            raise NothingToDraw(
                "A sweep repeats this run at several values of one setting, and plots what changes. "
                "Press S to start one: target_accept tells false alarms from bias."
            )
        return scene.sweep.scan(scene.parameter)


class VerdictPane(SweepPane):
    label = "Sweep"
    help = (
        "For each value, the median over its repeats, and under the table what the scan means. Divergences that vanish "
        "as target_accept rises were false alarms. Those that persist mean that part of the posterior is out of reach, "
        "and the estimates are biased. The error is that of the chosen parameter's mean, in MCSE."
    )

    def heading(self, scene: Scene) -> str:
        if not (sweep := scene.sweep):
            return self.label
        progress = counted(sweep.total, "run") if sweep.done == sweep.total else f"{sweep.done} of {sweep.total} runs"
        return f"Sweep of {sweep.name} · {progress}" + ", stopped" * (sweep.finished and sweep.done < sweep.total)

    def wanted_height(self, scene: Scene, room: int) -> int | None:
        return min(len(scene.sweep.values), _MOST_LISTED) + _VERDICT_ROWS + 4 if scene.sweep else None

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, scan = Canvas(width, height, scene.look), self.scan(scene)
        failures = dict.fromkeys(f"{point.label} failed: {error}" for point in scan.points for error in point.errors)
        remarks = [(scan.verdict, Ink.NOTE if scan.is_problem else Ink.PLAIN), *((f, Ink.PROBLEM) for f in failures)]
        lines = [(line, ink) for text, ink in remarks for line in textwrap.wrap(text, max(width - 2, 1))]
        points = scan.points[: max(height - 1 - min(len(lines), _VERDICT_ROWS), 1)]
        draw_table(canvas, _columns(scan, list(points)))
        top = len(points) + 1 + (len(points) + len(lines) + 1 < height)
        for row, (line, ink) in enumerate(lines, top):
            canvas.write(1, row, line, ink)
        if len(points) < len(scan.points) or top + len(lines) > height:
            canvas.caption.append(("z shows the rest", Ink.LABEL))
        return canvas


def _columns(scan: Scan, points: list[Point]) -> list[Column]:
    def medians(figure: str, written: Callable[[float], str] = brief) -> list[Phrase]:
        return [(written(point.median(figure)), Ink.PLAIN) for point in points]

    runs: list[Phrase] = [
        (f"{len(p.scores)}, {len(p.errors)} failed", Ink.PROBLEM) if p.errors else (str(len(p.scores)), Ink.PLAIN)
        for p in points
    ]
    means: list[Phrase] = [(by_mcse(point.median("mean"), point.median("mcse")), Ink.PLAIN) for point in points]
    return [
        Column(scan.name, [(point.label, Ink.STRONG) for point in points], left=True),
        Column("runs", runs, 0 if any(point.errors for point in points) else 4),
        Column("step", medians("step_size"), 1),
        Column("diverged", [divergences_phrase(point.median("divergences")) for point in points]),
        Column("ESS/s", medians("ess_per_second"), 3),
        Column(f"ESS/{_unit_of_cost(scan)[:4]}", medians("ess_per_evaluation", lambda ess: brief(ess, 2)), 2),
        Column(f"mean {scan.parameter or ''}", means, most=18),
        Column("exact", medians("exact"), 5),
        Column("error/MCSE", [error_phrase(point.median("error")) for point in points], 1),
    ]


def _unit_of_cost(scan: Scan) -> str:
    return "gradient" if all(s.ess_per_gradient > 0 for p in scan.points for s in p.scores) else "evaluation"


class FigurePane(SweepPane):
    figure: str  # an attribute of Score
    lacking: str  # why no run may have it

    def shown(self, scene: Scene) -> str:
        return self.figure

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, scan, figure = Canvas(width, height, scene.look), self.scan(scene), self.shown(scene)
        values = np.concatenate([point.figures(figure) for point in scan.points])
        if not np.isfinite(values).any():
            raise NothingToDraw(self.lacking if len(values) else "No run has finished yet.")
        draw_sweep(canvas, scan, figure, log=scene.log_scale and bool(np.nanmin(values) > 0))
        return canvas


class StepsPane(FigurePane):
    label = "Step size"
    help = "The step size that warmup settled on. A higher target_accept means shorter steps, and more of them."
    figure, lacking = "step_size", "This sampler has no step size."


class DivergencesPane(FigurePane):
    label = "Divergences"
    help = (
        "Divergences after warmup, in all chains of a run. If they fall to none as the steps shorten, they were false "
        "alarms. If they persist, no step is short enough for some region, and the model needs another form."
    )
    figure, lacking = "divergences", "Only Hamiltonian samplers can diverge."


class EfficiencyPane(FigurePane):
    label = "Efficiency"
    help = (
        "The least bulk ESS of any parameter, for each evaluation of the gradient or the density, or for each second. "
        "The first is the same on any machine; the second is what you wait for. Both count the cost of warmup."
    )
    figure, lacking = "ess_per_evaluation", "The runs are too short to have an ESS."

    def heading(self, scene: Scene) -> str:
        return f"{self.label} · ESS {'a second' if scene.controls.by_time else 'an evaluation'}"

    def shown(self, scene: Scene) -> str:
        return "ess_per_second" if scene.controls.by_time else self.figure


class BiasPane(FigurePane):
    label = "Bias"
    help = (
        "The chosen parameter's mean in each run, against the exact mean where that is known. Runs that are right "
        "scatter on both sides of it. Runs that keep to one side are biased. With no exact mean to go by, a mean that "
        "drifts as the setting changes is the sign."
    )
    figure, lacking = "mean", "The runs have no mean for this parameter."

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas = super().paint(scene, width, height)
        canvas.caption.insert(0, (f"mean {self.scan(scene).parameter}", Ink.PLAIN))
        return canvas
