"""A check looks at a Case and gives a Finding, or None."""

from collections.abc import Callable

from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.checks import completeness
from mcmc_tui.diagnostics.finding import Finding

CHECKS: tuple[Callable[[Case], Finding | None], ...] = (completeness.too_few_draws, completeness.incomplete)
READING_ORDER = ("too-few-draws", "incomplete")
