"""The report on a sweep: a row for each value, small plots, the runs that failed, and the verdict."""

import math
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from mcmc_tui.diagnostics.rounding import UNDEFINED, by_mcse, ess_text
from mcmc_tui.diagnostics.scan import Point, Scan
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.printed.page import Line, Page, on_the_point
from mcmc_tui.plots.sweeps import draw_sweep
from mcmc_tui.plots.tables import Column
from mcmc_tui.plots.ticks import brief
from mcmc_tui.runs.sweep import Sweep
from mcmc_tui.text import counted, duration

_PLOT_HEIGHT, _WIDEST_PLOT = 9, 50


def sweep_lines(sweep: Sweep, scan: Scan, page: Page) -> Iterator[Line]:
    yield from page.facts(_title(sweep), Ink.STRONG)
    yield from page.facts(_extent(sweep), Ink.LABEL)
    yield []
    yield from page.table(_columns(scan))
    yield from _plots(scan, page)
    for point in scan.points:
        for error, count in Counter(point.errors).items():
            yield []
            yield from page.prose(f"{counted(count, 'run')} failed at {scan.name} = {point.label}.", Ink.PROBLEM, "✗ ")
            for line in error.splitlines():
                yield from page.prose(line, mark="  ")
    if scan.verdict:
        yield []
        yield from page.prose(scan.verdict, *((Ink.PROBLEM, "✗ ") if scan.is_problem else (Ink.STRONG, "• ")))


def _title(sweep: Sweep) -> list[str]:
    spec = sweep.spec
    facts = {"sampler": spec.sampler, "chains": counted(spec.chains, "chain"), "draws": counted(spec.draws, "draw")}
    return [spec.target.name, *(fact for name, fact in facts.items() if name != sweep.name)]


def _extent(sweep: Sweep) -> list[str]:
    first = sweep.spec.seed
    seeds = f"medians over seeds {first} to {first + sweep.repeats - 1}" if sweep.repeats > 1 else f"seed {first}"
    runs = (
        counted(sweep.total, "run")
        if sweep.done == sweep.total
        else f"stopped after {sweep.done} of {sweep.total} runs"
    )
    return [seeds, runs, duration(sweep.seconds)]


def _columns(scan: Scan) -> list[Column]:
    def column(heading: str, figure: str, text: Callable[[Point], str] | None = None, spare: int = 0) -> list[Column]:
        cells = [
            UNDEFINED if math.isnan(point.median(figure)) else text(point) if text else brief(point.median(figure), 2)
            for point in scan.points
        ]
        return [Column(heading, on_the_point(cells), spare)] if _has(scan, figure) else []

    return [
        Column(scan.name, [(point.label, Ink.STRONG) for point in scan.points], left=True),
        *column("step", "step_size", spare=1),
        *column("divergences", "divergences", _divergences),
        *column("ESS", "ess", lambda point: ess_text(point.median("ess")), spare=4),
        *column("ESS/s", "ess_per_second", spare=2),
        *column("ESS/eval", "ess_per_evaluation", spare=3),
        *column(f"mean {scan.parameter}", "mean", lambda point: by_mcse(point.median("mean"), point.median("mcse"))),
        *column("off/MCSE", "error", lambda point: f"{point.median('error'):+.1f}"),
    ]


def _divergences(point: Point) -> str:
    counts = point.figures("divergences")
    spread = f" ({counts.min():,.0f}-{counts.max():,.0f})" if np.ptp(counts) else ""
    return f"{point.median('divergences'):,.0f}{spread}"


def _has(scan: Scan, figure: str) -> bool:
    return not all(math.isnan(point.median(figure)) for point in scan.points)


def _plots(scan: Scan, page: Page) -> Iterator[Line]:
    """Two abreast."""
    titles = {
        "step_size": "Step size",
        "divergences": "Divergences",
        "ess_per_evaluation": "ESS an evaluation",
        "mean": f"Mean of {scan.parameter}",
    }
    figures = [figure for figure in titles if _has(scan, figure) and len(scan.points) > 1]
    width = min(page.width // 2, _WIDEST_PLOT)
    for start in range(0, len(figures), 2):
        sheet = Canvas(2 * width, 1 + _PLOT_HEIGHT, page.look)
        for place, figure in enumerate(figures[start : start + 2]):
            plot = Canvas(width - 2, _PLOT_HEIGHT, page.look)
            draw_sweep(plot, scan, figure)
            sheet.write(place * width, 0, titles[figure], Ink.STRONG, room=width - 2)
            sheet.paste(plot, place * width, 1)
        yield []
        yield from (list(sheet.runs(row)) for row in range(sheet.height))
    if figures:
        yield from page.prose("● median  ○ each run" + "  dashes: the exact mean" * _has(scan, "exact"), Ink.LABEL)
