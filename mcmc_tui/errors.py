"""Faults that the user can mend. Each is shown as one message, with no traceback."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Bad usage or bad input. `field` names the setting or option at fault, if one is."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class ModelError(InputError):
    """A user's model failed to load or to evaluate."""


class Interrupted(BaseException):
    """A signal arrived, and what needed saving has been saved."""

    def __init__(self, number: int) -> None:
        self.number = number


def unknown_name(kind: str, name: str, known: Iterable[str], field: str | None = None) -> InputError:
    """The error for a name that is not among `known`, with the nearest match if there is one."""
    names = list(known)
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(names) or 'none'}."
    return InputError(f"Unknown {kind} {name!r}. {hint}", field)


def missing_extra(purpose: str, extra: str) -> InputError:
    return InputError(f'{purpose} needs the "{extra}" extra: run pip install ".[{extra}]" in a clone of mcmc-tui.')
