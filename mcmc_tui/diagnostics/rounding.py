"""Numbers with only the digits that their Monte Carlo error supports."""

import math

UNDEFINED = "-"
_MOST_DIGITS = 12


def by_mcse(value: float, mcse: float) -> str:
    """`value` down to the first digit of `mcse`, or its second after a 1. With no MCSE, to four digits."""
    if not math.isfinite(value):
        return UNDEFINED if math.isnan(value) else f"{value:g}"
    if not 0 < mcse < math.inf:
        return _tidy(f"{value:.4g}")
    place = math.floor(math.log10(mcse) - math.log10(2) + 1e-9)
    size = math.floor(math.log10(max(abs(value), mcse)))
    place = max(place, size + 1 - _MOST_DIGITS)
    if place <= 4 and (place >= -5 or size >= -2):
        return f"{round(float(value), -place) + 0.0:.{max(0, -place)}f}"
    if abs(value) < 10.0**place / 2:
        return "0"
    return _tidy(f"{value:.{max(0, math.floor(math.log10(abs(value))) - place)}e}")


def ess_text(ess: float) -> str:
    """Rounded down, so that an ESS under a limit never reads as the limit."""
    return f"{math.floor(ess):,}" if math.isfinite(ess) else UNDEFINED


def rhat_text(rhat: float) -> str:
    if math.isnan(rhat):
        return UNDEFINED
    return f"{rhat:.3f}" if rhat < 1.1 else f"{rhat:.2f}" if rhat < 100 else ">99"


def percent(share: float) -> str:
    """A share that is neither none nor all never reads as either."""
    value = 100 * share
    if 0 < value < 0.001:
        return "<0.001%"
    if 99.9 < value < 100:
        return ">99.9%"
    if 10 <= value < 99 or value in (0, 100):
        return f"{value:.0f}%"
    return f"{value:.1f}%" if value >= 0.1 else f"{value:.1g}%"


def _tidy(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa
