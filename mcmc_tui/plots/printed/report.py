"""The report on one run: what it was, its parameters, and the findings."""

from collections.abc import Iterator

from mcmc_tui.diagnostics import Analysis, Finding
from mcmc_tui.diagnostics.compare import mean_statistic
from mcmc_tui.diagnostics.report import warmup_length
from mcmc_tui.diagnostics.rounding import percent
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.printed.page import Line, Page
from mcmc_tui.plots.printed.parameters import parameter_lines
from mcmc_tui.settings import shown
from mcmc_tui.text import counted, duration
from mcmc_tui.trace import Trace


def report_lines(trace: Trace, analysis: Analysis, page: Page) -> Iterator[Line]:
    yield from page.facts(_title(trace), Ink.STRONG)
    yield from page.facts(_sampler_facts(trace), Ink.LABEL)
    yield []
    yield from parameter_lines(trace, analysis.summary, page)
    for note in trace.info.notes:
        yield from page.prose(note, Ink.LABEL)
    for place, finding in enumerate(analysis.findings):
        yield []
        yield from _finding_lines(finding, page)
        if finding.remedy and all(finding.remedy != earlier.remedy for earlier in analysis.findings[:place]):
            options = " ".join(_option(name, shown(value)) for name, value in finding.remedy.changes.items())
            yield [("  Try: ", Ink.LABEL), (options, Ink.STRONG)]
    if not analysis.has_problem:
        yield []
        if analysis.summary.defined.size:
            yield from page.prose("No problems found.", Ink.GOOD, "✓ ")
        else:
            yield from page.prose("No parameter varies, so there is no mixing to judge.", Ink.NOTE, "• ")


def _title(trace: Trace) -> tuple[str | None, ...]:
    info = trace.info
    chains = counted(len(trace.chains), "walker" if info.dependent_chains else "chain")
    warmup = warmup_length(trace)
    return (
        info.title,
        info.software if info.software != "mcmc-tui" else None,
        info.sampler,
        f"{chains} of {counted(trace.draws, 'draw')}" + (f" after {warmup:,} warmup" if warmup else ""),
        f"thin {info.thin}" if info.thin > 1 else None,
        None if info.seed is None else f"seed {info.seed}",
    )


def _sampler_facts(trace: Trace) -> tuple[str | None, ...]:
    divergences, gradients = trace.total("diverging"), trace.total("n_steps", warmup=True)
    acceptance, step = mean_statistic(trace, "acceptance_rate"), mean_statistic(trace, "step_size")
    seconds = trace.info.sampling_seconds
    return (
        None if divergences is None else counted(divergences, "divergence"),
        f"acceptance {percent(acceptance)}" if acceptance > 0 else None,
        f"step {step:.3g}" if step > 0 else None,
        counted(gradients, "gradient") if gradients else None,
        duration(seconds) if seconds else None,
    )


def _finding_lines(finding: Finding, page: Page) -> Iterator[Line]:
    mark, ink = ("✗ ", Ink.PROBLEM) if finding.is_problem else ("• ", Ink.NOTE)
    yield from page.prose(finding.headline, ink, mark)
    yield from page.prose(f"{finding.evidence} {finding.advice}", mark="  ")


def _option(name: str, value: str) -> str:
    return f"--{name} {value}" if name in ("sampler", "chains", "warmup", "draws", "thin") else f"--set {name}={value}"
