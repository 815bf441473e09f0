"""The report that the commands print: the run in a line, a table of its parameters, and the findings."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from rich.cells import cell_len, set_cell_size

from mcmc_tui.diagnostics import Analysis, Finding, Summary, blocks
from mcmc_tui.diagnostics.compare import mean_statistic
from mcmc_tui.diagnostics.report import warmup_length
from mcmc_tui.diagnostics.rounding import by_mcse, ess_text, percent, rhat_text
from mcmc_tui.diagnostics.summary import RHAT_LIMIT
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Phrase
from mcmc_tui.plots.look import SIXTEEN_DARK, Ink, Look
from mcmc_tui.plots.tables import Column, sparkline
from mcmc_tui.settings import shown
from mcmc_tui.text import counted, duration
from mcmc_tui.trace import Trace

Line = list[Phrase]

# Printed text lies on a background that we cannot know, so it keeps to colours that read on any.
PALETTE = replace(SIXTEEN_DARK, label="dim", axis="dim", draws="cyan", exact="bold", verdicts="green, yellow, bold red")

_MOST_ROWS, _WORST_ROWS = 50, 20
_BARS = 12
_HISTOGRAM_DRAWS = 8000
_WIDEST_PROSE = 100
_GAP = "  "


@dataclass(frozen=True)
class Page:
    """A screen gets what fits. A file or a pipe gets every row and column, whole."""

    width: int
    look: Look
    is_screen: bool = False

    def prose(self, text: str, ink: int = Ink.PLAIN, mark: str = "") -> list[Line]:
        """`text` wrapped, and hung from `mark`."""
        room = max(20, min(self.width, _WIDEST_PROSE))
        indents = {"initial_indent": self.look.text(mark), "subsequent_indent": " " * len(mark)}
        return [[(line, ink)] for line in textwrap.wrap(self.look.text(text), room, break_on_hyphens=False, **indents)]  # type: ignore[arg-type]

    def table(self, columns: Sequence[Column]) -> list[Line]:
        """Headings, then a line a row."""
        sized = [
            (column, replace(column, most=column.most if self.is_screen else 1000).width(self.look))
            for column in columns
        ]
        while self.is_screen and _extent(sized) > self.width and any(column.spare for column, _ in sized):
            sized.remove(max(sized, key=lambda entry: entry[0].spare))
        cells = [
            [
                (self._padded(text, width, column.left), ink)
                for text, ink in [(column.heading, Ink.LABEL), *column.cells]
            ]
            for column, width in sized
        ]
        return [list(row) for row in zip(*cells, strict=True)]

    def _padded(self, text: str, width: int, left: bool) -> str:
        text = self.look.text(text)
        spare = width - cell_len(text)
        if spare < 0:  # names differ most at their ends
            text = set_cell_size(text, width - width // 2 - 1) + self.look.text("…") + text[-(width // 2) :]
            return set_cell_size(text, width) + _GAP
        return (text + " " * spare if left else " " * spare + text) + _GAP


def _extent(sized: Sequence[tuple[Column, int]]) -> int:
    return sum(width + len(_GAP) for _, width in sized) - len(_GAP)


def report_lines(trace: Trace, analysis: Analysis, page: Page) -> Iterator[Line]:
    yield from page.prose(_title(trace), Ink.STRONG)
    yield from page.prose(_sampler_facts(trace), Ink.LABEL)
    yield []
    yield from _parameter_lines(trace, analysis.summary, page)
    for note in trace.info.notes:
        yield from page.prose(note, Ink.LABEL)
    for finding in analysis.findings:
        yield []
        yield from _finding_lines(finding, page)
    if not analysis.has_problem:
        yield []
        yield from page.prose("No problems found.", Ink.GOOD, "✓ ")


def _title(trace: Trace) -> str:
    info = trace.info
    chains = counted(len(trace.chains), "walker" if info.dependent_chains else "chain")
    warmup = warmup_length(trace)
    return dotted(
        info.title,
        info.software if info.software != "mcmc-tui" else None,
        info.sampler,
        f"{chains} of {counted(trace.draws, 'draw')}" + (f" after {warmup:,} warmup" if warmup else ""),
        f"thin {info.thin}" if info.thin > 1 else None,
        None if info.seed is None else f"seed {info.seed}",
    )


def _sampler_facts(trace: Trace) -> str:
    divergences, gradients = trace.total("diverging"), trace.total("n_steps", warmup=True)
    acceptance, step = mean_statistic(trace, "acceptance_rate"), mean_statistic(trace, "step_size")
    seconds = trace.info.sampling_seconds
    return dotted(
        None if divergences is None else counted(divergences, "divergence"),
        f"acceptance {percent(acceptance)}" if acceptance > 0 else None,
        f"step {step:.3g}" if step > 0 else None,
        counted(gradients, "gradient") if gradients else None,
        duration(seconds) if seconds else None,
    )


def dotted(*facts: str | None) -> str:
    return " · ".join(filter(None, facts))


def _parameter_lines(trace: Trace, summary: Summary, page: Page) -> Iterator[Line]:
    count = len(summary.names)
    is_cut = page.is_screen and count > _MOST_ROWS
    rows = summary.worst_first()[:_WORST_ROWS].tolist() if is_cut else list(range(count))
    yield from page.table(_columns(trace, summary, rows, page))
    if is_cut:
        yield from page.prose(
            f"These are the {len(rows)} of {count:,} parameters that mixed worst. A pipe or --json gets them all.",
            Ink.LABEL,
        )


def _columns(trace: Trace, summary: Summary, rows: list[int], page: Page) -> list[Column]:
    errors = summary.mcse_mean[rows].tolist()

    def estimates(heading: str, values: Floats, spare: int = 0) -> Column:
        return Column(heading, on_the_point(map(by_mcse, values[rows].tolist(), errors)), spare)

    def sizes(heading: str, values: Floats, spare: int = 0) -> Column:
        return Column(
            heading, [_marked(ess_text(ess), ess < summary.ess_wanted) for ess in values[rows].tolist()], spare
        )

    if summary.dependent_chains:
        mixing = Column(
            "autocorr", [(f"{time:.1f}".replace("nan", "-"), 0) for time in summary.autocorrelation_time[rows]]
        )
    else:
        mixing = Column("R-hat", [_marked(rhat_text(rhat), rhat > RHAT_LIMIT) for rhat in summary.rhat[rows].tolist()])
    return [
        Column("", [(summary.names[row], Ink.STRONG) for row in rows], left=True, most=max(12, page.width // 3)),
        estimates("mean", summary.mean),
        Column("MCSE", on_the_point(by_mcse(error, error / 2.5) for error in errors), spare=4),
        estimates("sd", summary.sd),
        estimates("2.5%", summary.quantiles[0.025], 1),
        estimates("50%", summary.quantiles[0.5], 6),
        estimates("97.5%", summary.quantiles[0.975], 2),
        sizes("ESS", summary.ess_bulk),
        sizes("tail", summary.ess_tail, 5),
        mixing,
        Column("", _shapes(trace, summary, rows, page.look), spare=3, left=True),
    ]


def _marked(text: str, is_bad: bool) -> Phrase:
    return text, Ink.PROBLEM if is_bad else Ink.PLAIN


def on_the_point(numbers: Iterable[str]) -> list[Phrase]:
    """Padded so that, aligned to the right, their decimal points line up."""
    texts = list(numbers)
    decimals = [len(text) - text.find(".") if "." in text and "e" not in text else 0 for text in texts]
    most = max(decimals, default=0)
    return [
        (text + " " * (most - own) * ("e" not in text), Ink.PLAIN) for text, own in zip(texts, decimals, strict=True)
    ]


def _shapes(trace: Trace, summary: Summary, rows: list[int], look: Look) -> list[Phrase]:
    """A small histogram of each parameter, or the reason that it has no diagnostics."""
    stride = max(1, summary.size // _HISTOGRAM_DRAWS)
    chains = [chain[::stride] for chain in blocks.kept_draws(trace, summary.chains, summary.draws)]
    drawn = np.array([row for row in rows if not summary.undefined[row]], dtype=np.intp)
    bars: dict[int, str] = {}
    for block in blocks.column_blocks(len(drawn), summary.size // stride):
        at = drawn[block]
        heights = _histograms(blocks.gather(chains, at).reshape(len(at), -1), summary, at)
        bars.update(zip(at.tolist(), (sparkline(row, look) for row in heights), strict=True))
    return [(bars[row], Ink.DRAWS) if row in bars else (summary.undefined[row], Ink.LABEL) for row in rows]


def _histograms(draws: Floats, summary: Summary, at: np.ndarray) -> Floats:
    """Row x bar, as shares of the tallest, and NaN for an empty bar. Far outliers are left out."""
    low, high = summary.quantiles[0.025][at], summary.quantiles[0.975][at]
    with np.errstate(all="ignore"):
        reach = np.where(high > low, (high - low) / 4, math.inf)
        low, high = np.maximum(summary.minimum[at], low - reach), np.minimum(summary.maximum[at], high + reach)
        # Few whole values get a bar each.
        is_few = (high - low < _BARS) & (draws == draws.round()).all(axis=1)
        low, width = np.where(is_few, np.ceil(low), low), np.where(is_few, 1.0, (high - low) / (_BARS - 1e-6))
        slots = np.nan_to_num(np.floor((draws - low[:, None]) / width[:, None])).clip(-1, _BARS).astype(np.intp) + 1
        slots += (_BARS + 2) * np.arange(len(at))[:, None]
        counts = np.bincount(slots.ravel(), minlength=len(at) * (_BARS + 2)).reshape(len(at), -1)[:, 1:-1]
        return np.where(counts > 0, counts / counts.max(axis=1, keepdims=True), np.nan)


def _finding_lines(finding: Finding, page: Page) -> Iterator[Line]:
    mark, ink = ("✗ ", Ink.PROBLEM) if finding.is_problem else ("• ", Ink.NOTE)
    yield from page.prose(finding.headline, ink, mark)
    yield from page.prose(f"{finding.evidence} {finding.advice}", mark="  ")
    if finding.remedy:
        options = " ".join(_option(name, shown(value)) for name, value in finding.remedy.changes.items())
        yield [("  Try: ", Ink.LABEL), (options, Ink.STRONG)]


def _option(name: str, value: str) -> str:
    return f"--{name} {value}" if name in ("sampler", "chains", "warmup", "draws", "thin") else f"--set {name}={value}"
