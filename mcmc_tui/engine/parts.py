"""A Numba pipeline for functions that are only ever linked into a kernel.

Numba optimises every function and makes machine code for it, and then does both again for each caller up
the chain. Leaving all of that to the kernel halves the wait for the first compile.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from mcmc_tui.engine.jitable import with_disjoint_arrays


class _Part(JITCodeLibrary):
    """Code that can be linked, and never run by itself."""

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
        self._codegen: Any = SimpleNamespace(set_env=lambda name, environment: None)


class PartCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _Part(self.state.targetctx.codegen(), func.__qualname__)
        self.state.flags.noalias = func in with_disjoint_arrays
        return super().compile_extra(func)
