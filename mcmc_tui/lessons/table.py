"""Table: a part of a lesson's file that knows its place, so that a fault can say where it is."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from mcmc_tui.errors import InputError, unknown_name

_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}
_REQUIRED = object()


class Table:
    def __init__(self, content: Any, place: str, keys: Collection[str] | None = None, prefix: str = "") -> None:
        """With no `keys`, any is allowed."""
        self.content, self._place, self._prefix = content, place, prefix
        if not isinstance(content, dict):
            raise InputError(f"{place}: This must be a table of keys and values.")
        for key in content:
            if keys is not None and key not in keys:
                with self.at(key):
                    raise unknown_name("key", key, keys)

    @contextmanager
    def at(self, key: str | None = None) -> Iterator[None]:
        """Give the place of any fault: this key, or else the one that the fault names."""
        try:
            yield
        except InputError as error:
            raise InputError(
                f"{self._place}, {self._prefix}{key or error.field or ''}".rstrip(".") + f": {error}"
            ) from None

    def get(self, key: str, kind: type, default: Any = _REQUIRED, choices: Collection[str] | None = None) -> Any:
        with self.at(key):
            if key not in self.content:
                if default is _REQUIRED:
                    raise InputError("This key is missing.")
                return default
            if type(value := self.content[key]) is not kind:
                raise InputError(f"This must be {_KINDS[kind]}.")
            if choices is not None and value not in choices:
                raise unknown_name(key, str(value), choices)
            return value

    def part(self, key: str, keys: Collection[str] | None = None) -> Table | None:
        content = self.get(key, dict, None)
        return None if content is None else Table(content, self._place, keys, f"{key}.")
