"""Numba's compiler, with the passes that let it take ordinary Python and stop it from changing an answer."""

import functools
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numba
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.dispatcher import Dispatcher
from numba.core.ir_utils import build_definitions
from numba.core.typed_passes import NopythonRewrites, NopythonTypeInference
from numba.core.untyped_passes import InlineClosureLikes

from mcmc_tui.targets.user.compiling import rewrites
from mcmc_tui.targets.user.compiling.constants import as_array, fold_constants
from mcmc_tui.targets.user.compiling.distributions import log_density_for
from mcmc_tui.targets.user.compiling.substitutes import substitute
from mcmc_tui.targets.user.compiling.sums import NO_WRAPPERS, fuse_sums
from mcmc_tui.targets.user.reach import generated, is_readable, is_users_function, signature


class Translator:
    """Serves one model. A dict that one of its functions returns becomes a tuple, in the order of `keys`."""

    def __init__(self, keys: Sequence[str]) -> None:
        self.keys = list(keys)
        self._adapted: dict[int, tuple[Any, Any]] = {}  # the value is kept so that its id stays its own

    def adapt(self, value: Any) -> Any:
        """What stands for `value` in compiled code."""
        if id(value) not in self._adapted:
            self._adapted[id(value)] = value, self._adapt(value)
        return self._adapted[id(value)][1]

    def _adapt(self, value: Any) -> Any:
        if isinstance(value, Dispatcher) and is_users_function(value.py_func) and not _is_ours(value):
            return self.adapt(value.py_func)  # as the user compiled it, it checks no index
        if isinstance(value, types.FunctionType) and is_readable(value):
            return self._compiled(value, {})
        if isinstance(value, functools.partial):
            given = [f"_inner.args[{index}]" for index in range(len(value.args))]
            return self.adapt(_forwarding(value, "_inner.func", value, given, value.keywords))
        if isinstance(value, types.MethodType) and is_users_function(value.__func__):
            method = self._compiled(value.__func__, {0: value.__self__})
            return self.adapt(_forwarding(value, "_inner", method, ["None"], {}))
        if isinstance(value, types.MethodType) and (log_density := log_density_for(value)):
            return self.adapt(log_density)
        if callable(value) and is_users_function(type(value).__call__):
            return self.adapt(value.__call__)
        if type(value) is tuple:
            return tuple(map(self.adapt, value))
        return substitute(value) if callable(value) else as_array(value)

    def _compiled(self, function: Callable[..., Any], bound: Mapping[int, Any]) -> Any:
        """With Python's errors, since wherever compiled code raises, Python is asked instead."""
        pipeline = type("Pipeline", (_Pipeline,), {"translator": self, "bound": bound})
        return numba.njit(function, pipeline_class=pipeline, boundscheck=True, **NO_WRAPPERS)


def _is_ours(dispatcher: Any) -> bool:
    return issubclass(dispatcher._compiler.pipeline_class, _Pipeline)


def _forwarding(outer: Any, callee: str, inner: Any, given: list[str], keywords: Mapping[str, Any]) -> Any:
    """A plain function with the parameters that `outer` leaves open, which adds those that it has fixed."""
    parameters = [p for p in signature(outer).parameters.values() if p.name not in keywords]
    arguments = [*given, *(f"{p.name}={p.name}" for p in parameters), *(f"{k}=_keywords[{k!r}]" for k in keywords)]
    source = f"def call({', '.join(p.name for p in parameters)}): return {callee}({', '.join(arguments)})"
    function = generated(source, {"_inner": inner, "_keywords": keywords})
    function.__defaults__ = tuple(p.default for p in parameters if p.default is not p.empty)
    return function


class _Pipeline(CompilerBase):
    translator: Translator
    bound: Mapping[int, Any]

    def define_pipelines(self) -> list[Any]:
        self.state.translator, self.state.bound = self.translator, self.bound
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_Rewrite, InlineClosureLikes)
        passes.add_pass_after(_RefuseWholePowers, NopythonTypeInference)
        passes.add_pass_after(_FuseSums, NopythonRewrites)
        passes.finalize()
        return [passes]


@register_pass(mutates_CFG=False, analysis_only=False)
class _Rewrite(FunctionPass):
    _name = "mcmc_tui_rewrite"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        rewrites.refuse_try(function)
        rewrites.return_tuples(function, state.translator.keys)
        rewrites.thaw_distributions(function)
        fold_constants(state, state.bound, state.translator.adapt)
        rewrites.raise_where_unset(function)
        rewrites.call_matmul(function)
        function._definitions = build_definitions(function.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseWholePowers(FunctionPass):
    _name = "mcmc_tui_refuse_whole_powers"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        rewrites.refuse_whole_powers(state.func_ir, state.typemap)
        return False


@register_pass(mutates_CFG=False, analysis_only=False)
class _FuseSums(FunctionPass):
    _name = "mcmc_tui_fuse_sums"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        fuse_sums(state)
        return True
