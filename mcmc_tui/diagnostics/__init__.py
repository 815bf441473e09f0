"""Trace -> estimates, their errors, and findings on whether to trust them."""

from mcmc_tui.diagnostics.analysis import Analysis, analyse, diagnose
from mcmc_tui.diagnostics.finding import Finding, Remedy, Severity
from mcmc_tui.diagnostics.summary import Summary, summarise

__all__ = ["Analysis", "Finding", "Remedy", "Severity", "Summary", "analyse", "diagnose", "summarise"]
