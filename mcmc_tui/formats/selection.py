"""Which parameters to load: `--parameters PATTERN`."""

import difflib
import re
from collections.abc import Iterable, Sequence

from mcmc_tui.errors import InputError
from mcmc_tui.text import printable

Patterns = str | Iterable[str] | None

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])")
_MOST_COMPARED = 2000


class Selection:
    """In a pattern, `*` is any text and `?` any character. Brackets are literal, and `theta` covers `theta[1]`."""

    def __init__(self, patterns: Patterns = None) -> None:
        given = [patterns] if isinstance(patterns, str) else patterns or ()
        parts = (part.strip() for text in given for part in _COMMA_OUTSIDE_BRACKETS.split(text))
        self.patterns = [part for part in parts if part]

    def columns(self, names: Sequence[str]) -> list[int]:
        """Where the chosen ones are among `names`, in order. Every pattern has to match something."""
        if not self.patterns:
            return list(range(len(names)))
        return sorted({column for pattern in self.patterns for column in _matching(pattern, names)})


def _matching(pattern: str, names: Sequence[str]) -> list[int]:
    wild = re.sub(r"(\\\*)+", ".*", re.escape(pattern)).replace(r"\?", ".")
    matches = re.compile(wild + r"([\[.].*)?", re.DOTALL).fullmatch
    if columns := [column for column, name in enumerate(names) if matches(name)]:
        return columns
    variables = list(dict.fromkeys(name.partition("[")[0] for name in names))[:_MOST_COMPARED]
    nearest = difflib.get_close_matches(pattern, variables, n=1, cutoff=0.5)
    listed = ", ".join(variables[:12]) + (", ..." if len(variables) > 12 else "")
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"There are: {listed}."
    raise InputError(printable(f"No parameter matches {pattern!r}. {hint}"), "parameters")
