"""The summary table. Only the rows in sight are ever formatted, so its cost does not grow with the parameters."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np
from textual import events

from mcmc_tui.diagnostics import Summary
from mcmc_tui.diagnostics.rounding import by_mcse, ess_text, rhat_text
from mcmc_tui.diagnostics.summary import PROBABILITIES, RHAT_LIMIT
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.axes import UNIT, draw_level_axis
from mcmc_tui.plots.canvas import Canvas, Ints, Phrase
from mcmc_tui.plots.intervals import LEGEND, draw_intervals
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scale import finite, robust
from mcmc_tui.plots.tables import Column, draw_table
from mcmc_tui.ui.panes.messages import Chosen
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.reading import NothingToDraw
from mcmc_tui.ui.scene import Scene, matching

# Each order's name, and the figure that it sorts by, lowest first.
ORDERS: list[tuple[str, Callable[[Summary], Floats | Ints]]] = [
    ("worst first", lambda summary: np.argsort(summary.worst_first())),
    ("in the model's order", lambda summary: np.arange(len(summary.names))),
    ("by mean", lambda summary: summary.mean),
    ("by sd", lambda summary: -summary.sd),
    ("by bulk ESS", lambda summary: summary.ess_bulk),
    ("by tail ESS", lambda summary: summary.ess_tail),
    ("by R-hat", lambda summary: -summary.rhat),
]
_LEAST_INTERVALS = 16  # columns
_WHEEL_ROWS = 3


def summary_of(scene: Scene) -> Summary:
    if not any(chain.draws for chain in scene.trace.chains):
        raise NothingToDraw("Estimates start when warmup ends." if scene.trace.rows else "No draws yet.")
    if scene.analysis is None or not scene.analysis.summary.size:
        raise NothingToDraw("Working out the summary…")
    return scene.analysis.summary


class SummaryPane(Pane):
    """For what the app has already worked out."""

    def is_quick(self, scene: Scene) -> bool:
        return True

    def version(self, scene: Scene) -> Hashable:
        return scene.analysis and scene.analysis.summary, bool(scene.trace.rows), bool(scene.trace.draws)


class TablePane(SummaryPane):
    label = "Summary"
    help = (
        "A row for each parameter, from all chains after warmup. Estimates have only the digits that their Monte Carlo "
        "standard error (MCSE) supports. Bulk ESS is how many independent draws the mean and median are worth, and "
        "tail ESS the same for the ends of intervals: each should be at least 100 a chain. R-hat compares the chains, "
        "and should be at most 1.01. On the right, the thin line is the central 95% interval, the thick one the 80% "
        "interval, and the dot the median."
    )
    follows = ("parameter", "log_scale", "hidden", "search", "controls")

    def __init__(self) -> None:
        super().__init__()
        self._listed = np.zeros(0, np.intp)  # the parameters that match the search, in order
        self._first = 0
        self._pitch = 1

    def heading(self, scene: Scene) -> str:
        order = ORDERS[scene.controls.order][0] + ", reversed" * scene.controls.reverse
        return " · ".join([self.label, order, *[f"matching {scene.search}"] * bool(scene.search)])

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        self._listed = np.zeros(0, np.intp)
        canvas, summary, controls = Canvas(width, height, scene.look), summary_of(scene), scene.controls
        found = self.memo.keep("found", scene.search, lambda: np.array(matching(summary.names, scene.search), np.intp))
        if not len(found):
            raise NothingToDraw(f"No parameter matches {scene.search}.")
        asked = summary, scene.search, controls.order, controls.reverse
        self._listed = self.memo.keep("listed", asked, lambda: _ordered(summary, found, scene))
        rows = self._scrolled(scene, max(height - 1, 1))
        spared = min(max(width // 4, _LEAST_INTERVALS), width // 3)
        end = draw_table(canvas, _columns(scene, summary, rows), room=width - spared, pitch=self._pitch)
        if width - end > 4 and height > 1:
            self._draw_intervals(scene, Area(canvas, end, 1, width - end - 1, height - 1, UNIT, UNIT), rows)
        if len(rows) < len(self._listed):
            place = f"{self._first + 1:,} to {self._first + len(rows):,} of {len(self._listed):,}"
            canvas.caption.insert(0, (place, Ink.LABEL))
        canvas.caption += [("hidden chains count too", Ink.LABEL)] * bool(scene.hidden)
        return canvas

    def move(self, rows: int) -> None:
        """Choose the parameter so many rows further down than the chosen one or, if that is out of sight, the top."""
        if len(self._listed):
            at = self._place(self.scene)
            if at is None or not self._first <= at < self._first + self.canvas.height - 1:
                at = self._first - (rows > 0)
            self._choose(at + rows)

    def on_click(self, click: events.Click) -> None:
        if (at := click.get_content_offset(self)) and at.y and len(self._listed):
            self._choose(self._first + (at.y - 1) // self._pitch)

    def on_mouse_scroll_down(self) -> None:
        self.move(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.move(-_WHEEL_ROWS)

    def _choose(self, place: int) -> None:
        name = self.scene.trace.names[self._listed[min(max(place, 0), len(self._listed) - 1)]]
        self.post_message(Chosen(name))
        # Shown at once, so that a key which comes before the app's answer starts from here.
        self.show(replace(self.scene, parameter=name))

    def _place(self, scene: Scene) -> int | None:
        places = np.flatnonzero(self._listed == scene.trace.columns.get(scene.parameter, -1))
        return int(places[0]) if len(places) else None

    def _scrolled(self, scene: Scene, room: int) -> Ints:
        """The rows in sight. They follow the chosen parameter, but a new order or search starts at the top."""
        self._pitch = 2 if 2 * len(self._listed) <= room else 1
        listing = scene.controls.order, scene.controls.reverse, scene.search
        seen: list[str] = self.memo.keep("chosen", listing, list)
        if not seen:
            self._first = 0
        elif seen != [scene.parameter] and (at := self._place(scene)) is not None:
            self._first = min(max(self._first, at - room + 1), at)
        seen[:] = [scene.parameter]
        self._first = max(min(self._first, len(self._listed) - room), 0)
        return self._listed[self._first : self._first + room]

    def _draw_intervals(self, scene: Scene, area: Area, rows: Ints) -> None:
        summary = summary_of(scene)
        quantiles = np.array([summary.quantiles[probability][rows] for probability in PROBABILITIES])
        chosen = quantiles[:, rows == scene.trace.columns.get(scene.parameter, -1)].ravel()
        log = scene.log_scale and bool(len(chosen) and chosen[0] > 0)
        sample = finite(quantiles[:, quantiles[0] > 0] if log else quantiles)
        x = self.memo.steady("x", None, lambda earlier: robust(sample, log=log, needed=chosen, earlier=earlier))
        area = replace(area, x=x)
        draw_level_axis(area.strip(-1, 0), inline=True, corner=False)
        draw_intervals(area, np.arange(1, len(rows) + 1) * self._pitch - 1, quantiles)
        area.canvas.caption += LEGEND + [("log scale", Ink.LABEL)] * log


def _ordered(summary: Summary, found: Ints, scene: Scene) -> Ints:
    figures = ORDERS[scene.controls.order][1](summary)[found]
    return found[np.argsort(-figures if scene.controls.reverse else figures, kind="stable")]


def _columns(scene: Scene, summary: Summary, rows: Ints) -> list[Column]:
    def estimates(values: Floats, errors: Floats = summary.mcse_mean) -> list[Phrase]:
        return [(by_mcse(values[row], errors[row]), Ink.PLAIN) for row in rows]

    def sizes(ess: Floats) -> list[Phrase]:
        return [(ess_text(ess[row]), Ink.PROBLEM if ess[row] < summary.ess_wanted else Ink.PLAIN) for row in rows]

    names = [summary.names[row] for row in rows]
    marked: list[Phrase] = [(f"▸{n}", Ink.CURSOR) if n == scene.parameter else (f" {n}", Ink.PLAIN) for n in names]
    rhats: list[Phrase] = [
        (summary.undefined[row], Ink.NOTE)
        if summary.undefined[row]
        else (rhat_text(summary.rhat[row]), Ink.PROBLEM if summary.rhat[row] > RHAT_LIMIT else Ink.PLAIN)
        for row in rows
    ]
    return [
        Column(" parameter", marked, left=True, most=24),
        Column("mean", estimates(summary.mean), least=6),
        Column("MCSE", estimates(summary.mcse_mean), 3, least=5),
        Column("sd", estimates(summary.sd, summary.mcse_sd), 1, least=5),
        Column("2.5%", estimates(summary.quantiles[0.025], 2 * summary.mcse_mean), 4, least=6),
        Column("50%", estimates(summary.quantiles[0.5]), 5, least=6),
        Column("97.5%", estimates(summary.quantiles[0.975], 2 * summary.mcse_mean), 4, least=6),
        Column("ESS bulk", sizes(summary.ess_bulk)),
        Column("tail", sizes(summary.ess_tail), 2, least=5),
        Column("R-hat", rhats),
    ]
