"""The table of parameters, rounded by MCSE, with a small histogram of each."""

import math
from collections.abc import Iterator

import numpy as np

from mcmc_tui.diagnostics import Summary, blocks
from mcmc_tui.diagnostics.rounding import by_mcse, ess_text, rhat_text
from mcmc_tui.diagnostics.summary import RHAT_LIMIT
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Phrase
from mcmc_tui.plots.look import Ink, Look
from mcmc_tui.plots.printed.page import Line, Page, on_the_point
from mcmc_tui.plots.tables import Column, sparkline
from mcmc_tui.trace import Trace

_MOST_ROWS, _WORST_ROWS = 50, 20
_BARS = 12
_HISTOGRAM_DRAWS = 8000


def parameter_lines(trace: Trace, summary: Summary, page: Page) -> Iterator[Line]:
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
        return Column(heading, on_the_point(map(by_mcse, values[rows].tolist(), errors, strict=True)), spare)

    def sizes(heading: str, values: Floats, spare: int = 0) -> Column:
        return Column(
            heading, [_marked(ess_text(ess), ess < summary.ess_wanted) for ess in values[rows].tolist()], spare
        )

    if summary.dependent_chains:
        mixing = Column(
            "autocorr", [(f"{time:.1f}".replace("nan", "-"), 0) for time in summary.autocorrelation_time[rows]]
        )
    else:
        rhats = summary.rhat[rows].tolist()
        texts = zip(on_the_point(map(rhat_text, rhats)), rhats, strict=True)
        mixing = Column("R-hat", [_marked(text, rhat > RHAT_LIMIT) for (text, _), rhat in texts])
    return [
        Column("", [(summary.names[row], Ink.STRONG) for row in rows], left=True, most=max(12, page.width // 3)),
        estimates("mean", summary.mean),
        Column("MCSE", on_the_point(by_mcse(error, error / 5) for error in errors), spare=4),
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
