"""Tell the user what went wrong in their model, at their own line and in their own names."""

import linecache
import numbers
import re
import textwrap
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mcmc_tui.errors import InputError, ModelError, missing_extra
from mcmc_tui.targets.user.reach import is_users
from mcmc_tui.text import printable

_EXTRAS = {"jax": "JAX", "pymc": "PyMC"}
_MOST_VALUES = 12
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')


def describe(error: BaseException, fallback: str) -> str:
    """The last line of the user's that `error` passed through, and what it says. `fallback` names the place if none."""
    place, source, detail = fallback, "", str(error)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users_frame(frame)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno and is_users(error.filename):
        place, source, detail = line_of(error.filename, error.lineno), error.text or "", error.msg
    elif frames:
        frame = frames[-1]
        place = _place(frame.filename, frame.lineno or 0, frame.name)
        source = linecache.getline(frame.filename, frame.lineno or 0)
    lines = [f"{place}: {_headline(error, detail)}", textwrap.indent(_short(source, 200), "    ")]
    return "\n".join(printable(line) for line in lines if line)


def crash_site(dump: str) -> str:
    """The innermost line of the user's in what `faulthandler` wrote, or nothing."""
    for file, line, name in _DUMPED_FRAME.findall(dump.partition("Current thread")[2].partition("\n\n")[0]):
        if is_users(file):
            return printable(_place(file, int(line), name))
    return ""


def _place(filename: str, line: int, function: str) -> str:
    return line_of(filename, line) + ("" if function.startswith("<") else f", in {function}")


def _is_users_frame(frame: traceback.FrameSummary) -> bool:
    # Cython's frames carry a relative path, whichever package they belong to.
    return is_users(frame.filename) and (frame.filename.startswith("<") or Path(frame.filename).is_absolute())


def _headline(error: BaseException, detail: str) -> str:
    if isinstance(error, ModuleNotFoundError) and (package := (error.name or "").split(".")[0]) in _EXTRAS:
        return str(missing_extra(f"A {_EXTRAS[package]} model", package))
    if isinstance(error, InputError):
        return detail
    return type(error).__name__ + (f": {_short(detail, 400)}" if detail.strip() else "")


def _short(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 3] + "..."


def line_of(filename: str, line: int) -> str:
    return f"{Path(filename).name}, line {line}"


def place_of(function: Callable[..., Any], role: str) -> str:
    """Where the user's function is defined."""
    code = getattr(function, "__code__", None)
    return line_of(code.co_filename, code.co_firstlineno) if code and is_users(code.co_filename) else role


def listed(values: Mapping[str, Any]) -> str:
    """`mu = 1.2, z = [0.1, 0.3]`, cut short if there is much of it."""
    parts = [f"{name} = {_shown(value)}" for name, value in list(values.items())[:_MOST_VALUES]]
    return printable(", ".join(parts) + (", ..." if len(values) > _MOST_VALUES else ""))


def _shown(value: Any) -> str:
    formatter: Any = {"float": "{:.6g}".format}
    text = np.array2string(np.asarray(value), separator=", ", threshold=_MOST_VALUES, edgeitems=2, formatter=formatter)
    return " ".join(text.split())


def scalar(value: Any) -> float:
    """What `log_prob` returned, as a float."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return float(value)
    if value is None:
        found = "None. Is a return statement missing?"
    elif isinstance(value, tuple):
        found = "a tuple. Return other quantities from a function named derived."
    elif not hasattr(value, "shape"):
        found = f"a {type(value).__name__}."
    elif (array := np.asarray(value)).size != 1:
        found = f"an array of shape {array.shape}. Is a sum missing?"
    elif array.dtype.kind not in "fiu":
        found = f"a {array.dtype.name}."
    else:
        return float(array.item())
    raise ModelError(f"log_prob must return a scalar, one real number, but it returned {found}")
