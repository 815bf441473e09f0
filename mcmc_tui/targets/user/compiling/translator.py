"""Numba's compiler, with the passes that let it take ordinary Python and stop it from changing an answer."""

import functools
import inspect
import operator
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numba
from numba.core import analysis, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.dispatcher import Dispatcher
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.typed_passes import NopythonTypeInference
from numba.core.unsafe import eh
from numba.core.untyped_passes import InlineClosureLikes

from mcmc_tui.targets.user.compiling.constants import as_array, assignments, fold_constants
from mcmc_tui.targets.user.compiling.refusal import NotCompiled
from mcmc_tui.targets.user.compiling.substitutes import matmul, substitute
from mcmc_tui.targets.user.reach import generated, is_readable, is_users_function

_SAFE_POWERS = range(4)  # of a whole number; a higher one may pass 64 bits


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
        if isinstance(value, Dispatcher) and is_users_function(value.py_func):
            return self.adapt(value.py_func)  # as the user compiled it, it checks no index
        if isinstance(value, types.FunctionType) and is_readable(value):
            return self._compiled(value, {})
        if isinstance(value, functools.partial):
            return self.adapt(_spelled_out(value))
        if isinstance(value, types.MethodType) and is_users_function(value.__func__):
            method = self._compiled(value.__func__, {0: value.__self__})
            return numba.njit(lambda *arguments: method(None, *arguments))
        if callable(value) and is_users_function(type(value).__call__):
            return self.adapt(value.__call__)
        if type(value) is tuple:
            return tuple(map(self.adapt, value))
        return substitute(value) if callable(value) else as_array(value)

    def _compiled(self, function: Callable[..., Any], bound: Mapping[int, Any]) -> Any:
        """With Python's errors, since wherever compiled code raises, Python is asked instead."""
        pipeline = type("Pipeline", (_Pipeline,), {"translator": self, "bound": bound})
        return numba.njit(
            function, pipeline_class=pipeline, boundscheck=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
        )


def _spelled_out(partial: functools.partial[Any]) -> Callable[..., Any]:
    """A function of the arguments that `partial` leaves open."""
    names = [name for name in inspect.signature(partial).parameters if name not in partial.keywords]
    arguments = [f"_partial.args[{index}]" for index in range(len(partial.args))]
    arguments += [f"{name}={name}" for name in names]
    arguments += [f"{name}=_partial.keywords[{name!r}]" for name in partial.keywords]
    source = f"def call({', '.join(names)}): return _partial.func({', '.join(arguments)})"
    return generated(source, {"_partial": partial})


class _Pipeline(CompilerBase):
    translator: Translator
    bound: Mapping[int, Any]

    def define_pipelines(self) -> list[Any]:
        self.state.translator, self.state.bound = self.translator, self.bound
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_Rewrite, InlineClosureLikes)
        passes.add_pass_after(_RefuseWholePowers, NopythonTypeInference)
        passes.finalize()
        return [passes]


@register_pass(mutates_CFG=False, analysis_only=False)
class _Rewrite(FunctionPass):
    _name = "mcmc_tui_rewrite"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        _refuse_hazards(state.func_ir)
        _return_tuples(state.func_ir, state.translator.keys)
        fold_constants(state, state.bound, state.translator.adapt)
        _call_matmul(state.func_ir)
        return True


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseWholePowers(FunctionPass):
    """Numba's 2 ** -k is 0, and its 10 ** 20 overflows."""

    _name = "mcmc_tui_refuse_whole_powers"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for assignment in assignments(state.func_ir):
            power, kind = assignment.value, state.typemap[assignment.target.name]
            is_whole = _operator(power) in (operator.pow, operator.ipow) and isinstance(kind, numba.types.Integer)
            if is_whole and getattr(state.typemap[power.rhs.name], "literal_value", -1) not in _SAFE_POWERS:
                raise NotCompiled.at(power.loc, "a power of whole numbers may differ when compiled: use a float")
        return False


def _refuse_hazards(function: Any) -> None:
    """What Numba would compile, but to another meaning."""
    for assignment in assignments(function):
        if _known(assignment.value) is eh.mark_try_block:
            raise NotCompiled.at(assignment.loc, "it has a try statement")
    graph, uses = analysis.compute_cfg_from_blocks(function.blocks), analysis.compute_use_defs(function.blocks)
    unset = analysis.compute_live_map(graph, function.blocks, uses.usemap, uses.defmap)[graph.entry_point()]
    if names := sorted(name for name in unset if name.isidentifier()):
        raise NotCompiled.at(function.loc, f"{names[0]} may be read before it is set")


def _return_tuples(function: Any, keys: list[str]) -> None:
    """Numba's dicts are slow, and their values must share a type."""
    function._definitions = build_definitions(function.blocks)
    returned = [a.value.value for a in assignments(function) if getattr(a.value, "op", "") == "cast"]
    results = [guard(get_definition, function, variable) for variable in returned]
    for assignment in assignments(function):
        node = assignment.value
        if any(node is result for result in results) and (items := _dict_items(function, node)).keys() == set(keys):
            assignment.value = ir.Expr.build_tuple([items[key] for key in keys], node.loc)


def _dict_items(function: Any, node: Any) -> dict[Any, Any]:
    def value_of(variable: Any) -> Any:
        return _known(guard(get_definition, function, variable))

    if getattr(node, "op", "") == "build_map":
        return {value_of(key): value for key, value in node.items}
    return dict(node.kws) if getattr(node, "op", "") == "call" and value_of(node.func) is dict else {}


def _call_matmul(function: Any) -> None:
    for block in function.blocks.values():
        for assignment in list(block.find_insts(ir.Assign)):
            product, location = assignment.value, assignment.loc
            if _operator(product) is operator.matmul:
                callee = block.scope.make_temp(location)
                block.prepend(ir.Assign(ir.Global("matmul", matmul, location), callee, location))
                assignment.value = ir.Expr.call(callee, [product.lhs, product.rhs], (), location)
    function._definitions = build_definitions(function.blocks)


def _known(node: Any) -> Any:
    return node.value if isinstance(node, ir.Const | ir.Global) else None


def _operator(node: Any) -> Any:
    return node.fn if getattr(node, "op", "") in ("binop", "inplace_binop") else None
