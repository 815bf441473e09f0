"""Round values to label an axis with, and short ways to write numbers."""

import math
from functools import lru_cache

from mcmc_tui.plots.scale import Scale, round_step

Ticks = tuple[tuple[float, str], ...]  # each a fraction of the axis, and its label


@lru_cache(maxsize=512)
def ticks(scale: Scale, most: int) -> Ticks:
    """At most `most` ticks, but two where two can be had."""
    for count in range(max(most, 1), max(most, 1) + 4):
        labelled = _log_ticks(scale, count) if scale.log else _even_ticks(scale.low, scale.high, count, scale.whole)
        if len(labelled) >= min(2, most):
            break
    return tuple((min(max(float(scale.fraction(value)), 0.0), 1.0), label) for value, label in labelled)


def _even_ticks(low: float, high: float, most: int, whole: bool = False) -> list[tuple[float, str]]:
    step = round_step(max((high - low) / (most + 1), whole))
    while len(multiples := range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)) > most:
        step = round_step(step * 1.5)
    return [(index * step, _label(index * step, step, max(abs(low), abs(high)))) for index in multiples]


def _log_ticks(scale: Scale, most: int) -> list[tuple[float, str]]:
    low, high = scale.low / math.log(10), scale.high / math.log(10)
    if high - low < 1:
        return _even_ticks(10**low, 10**high, most)
    decades = range(math.floor(low), math.floor(high) + 1)
    for digits in ((1, 2, 5), (1, 3)):
        values = [d * 10.0**power for power in decades for d in digits if low <= power + math.log10(d) <= high]
        if len(values) <= most:
            break
    else:
        values = [10.0 ** round(power) for power, _ in _even_ticks(low, high, most, whole=True)]
    return [(value, _label(value, value, value)) for value in values]


def _label(value: float, step: float, size: float) -> str:
    """With just the digits that tell one tick from the next, in one notation for all ticks up to `size`."""
    last_digit = math.floor(math.log10(step) + 1e-9)
    if value == 0:
        return "0"
    if size >= 1e9 or size < 1e-3:
        return _scientific(value, max(0, math.floor(math.log10(abs(value)) + 1e-9) - last_digit))
    for power, suffix in ((6, "M"), (3, "k")):
        if size >= max(10**power, 10_000) and last_digit >= power - 1:
            return f"{value / 10**power:g}{suffix}"
    return f"{value:.{max(0, -last_digit)}f}"


def _scientific(value: float, decimals: int) -> str:
    mantissa, exponent = f"{value:.{decimals}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def brief(value: float | None, digits: int = 3) -> str:
    """A number to about `digits` significant digits, or a dash if there is none."""
    if value is None or math.isnan(value):
        return "-"
    if value == 0 or math.isinf(value):
        return f"{value:g}"
    if not 1e-4 <= abs(value) < 1e7:
        return _scientific(value, digits - 1)
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
