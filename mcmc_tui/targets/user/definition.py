"""What a model file defines, checked: `parameters` or `ndim`, `log_prob`, and the optional rest."""

import functools
import keyword
import numbers
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcmc_tui.errors import ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.user.constraints import Constraint, Real
from mcmc_tui.targets.user.faults import listed, place_of
from mcmc_tui.targets.user.layout import Layout, Slot
from mcmc_tui.targets.user.reach import generated, is_users_function, signature
from mcmc_tui.text import counted, printable
from mcmc_tui.trace import element_names

MOST_VALUES = 1_000_000
_LIKE_LOG_PROB = re.compile(r"(ln|log)_?(prob|post|dens|p$)", re.IGNORECASE)


@dataclass(frozen=True)
class Call:
    """One of the user's functions, made to take the flat vector of values."""

    role: str
    place: str  # where it is defined
    run: Callable[[Any], Any]


@dataclass(frozen=True)
class Definition:
    layout: Layout
    names: list[str]
    is_flat: bool
    log_prob: Call
    grad_log_prob: Call | None
    derived: Call | None
    initial: Any

    def shown(self, values: Floats) -> str:
        """The values under the user's names."""
        if self.is_flat and self.names[0] != "x[1]":
            return listed(dict(zip(self.names, values, strict=True)))
        return listed(self.layout.by_name(values))


def read_definition(title: str, namespace: Mapping[str, Any], engine: str) -> Definition:
    try:
        return _read(namespace, engine)
    except ModelError as error:
        raise ModelError(printable(f"{title}: {error}")) from None


def _read(namespace: Mapping[str, Any], engine: str) -> Definition:
    if "log_prob" not in namespace:
        alike = [name for name, value in namespace.items() if is_users_function(value) and _LIKE_LOG_PROB.match(name)]
        hint = f" If {alike[-1]} is the log density, add: log_prob = {alike[-1]}" if alike else ""
        raise ModelError(f"there is no function named log_prob, and no PyMC model named model.{hint}")
    declared = namespace.get("parameters")
    # An emcee script may use the name `parameters` for something of its own.
    is_flat = declared is None or ("ndim" in namespace and not _holds_constraints(declared))
    parameters = {"x": Real(_flat_size(namespace))} if is_flat else _checked_parameters(declared)
    if (size := sum(np.prod(constraint.shape, dtype=float) for constraint in parameters.values())) > MOST_VALUES:
        raise ModelError(f"a model takes at most {MOST_VALUES:,} values, and this one has {size:,.0f}.")
    layout = Layout(parameters, engine)
    names = [name for slot in layout.slots for name in element_names(slot.name, slot.shape)]
    if is_flat and namespace.get("names") is not None:
        names = _checked_names(namespace["names"], layout.size)

    def call(role: str) -> Call:
        return _call(role, namespace[role], None if is_flat else layout.slots, namespace.get("args"))

    gradient, derived = (None if namespace.get(role) is None else call(role) for role in ("grad_log_prob", "derived"))
    return Definition(layout, names, is_flat, call("log_prob"), gradient, derived, namespace.get("initial"))


def _holds_constraints(declared: object) -> bool:
    return isinstance(declared, Mapping) and any(isinstance(value, Constraint) for value in declared.values())


def _checked_parameters(declared: object) -> Mapping[str, Constraint]:
    if not isinstance(declared, Mapping) or not declared:
        raise ModelError('parameters must be a dict of constraints, such as {"mu": Real(), "sigma": Positive()}.')
    for name, constraint in declared.items():
        if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
            raise ModelError(f"{name!r} cannot name a parameter, since it cannot name an argument of log_prob.")
        if isinstance(constraint, type) and issubclass(constraint, Constraint):
            raise ModelError(f"parameter {name} lacks its parentheses: write {constraint.__name__}(...).")
        if not isinstance(constraint, Constraint):
            kinds = "Real, Positive, Interval, Ordered or Simplex"
            raise ModelError(f"parameter {name} must be a {kinds}, not a {type(constraint).__name__}.")
    return declared


def _flat_size(namespace: Mapping[str, Any]) -> int:
    ndim = namespace.get("ndim")
    if ndim is None and isinstance(initial := namespace.get("initial"), list | tuple | np.ndarray):
        ndim = np.array(initial, dtype=object, ndmin=1).shape[-1]
    if ndim is None:
        raise ModelError('define parameters, such as {"mu": Real()}, or ndim for a log_prob that takes one vector.')
    if not isinstance(ndim, numbers.Integral) or int(ndim) < 1:
        raise ModelError(f"ndim must be a whole number of at least 1, not {ndim!r}.")
    return int(ndim)


def _checked_names(given: object, size: int) -> list[str]:
    names = [str(name) for name in given] if isinstance(given, Iterable) and not isinstance(given, str) else []
    if len(names) != size or not all(names):
        raise ModelError(f"names must be a list of {counted(size, 'name')}, one for each element of the vector.")
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ModelError(f"names has {name!r} more than once.")
    return names


def _call(role: str, function: Any, slots: list[Slot] | None, args: Any) -> Call:
    """The call is written out as source, which is the quickest form for Python and one that Numba and JAX can read."""
    if not callable(function):
        raise ModelError(f"{role} must be a function, not a {type(function).__name__}.")
    if slots is None:
        extra = tuple(args) if isinstance(args, tuple | list) and _takes(function, 0, *args) else ()
        fits, wanted = _takes(function, 0, *extra), "one vector. Give any other arguments as args = (...)"
        arguments = ["values", *(f"args[{index}]" for index in range(len(extra)))]
    else:
        extra, names = (), [slot.name for slot in slots]
        fits, wanted = _takes(function, **dict.fromkeys(names)), f"the parameters by name: ({', '.join(names)})"
        arguments = [f"{slot.name}={_argument(slot)}" for slot in slots]
    if not fits:
        raise ModelError(f"{role} takes {signature(function)}, but it must take {wanted}.")
    source = f"def call(values): return {role}({', '.join(arguments)})"
    inner = function.func if isinstance(function, functools.partial) else function
    return Call(role, place_of(inner, role), generated(source, {role: function, "args": extra}))


def _argument(slot: Slot) -> str:
    if not slot.shape:
        return f"values[{slot.values.start}]"
    flat = f"values[{slot.values.start}:{slot.values.stop}]"
    return flat if len(slot.shape) == 1 else f"{flat}.reshape({slot.shape})"


def _takes(function: Callable[..., Any], /, *positional: Any, **named: Any) -> bool:
    try:
        signature(function).bind(*positional, **named)
    except TypeError:
        return False
    except ValueError:  # a function written in C may have no signature to read
        pass
    return True
