"""Files of draws in, Traces out; and Traces back to netCDF and CSV."""

from mcmc_tui.formats import export, netcdf
from mcmc_tui.formats.loader import read
from mcmc_tui.formats.objects import read_arrays, read_groups

__all__ = ["export", "netcdf", "read", "read_arrays", "read_groups"]
