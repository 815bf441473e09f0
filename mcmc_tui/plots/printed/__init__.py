"""What the commands print, as lines of text and ink."""

from mcmc_tui.plots.printed.page import PALETTE, Line, Page
from mcmc_tui.plots.printed.report import report_lines

__all__ = ["PALETTE", "Line", "Page", "report_lines"]
