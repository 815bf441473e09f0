"""The Python interface. It goes through the same code as the command line."""

from mcmc_tui.api.fit import Fit, load
from mcmc_tui.api.opening import opening_of
from mcmc_tui.api.sampling import sample

__all__ = ["Fit", "load", "opening_of", "sample"]
