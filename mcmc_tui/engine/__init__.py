"""The core is NumPy code, written once. This package runs it as it is, or has Numba compile it.

Only `compiler` imports Numba, so that declaring a kernel costs nothing at start-up.
"""

from mcmc_tui.engine.jitable import disjoint, inlined, jitable

__all__ = ["disjoint", "inlined", "jitable"]
