"""The one engine behind the status line, the findings panel, `run`, `--json` and `--check`."""

from typing import NamedTuple

import numpy as np

from mcmc_tui.blas import one_thread
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.checks import CHECKS
from mcmc_tui.diagnostics.finding import Finding
from mcmc_tui.diagnostics.summary import Summary, summarise
from mcmc_tui.trace import Trace


class Analysis(NamedTuple):
    summary: Summary
    findings: list[Finding]

    @property
    def has_problem(self) -> bool:
        return any(finding.is_problem for finding in self.findings)


def analyse(trace: Trace, *, growing: bool | None = None) -> Analysis:
    trace = trace.snapshot()
    summary = summarise(trace)
    return Analysis(summary, diagnose(trace, summary, growing=growing))


@one_thread()
def diagnose(trace: Trace, summary: Summary | None = None, *, growing: bool | None = None) -> list[Finding]:
    """Problems and then notes, causes before their symptoms.

    A `growing` run is excused what more draws will mend. By default, any run that is not complete is.
    """
    trace = trace.snapshot()
    case = Case(trace, summary or summarise(trace), not trace.info.complete if growing is None else growing)
    with np.errstate(all="ignore"):  # what is undefined is NaN, which passes no test
        for check in CHECKS:
            if finding := check(case):
                case.findings.append(finding)
    return sorted(case.findings, key=lambda finding: not finding.is_problem)
