"""Numba's side of the engine: compiled kernels, and C entries to models."""

import ctypes
import pickle
import shutil
from collections.abc import Callable
from typing import Any

import numba
from llvmlite.binding import get_host_cpu_name
from numba import carray, types
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from mcmc_tui.engine import lowering, pointer  # noqa: F401 (importing `lowering` registers it)
from mcmc_tui.engine.cache import cache_folder
from mcmc_tui.engine.jitable import unregistered
from mcmc_tui.engine.parts import PartCompiler
from mcmc_tui.engine.pointer import RAISED, SUCCEEDED, ModelFunction

# The other fast-math flags would remove the NaN checks that detect divergences.
_MATH: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
_NO_C_ENTRY: dict[str, Any] = {"no_cfunc_wrapper": True}
# The core never allocates, and counting references to its arrays would cost more than its arithmetic.
_CORE = {**_MATH, "_nrt": False, "pipeline_class": PartCompiler, **_NO_C_ENTRY}

_FLOATS = types.CPointer(types.float64)
_ENTRY = types.int64(_FLOATS, types.intp, _FLOATS, types.intp, _FLOATS, types.intp, _FLOATS)


def compile_kernel(kernel: Callable[..., int], example: tuple[Any, ...]) -> Callable[..., int]:
    """`kernel` for arguments of exactly the example's types. It skips Numba's dispatch, which is slow on tuples."""
    signature = tuple(numba.typeof(argument) for argument in example)
    dispatcher = _compiled(lambda cache: numba.njit(signature, cache=cache, nogil=True, **_MATH, **_NO_C_ENTRY)(kernel))
    entry = dispatcher.get_overload(signature)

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
    return _compiled(lambda cache: numba.cfunc(_ENTRY, cache=cache and linkage != "numba", error_model="numpy")(enter))


def address(entry: Any) -> int:
    return int(ctypes.cast(getattr(entry, "ctypes", entry), ctypes.c_void_p).value or 0)


def _compiled(build: Callable[[bool], Any]) -> Any:
    """Call `build(cache)` with Numba pointed at our cache folder, leaving other users of Numba alone."""
    config: Any = numba.config
    with global_compiler_lock:
        while unregistered:
            function, inline = unregistered.pop()
            register_jitable(forceinline=inline, **_CORE)(function)
        if (folder := cache_folder()) is None:
            return build(False)
        # The nodes of a cluster may share a home folder, and not a kind of processor.
        former, config.CACHE_DIR = config.CACHE_DIR, str(folder / get_host_cpu_name())
        try:
            return build(True)
        except OSError, EOFError, pickle.UnpicklingError:  # a full disk, or files that one cut short
            shutil.rmtree(config.CACHE_DIR, ignore_errors=True)
            return build(False)
        finally:
            config.CACHE_DIR = former
