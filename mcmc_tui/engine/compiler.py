"""Numba's side of the engine: compiled kernels, and C entries to models."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from numba import carray, types
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from mcmc_tui.engine import lowering, pointer  # noqa: F401 (importing `lowering` registers it)
from mcmc_tui.engine.cache import cache_folder
from mcmc_tui.engine.jitable import unregistered
from mcmc_tui.engine.parts import PartCompiler
from mcmc_tui.engine.pointer import RAISED, SUCCEEDED, ModelFunction

# The other fast-math flags would remove the NaN checks that detect divergences.
_MATH = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
# The core never allocates, and counting references to its arrays would cost more than its arithmetic.
_CORE = {**_MATH, "_nrt": False, "pipeline_class": PartCompiler, "no_cfunc_wrapper": True}

_FLOATS = types.CPointer(types.float64)
_ENTRY = types.int64(_FLOATS, types.intp, _FLOATS, types.intp, _FLOATS, types.intp, _FLOATS)


def compile_kernel(kernel: Callable[..., int], example: tuple[Any, ...]) -> Callable[..., int]:
    """`kernel` for arguments of exactly the example's types. It skips Numba's dispatch, which is slow on tuples."""
    signature = tuple(numba.typeof(argument) for argument in example)
    with _caching() as cache:
        dispatcher = numba.njit(kernel, cache=cache, nogil=True, no_cfunc_wrapper=True, **_MATH)
        entry = dispatcher.compile(signature)

    def run(*arguments: Any, _keep_alive: Any = dispatcher) -> int:
        return int(entry(*arguments))

    return run


def link(function: ModelFunction, linkage: str) -> Any:
    """A C entry to a model's function, valid as long as the returned object lives."""
    if linkage == "python":
        return pointer.callback(function)

    def enter(position: Any, size: int, out: Any, out_size: int, data: Any, data_size: int, result: Any) -> int:
        try:
            result[0] = function(carray(position, size), carray(out, out_size), carray(data, data_size))
        except Exception:
            return RAISED
        return SUCCEEDED

    # A cache file of its own: two processes that add to one index at once can swap its entries.
    enter.__qualname__ = f"{function.__module__}.{function.__name__}".replace(".", "_")
    with _caching() as cache:
        return numba.cfunc(_ENTRY, cache=cache and linkage != "numba", error_model="numpy")(enter)


def address(entry: Any) -> int:
    return int(ctypes.cast(getattr(entry, "ctypes", entry), ctypes.c_void_p).value or 0)


@contextmanager
def _caching() -> Iterator[bool]:
    """Point Numba at our cache folder for a moment, leaving other users of Numba alone."""
    with global_compiler_lock:
        while unregistered:
            function, inline = unregistered.pop()
            register_jitable(forceinline=inline, **_CORE)(function)
        folder = cache_folder()
        config: Any = numba.config
        former, config.CACHE_DIR = config.CACHE_DIR, str(folder or "")
        try:
            yield folder is not None
        finally:
            config.CACHE_DIR = former
