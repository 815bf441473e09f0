"""Why a function stays in Python, in a line."""

import re
from typing import Any

from mcmc_tui.targets.user.faults import line_of
from mcmc_tui.targets.user.reach import is_users

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PLACE = re.compile(r'File "([^"]+)", line (\d+)')
# What Numba says, and what it means.
_MEANINGS = {
    r"setitem\(readonly|Cannot modify readonly|STORE_GLOBAL|STORE_DEREF": "it changes a variable outside itself",
    r"IMPORT_NAME": "it has an import inside a function",
    r"yield in a closure": "Numba cannot compile a generator expression",
    r">>> tuple\(array": "Numba cannot unpack an array with *",
    r"invalid type in signature.* got \{": "Numba cannot compile **arguments",
    r"Cannot bind": "Numba does not take the arguments of a call",
    r"Unknown attribute '(\w+)'": "Numba does not know .{}",
    r"No implementation of function .*\n\s*\n\s*>>> _?(\w+)\(": "Numba has no {} for these arguments",
    r"Cannot unify .* for '([A-Za-z_]\w*)": "{} changes its type",
}


class NotCompiled(Exception):
    @classmethod
    def at(cls, location: Any, reason: str) -> NotCompiled:
        """For a location in Numba's intermediate form."""
        return cls(f"{reason} ({line_of(location.filename, location.line)})" if is_users(location.filename) else reason)

    @classmethod
    def from_numba(cls, error: Exception) -> NotCompiled:
        if isinstance(error, cls):
            return error
        text = _COLOUR.sub("", str(error))
        places = [line_of(file, int(line)) for file, line in _PLACE.findall(text) if is_users(file)]
        return cls(_meaning(text) + (f" ({places[0]})" if places else ""))


def _meaning(text: str) -> str:
    for pattern, meaning in _MEANINGS.items():
        if match := re.search(pattern, text):
            return meaning.format(*match.groups())
    said = next((line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")), "")
    return f"Numba says: {said.strip()[:120].rstrip('.')}"
