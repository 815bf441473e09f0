"""Which code is the user's, and what a function of theirs refers to."""

import annotationlib
import contextlib
import functools
import inspect
import io
import marshal
import sys
import sysconfig
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeGuard

import cloudpickle

GENERATED = "<mcmc-tui>"  # the file name of code that we write
_NOT_USERS = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[2])


@functools.cache
def is_users(filename: str) -> bool:
    """False for Python's own library, installed packages and mcmc-tui."""
    path = Path(filename)
    return not (
        filename.startswith(("<frozen", GENERATED))
        or {"site-packages", "dist-packages"}.intersection(path.parts)
        or any(path.is_relative_to(folder) for folder in _NOT_USERS)
    )


def is_users_function(value: object) -> bool:
    return isinstance(value, types.FunctionType) and is_users(value.__code__.co_filename)


def is_readable(function: types.FunctionType) -> bool:
    """Whether it is the user's, or was written around one of theirs."""
    return is_users_function(function) or function.__code__.co_filename == GENERATED


def is_users_module(value: object) -> TypeGuard[types.ModuleType]:
    return isinstance(value, types.ModuleType) and is_users(vars(value).get("__file__") or GENERATED)


def signature(function: Callable[..., Any]) -> inspect.Signature:
    """Annotations stay text, since they may name what is imported only for type checkers."""
    return inspect.signature(function, annotation_format=annotationlib.Format.STRING)


def generated(source: str, names: dict[str, Any]) -> Callable[..., Any]:
    """The function `call` that `source` defines, with `names` as its globals."""
    namespace = {"__name__": "generated", **names}
    exec(compile(source, GENERATED, "exec"), namespace)
    function: Callable[..., Any] = namespace["call"]
    return function


def _whole_code(code: types.CodeType) -> tuple[Any, ...]:
    fresh = marshal.loads(marshal.dumps(code))  # the bytes depend on reference counts, and a copy's are always alike
    return marshal.loads, (marshal.dumps(fresh),)


class _Pickler(cloudpickle.Pickler):
    """cloudpickle drops the name of a function's file, which a fault needs."""

    dispatch_table = cloudpickle.Pickler.dispatch_table.new_child({types.CodeType: _whole_code})

    def reducer_override(self, value: Any) -> Any:
        if is_users_function(value):
            try:
                annotationlib.get_annotations(value)
            except Exception:  # cloudpickle would evaluate them too
                value.__annotations__ = annotationlib.get_annotations(value, format=annotationlib.Format.STRING)
        return super().reducer_override(value)


def freeze(root: object) -> bytes:
    """A pickle with the user's functions and data as they are now. A mere reference to a module would miss changes."""
    modules = [sys.modules.get(v.__module__) if is_users_function(v) else v for v in reachable(root)]
    by_value = {module.__name__: module for module in modules if is_users_module(module)}
    for name in cloudpickle.list_registry_pickle_by_value() | (by_value.keys() - sys.modules.keys()):
        by_value.pop(name, None)
    for module in by_value.values():
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(pickled := io.BytesIO()).dump(root)
        return pickled.getvalue()
    finally:
        for module in by_value.values():
            cloudpickle.unregister_pickle_by_value(module)


def nested_code(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from nested_code(constant)


def mentioned_names(function: types.FunctionType) -> list[str]:
    """Its globals, and also its attributes and imports, which bytecode lists with them."""
    return list(dict.fromkeys(name for code in nested_code(function.__code__) for name in code.co_names))


def reachable(root: object) -> list[Any]:
    """The constants, data, modules and functions that `root` refers to, itself or through the user's helpers."""
    found, seen = [root], {id(root)}
    for value in found:
        for referred in _referred_to(value):
            if id(referred) not in seen:
                seen.add(id(referred))
                found.append(referred)
    return found


def _referred_to(value: Any) -> Iterator[Any]:
    if isinstance(value, types.FunctionType) and is_readable(value):
        names = mentioned_names(value)
        for code in nested_code(value.__code__):
            yield from code.co_consts
        for referred in (value.__globals__[name] for name in names if name in value.__globals__):
            yield referred
            if is_users_module(referred):
                yield from (vars(referred)[name] for name in names if name in vars(referred))
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # an empty cell
                yield cell.cell_contents
        yield from value.__defaults__ or ()
    elif isinstance(value, functools.partial):
        yield from (value.func, *value.args, *value.keywords.values())
    elif isinstance(value, types.MethodType):
        yield value.__func__
    elif isinstance(value, tuple | list | dict) and len(value) <= 100:
        yield from value.values() if isinstance(value, dict) else value
    elif callable(value) and is_users_function(type(value).__call__):
        yield type(value).__call__
