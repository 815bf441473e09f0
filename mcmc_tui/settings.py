"""How a setting is declared and checked. The form, `--set`, `list` and the reference all read this."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mcmc_tui.errors import InputError, unknown_name

Value = int | float | str | None
AUTO = "auto"


@dataclass(frozen=True)
class Setting:
    """A default of None means that the value is chosen for the user, and is spelled `auto`."""

    name: str
    kind: type[int] | type[float] | type[str]
    default: Value
    help: str
    low: float = -math.inf
    high: float = math.inf
    exclusive: bool = False
    choices: tuple[str, ...] = ()
    extremes: str = ""  # what too little and too much look like

    def parse(self, given: object) -> Value:
        """The checked value of `given`, which may be text."""
        text = AUTO if given is None else str(given).strip()
        if self.default is None and text.lower() in (AUTO, ""):
            return None
        if self.choices:
            if text.lower() not in self.choices:
                raise unknown_name(self.name, text, self.choices, self.name)
            return text.lower()
        number = self._number(text)
        if number is None or not self.holds(number):
            raise InputError(f"{self.name} must be {self.allowed}, not {text!r}.", self.name)
        return number

    @property
    def allowed(self) -> str:
        """The permitted values, in words."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        low, high = (f"{bound:,.0f}" if self.kind is int else f"{bound:g}" for bound in (self.low, self.high))
        if math.isinf(self.high):
            span = f"above {low}" if self.exclusive else f"of at least {low}"
        else:
            span = f"above {low} and below {high}" if self.exclusive else f"from {low} to {high}"
        noun = "a whole number" if self.kind is int else "a number"
        return f"{noun} {span}" + (f", or {AUTO}" if self.default is None else "")

    def _number(self, text: str) -> int | float | None:
        try:
            number = float(text)
        except ValueError:
            return None
        if not math.isfinite(number) or (self.kind is int and not number.is_integer()):
            return None
        if self.kind is float:
            return number
        return int(text) if text.isdecimal() else int(number)

    def holds(self, number: float) -> bool:
        return self.low < number < self.high if self.exclusive else self.low <= number <= self.high


def shown(value: Value) -> str:
    """A value as the user would type it."""
    if value is None:
        return AUTO
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def resolve(declared: Iterable[Setting], given: Mapping[str, object]) -> dict[str, Value]:
    """A checked value for every declared setting: the given one, or else its default."""
    by_name = {setting.name: setting for setting in declared}
    for name in given:
        if name not in by_name:
            raise unknown_name("setting", name, by_name, name)
    return {name: s.parse(given[name]) if name in given else s.default for name, s in by_name.items()}
