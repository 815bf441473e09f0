"""Which code is the user's, and what a function of theirs refers to."""

import contextlib
import functools
import sysconfig
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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


def is_users_module(value: object) -> bool:
    return isinstance(value, types.ModuleType) and is_users(vars(value).get("__file__") or GENERATED)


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
    if is_users_function(value):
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
