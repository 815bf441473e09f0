"""Changes to Numba's intermediate form of a function, which keep Python's meaning or make quicker code."""

import contextlib
import operator
from collections.abc import Iterator, Mapping
from typing import Any

from numba.core import ir, types
from numba.core.analysis import compute_cfg_from_blocks, compute_use_defs
from numba.core.errors import ConstantInferenceError
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.unsafe import eh
from numba.extending import register_jitable

from mcmc_tui.targets.user.compiling.constants import assignments, reads
from mcmc_tui.targets.user.compiling.distributions import name_of
from mcmc_tui.targets.user.compiling.refusal import NotCompiled
from mcmc_tui.targets.user.compiling.substitutes import matmul

_SAFE_POWERS = range(4)  # of a whole number; a higher one may pass 64 bits


def refuse_try(function: Any) -> None:
    """Compiled code does not raise in the same places."""
    for assignment in assignments(function):
        if _known(assignment.value) is eh.mark_try_block:
            raise NotCompiled.at(assignment.loc, "it has a try statement")


def refuse_whole_powers(function: Any, typemap: Mapping[str, Any]) -> None:
    """Numba's 2 ** -k is 0, and its 10 ** 20 overflows."""
    for assignment in assignments(function):
        power, kind = assignment.value, typemap[assignment.target.name]
        is_whole = _operator(power) in (operator.pow, operator.ipow) and isinstance(kind, types.Integer)
        if is_whole and getattr(typemap[power.rhs.name], "literal_value", -1) not in _SAFE_POWERS:
            raise NotCompiled.at(power.loc, "a power of whole numbers may differ when compiled, so use a float")


def raise_where_unset(function: Any) -> None:
    """Numba reads a variable that was never set as zero. Each that may not be gets a flag that says if it is."""
    entry = function.blocks[min(function.blocks)]
    flags = {name: entry.scope.make_temp(entry.loc) for name in sorted(set(_maybe_unset(function)))}
    for block in function.blocks.values():
        statements, block.body = block.body, []
        for statement in statements:
            location = statement.loc
            for name in sorted(flags.keys() & reads(statement)):
                check = _call(block, _require_set, [flags[name]], location)
                block.append(ir.Assign(check, block.scope.make_temp(location), location))
            block.append(statement)
            if isinstance(statement, ir.Assign) and statement.target.name in flags:
                block.append(ir.Assign(ir.Const(True, location, False), flags[statement.target.name], location))
    for flag in flags.values():
        entry.prepend(ir.Assign(ir.Const(False, entry.loc, False), flag, entry.loc))


def _maybe_unset(function: Any) -> Iterator[str]:
    uses = compute_use_defs(function.blocks)
    for label, dominators in compute_cfg_from_blocks(function.blocks).dominators().items():
        unset = uses.usemap[label].difference(*(uses.defmap[earlier] for earlier in dominators - {label}))
        yield from filter(str.isidentifier, unset)


@register_jitable
def _require_set(is_set: bool) -> None:
    if not is_set:
        raise UnboundLocalError


def return_tuples(function: Any, keys: list[str]) -> None:
    """In place of a dict with these keys. Numba's dicts are slow, and their values must share a type."""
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


def thaw_distributions(function: Any) -> None:
    """`norm(0, 5).logpdf(x)` becomes `norm.logpdf(x, 0, 5)`."""
    function._definitions = build_definitions(function.blocks)
    temporaries = {each.target.name: each for each in assignments(function) if each.target.is_temp}

    def made_by(variable: Any, op: str) -> Any:
        assignment = temporaries.get(variable.name)
        return assignment if assignment and getattr(assignment.value, "op", "") == op else None

    for call in [each.value for each in assignments(function) if getattr(each.value, "op", "") == "call"]:
        method = made_by(call.func, "getattr")
        freezing = method and made_by(method.value.value, "call")
        if freezing and len(call.args) == 1 and not (freezing.value.vararg or freezing.value.varkwarg):
            with contextlib.suppress(ConstantInferenceError):
                if name_of(function.infer_constant(freezing.value.func)):
                    call.args, call.kws = [*call.args, *freezing.value.args], [*call.kws, *freezing.value.kws]
                    freezing.value = freezing.value.func


def call_matmul(function: Any) -> None:
    for block in function.blocks.values():
        for assignment in list(block.find_insts(ir.Assign)):
            if _operator(product := assignment.value) is operator.matmul:
                assignment.value = _call(block, matmul, [product.lhs, product.rhs], product.loc)


def _call(block: Any, callee: Any, arguments: list[Any], location: Any) -> Any:
    variable = block.scope.make_temp(location)
    block.prepend(ir.Assign(ir.Global(callee.__name__, callee, location), variable, location))
    return ir.Expr.call(variable, arguments, (), location)


def _known(node: Any) -> Any:
    return node.value if isinstance(node, ir.Const | ir.Global) else None


def _operator(node: Any) -> Any:
    return node.fn if getattr(node, "op", "") in ("binop", "inplace_binop") else None
