"""Look up, once and for all, whatever a function reads from outside itself.

Numba cannot read `data["y"]`, `frame.y`, `self.y` or a plain Python helper. Each is a constant to
the function, so this puts the array or the compiled helper in its place in Numba's intermediate form.
"""

import contextlib
import numbers
import sys
from collections.abc import Callable, Iterator, Mapping
from types import MethodType
from typing import Any, NamedTuple

import numpy as np
from numba.core import ir
from numba.core.ir_utils import build_definitions

from mcmc_tui.targets.user.compiling.refusal import NotCompiled


class _Constant(NamedTuple):
    value: Any
    label: str  # as the user wrote it


def assignments(function: Any) -> Iterator[Any]:
    for _, block in sorted(function.blocks.items()):
        yield from block.find_insts(ir.Assign)


def fold_constants(state: Any, bound: Mapping[int, Any], adapt: Callable[[Any], Any]) -> None:
    """`bound` gives the arguments that are constants too, by index. `adapt` makes a value fit for Numba."""
    function = state.func_ir
    definitions = build_definitions(function.blocks)
    known: dict[str, _Constant] = {}
    folded = []
    for assignment in assignments(function):
        if constant := _constant(assignment.value, known, bound):
            folded.append((assignment, constant))
            if len(definitions[assignment.target.name]) == 1:
                known[assignment.target.name] = constant
            assignment.value = ir.Const(None, assignment.loc)
    used = {name for block in function.blocks.values() for statement in block.body for name in reads(statement)}
    for assignment, (value, label) in folded:
        if assignment.target.name in used:
            assignment.value = _node(state, adapt(value), label, assignment.loc)


def reads(statement: Any) -> list[str]:
    if isinstance(statement, ir.Assign):
        value = statement.value
        return [v.name for v in ([value] if isinstance(value, ir.Var) else getattr(value, "list_vars", list)())]
    return [variable.name for variable in statement.list_vars()]


def _constant(node: Any, known: Mapping[str, _Constant], bound: Mapping[int, Any]) -> _Constant | None:
    if isinstance(node, ir.Global | ir.FreeVar):
        return _Constant(node.value, node.name)
    if isinstance(node, ir.Const) and isinstance(node.value, str | int):
        return _Constant(node.value, "")
    if isinstance(node, ir.Arg) and node.index in bound:
        return _Constant(bound[node.index], node.name)
    if isinstance(node, ir.Var):
        return known.get(node.name)
    if isinstance(node, ir.Expr) and node.op in ("getattr", "getitem") and (owner := known.get(node.value.name)):
        with contextlib.suppress(Exception):  # it is left for Numba to refuse
            if node.op == "getattr" and (node.attr in ("values", "to_numpy") or not _is_numeric(owner.value)):
                return _Constant(getattr(owner.value, node.attr), f"{owner.label}.{node.attr}")
            key = known.get(node.index.name) if node.op == "getitem" else None
            if key and (isinstance(key.value, str) or isinstance(owner.value, Mapping | tuple)):
                return _Constant(owner.value[key.value], f"{owner.label}[{key.value!r}]")
    if isinstance(node, ir.Expr) and node.op == "call" and not (node.kws or node.vararg or node.varkwarg):
        return _called(known.get(node.func.name), [known.get(argument.name) for argument in node.args])
    return None


def _called(function: _Constant | None, arguments: list[_Constant | None]) -> _Constant | None:
    """`len(frame)` and `frame.to_numpy()`."""
    match function, arguments:
        case _Constant(callee), [_Constant(frame, label)] if callee is len and _is_pandas(frame):
            return _Constant(len(frame), f"len({label})")
        case _Constant(MethodType(__name__="to_numpy") as method, label), [] if _is_pandas(method.__self__):
            return _Constant(method(), f"{label}()")
    return None


def _node(state: Any, value: Any, label: str, location: Any) -> Any:
    if not label:
        return ir.Const(value, location)
    try:
        state.typingctx.resolve_value_type(value)
    except Exception:
        what = label if callable(value) else f"{label}, a {type(value).__name__}"
        raise NotCompiled.at(location, f"Numba cannot compile {what}") from None
    return ir.Global(label, value, location)


def _is_numeric(value: Any) -> bool:
    return isinstance(value, np.ndarray | numbers.Number) or _is_series(value)


def _is_pandas(value: Any) -> bool:
    return _is_series(value) or ("pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame))


def _is_series(value: Any) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Series)


def as_array(value: Any) -> Any:
    """A packed copy of an array, a list of numbers or a plain column. Anything else comes back as it is."""
    # pandas skips missing values and aligns on labels, so only a column with neither acts as an array.
    is_plain_column = _is_series(value) and not value.hasnans and np.array_equal(value.index, range(len(value)))
    if type(value) in (np.ndarray, list) or is_plain_column:
        with contextlib.suppress(ValueError):  # a ragged list
            if (array := np.array(value, order="C")).dtype.kind in "fiubc":
                return array
    return value
