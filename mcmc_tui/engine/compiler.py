"""Numba's side of the engine: compiled kernels, and C entries to models."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import ir
from numba import carray, types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic, overload, register_jitable

from mcmc_tui.engine import pointer
from mcmc_tui.engine.arrays import TEMPORARY_SIZE, temporary
from mcmc_tui.engine.cache import cache_folder
from mcmc_tui.engine.jitable import unregistered
from mcmc_tui.engine.pointer import RAISED, SUCCEEDED, ModelFunction

# The other fast-math flags would remove the NaN checks that detect divergences.
_MATH = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
# The core never allocates, and counting references to its arrays would cost more than its arithmetic.
_CORE = {**_MATH, "_nrt": False, "no_cfunc_wrapper": True}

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
        return numba.cfunc(_ENTRY, cache=cache and linkage == "core", error_model="numpy")(enter)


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


@intrinsic
def _call_address(_typing: Any, function: Any, position: Any, out: Any, data: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = []
        for kind, value in zip(signature.args[1:], values[1:], strict=True):
            array = context.make_array(kind)(context, builder, value)
            arguments += [array.data, array.nitems]
        result = cgutils.alloca_once(builder, ir.DoubleType())
        arguments.append(result)
        prototype = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments])
        status = builder.call(builder.inttoptr(values[0], prototype.as_pointer()), arguments)
        return context.make_tuple(builder, signature.return_type, [status, builder.load(result)])

    return types.Tuple([types.int64, types.float64])(function, position, out, data), generate


@overload(pointer.call, jit_options={**_CORE, "forceinline": True}, strict=False)
def _call(function: Any, position: Any, out: Any, data: Any) -> Any:
    return lambda function, position, out, data: _call_address(function, position, out, data)


@intrinsic
def _on_stack(_typing: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers = cgutils.alloca_once(builder, ir.DoubleType(), TEMPORARY_SIZE)
        numbers.align = 64
        return numbers

    return _FLOATS(), generate


@overload(temporary, inline="always")  # the caller's stack, not its own
def _temporary() -> Any:
    return lambda: carray(_on_stack(), TEMPORARY_SIZE)
