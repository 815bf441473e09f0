"""Marks for functions that compiled code may call. They stay plain Python, and must not allocate."""

from collections.abc import Callable
from typing import Any

# (function, whether to inline it), until the compiler takes them.
unregistered: list[tuple[Callable[..., Any], bool]] = []
with_disjoint_arrays: set[Callable[..., Any]] = set()


def jitable[Function: Callable[..., Any]](function: Function) -> Function:
    unregistered.append((function, False))
    return function


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """For the innermost loops, where passing a tuple of arrays would cost more than the work."""
    unregistered.append((function, True))
    return function


def disjoint[Function: Callable[..., Any]](function: Function) -> Function:
    """A promise that no array it writes overlaps another of its arguments, which spares short loops a costly check."""
    with_disjoint_arrays.add(function)
    return function
