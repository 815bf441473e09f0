"""`np.sum` of an expression of vectors as one loop. Allocating the vector of terms is half of a small model's time."""

import itertools
from typing import Any

import numba
import numpy as np
from numba.core import ir, types
from numba.core.ir_utils import build_definitions

from mcmc_tui.targets.user.reach import generated

NO_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_LOOP = """
def call({names}):
    size = max(0, {lengths})
    for length in ({lengths},):
        if length != size and length != 1:
            raise ValueError
    total = 0.0
    for i in range(size):
        total += term({elements})
    return total
"""


def fuse_sums(state: Any) -> None:
    """This follows typing, and Numba's gathering of arithmetic on arrays into an `arrayexpr`."""
    for block in state.func_ir.blocks.values():
        statements = list(block.body)
        for terms, summing in itertools.pairwise(statements):
            if _is_sum_of(summing, terms, state.typemap):
                _fuse(state, block, terms, summing)
    state.func_ir._definitions = build_definitions(state.func_ir.blocks)


def _is_sum_of(summing: Any, terms: Any, typemap: Any) -> bool:
    if [getattr(getattr(each, "value", None), "op", "") for each in (terms, summing)] != ["arrayexpr", "call"]:
        return False
    call, kind = summing.value, typemap[terms.target.name]
    operands = [typemap[variable.name] for variable in terms.value.list_vars()]
    return (
        getattr(typemap[call.func.name], "typing_key", None) is np.sum
        and [argument.name for argument in call.args] == [terms.target.name]
        and not (call.kws or call.vararg)
        and terms.target.is_temp
        and kind == types.float64[::1]
        and all(isinstance(operand, types.Number) or getattr(operand, "ndim", 0) == 1 for operand in operands)
    )


def _fuse(state: Any, block: Any, terms: Any, summing: Any) -> None:
    variables = list({variable.name: variable for variable in terms.value.list_vars()}.values())
    kinds = tuple(state.typemap[variable.name] for variable in variables)
    loop = _loop(terms.value.expr, [variable.name for variable in variables], kinds)
    callee, kind = block.scope.make_temp(terms.loc), state.typingctx.resolve_value_type(loop)
    state.typemap[callee.name] = kind
    terms.target, terms.value = callee, ir.Global("fused_sum", loop, terms.loc)
    summing.value = ir.Expr.call(callee, variables, (), summing.loc)
    state.calltypes[summing.value] = state.typingctx.resolve_function_type(kind, kinds, {})


def _loop(expression: Any, variables: list[str], kinds: tuple[Any, ...]) -> Any:
    known: dict[str, Any] = {}

    def spelled(node: Any) -> str:
        if isinstance(node, ir.Var):
            return f"a{variables.index(node.name)}"
        if isinstance(node, ir.Const):
            return repr(node.value)
        known[name := f"f{len(known)}"] = node[0]
        return f"{name}({', '.join(map(spelled, node[1]))})"

    names = [f"a{index}" for index in range(len(variables))]
    vectors = [name for name, kind in zip(names, kinds, strict=True) if isinstance(kind, types.Array)]
    term = generated(f"def call({', '.join(names)}): return {spelled(expression)}", known)
    source = _LOOP.format(
        names=", ".join(names),
        lengths=", ".join(f"len({name})" for name in vectors),
        elements=", ".join(f"{name}[i if len({name}) > 1 else 0]" if name in vectors else name for name in names),
    )
    # Only the order of the sum is free, as it is in NumPy. Each term is computed as it was written.
    options: dict[str, Any] = {**NO_WRAPPERS, "error_model": "numpy", "_nrt": False, "forceinline": True}
    loop = generated(source, {"term": numba.njit(term, fastmath=False, **options)})
    return numba.njit(loop, fastmath={"reassoc"}, boundscheck=False, **options)
