"""Turn a user's NumPy functions into machine code, or say why that cannot be done. Importing this loads Numba."""

from mcmc_tui.targets.user.compiling.entries import compile_entries
from mcmc_tui.targets.user.compiling.refusal import NotCompiled

__all__ = ["NotCompiled", "compile_entries"]
