"""Maps between the sampler's unconstrained position and the flat vector of constrained values.

A bound is a logarithm or a logit, an ordered vector is its first element and the logarithms of its
gaps, and a simplex breaks a stick. `pieces` holds the four numbers of each Piece, one after another.
"""

import numpy as np

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.marginal import Floats

BOUNDED, ORDERED, SIMPLEX = range(3)


@inlined
def constrain(position: Floats, values: Floats, pieces: Floats) -> float:
    """Fill `values` and return the log Jacobian, which is -inf if rounding puts a value on its boundary."""
    log_jacobian, taken, filled = 0.0, 0, 0
    for at in range(0, len(pieces), 4):
        kind, size = pieces[at], int(pieces[at + 1])
        free, out = position[taken:], values[filled : filled + size]
        if kind == BOUNDED:
            log_jacobian += _constrain_bounded(free, out, pieces[at + 2], pieces[at + 3])
        elif kind == ORDERED:
            log_jacobian += _constrain_ordered(free, out)
        else:
            log_jacobian += _constrain_simplex(free, out)
        taken, filled = taken + size - int(kind == SIMPLEX), filled + size
    return log_jacobian


def constrain_rows(positions: Floats, values: Floats, pieces: Floats) -> int:
    """Fill a row of `values` for each position, and count those that fell on a boundary."""
    outside = 0
    for row in range(len(positions)):
        outside += int(not constrain(positions[row], values[row], pieces) > -np.inf)
    return outside


@jitable
def pull_back(position: Floats, slopes: Floats, gradient: Floats, pieces: Floats) -> None:
    """The chain rule: from `slopes` with respect to the values, fill the gradient of log density plus Jacobian."""
    taken, filled = 0, 0
    for at in range(0, len(pieces), 4):
        kind, size = pieces[at], int(pieces[at + 1])
        free, given, out = position[taken:], slopes[filled : filled + size], gradient[taken:]
        if kind == BOUNDED:
            _pull_back_bounded(free, given, out, pieces[at + 2], pieces[at + 3])
        elif kind == ORDERED:
            _pull_back_ordered(free, given, out)
        else:
            _pull_back_simplex(free, given, out)
        taken, filled = taken + size - int(kind == SIMPLEX), filled + size


def unconstrain(values: Floats, kind: int, low: float, high: float) -> Floats:
    """The position for the values of one Piece. A value that breaks its constraint gives NaN or an infinity."""
    if kind == BOUNDED:
        if low == -np.inf:
            return values if high == np.inf else -np.log(high - values)
        return np.log(values - low) - (0.0 if high == np.inf else np.log(high - values))
    if kind == ORDERED:
        return np.append(values[0], np.log(np.diff(values)))
    mean_of_rest = np.cumsum(values[:0:-1]) / np.arange(1, len(values))
    free = np.log(values[:-1]) - np.log(mean_of_rest[::-1])
    return np.where(np.isclose(values.sum(), 1.0) & (values[1:] > 0), free, np.nan)


@jitable
def _shares(logit: float) -> tuple[float, float]:
    """p and 1 - p, each to full precision."""
    odds = np.exp(-abs(logit))
    smaller, larger = odds / (1.0 + odds), 1.0 / (1.0 + odds)
    return (smaller, larger) if logit < 0 else (larger, smaller)


@inlined
def _constrain_bounded(free: Floats, values: Floats, low: float, high: float) -> float:
    log_jacobian = 0.0
    for i in range(len(values)):
        if low == -np.inf and high == np.inf:
            values[i] = free[i]
        elif high == np.inf:
            values[i] = low + np.exp(free[i])
            log_jacobian += free[i]
        elif low == -np.inf:
            values[i] = high - np.exp(-free[i])
            log_jacobian -= free[i]
        else:
            below, above = _shares(free[i])
            values[i] = low + (high - low) * below if free[i] < 0 else high - (high - low) * above
            log_jacobian += np.log((high - low) * below * above)
        if not low < values[i] < high:
            log_jacobian = -np.inf
    return log_jacobian


@jitable
def _pull_back_bounded(free: Floats, slopes: Floats, gradient: Floats, low: float, high: float) -> None:
    for i in range(len(slopes)):
        if low == -np.inf and high == np.inf:
            gradient[i] = slopes[i]
        elif high == np.inf:
            gradient[i] = slopes[i] * np.exp(free[i]) + 1.0
        elif low == -np.inf:
            gradient[i] = slopes[i] * np.exp(-free[i]) - 1.0
        else:
            below, above = _shares(free[i])
            gradient[i] = slopes[i] * (high - low) * below * above + above - below


@jitable
def _constrain_ordered(free: Floats, values: Floats) -> float:
    log_jacobian = 0.0
    values[0] = free[0]
    for i in range(1, len(values)):
        values[i] = values[i - 1] + np.exp(free[i])
        log_jacobian += free[i] if values[i - 1] < values[i] < np.inf else -np.inf
    return log_jacobian


@jitable
def _pull_back_ordered(free: Floats, slopes: Floats, gradient: Floats) -> None:
    later = 0.0
    for i in range(len(slopes) - 1, 0, -1):
        later += slopes[i]
        gradient[i] = later * np.exp(free[i]) + 1.0
    gradient[0] = later + slopes[0]


@jitable
def _constrain_simplex(free: Floats, values: Floats) -> float:
    """The shift by log(last - i) puts equal shares at the origin. The Jacobian is the product of the values."""
    log_jacobian, stick, last = 0.0, 1.0, len(values) - 1
    for i in range(last):
        taken, left = _shares(free[i] - np.log(last - i))
        values[i] = stick * taken
        log_jacobian += np.log(values[i]) if values[i] < 1.0 else -np.inf
        stick *= left
    values[last] = stick
    return log_jacobian + np.log(stick) if stick < 1.0 else -np.inf


@jitable
def _pull_back_simplex(free: Floats, slopes: Floats, gradient: Floats) -> None:
    last = len(slopes) - 1
    mean_slope = slopes[last]  # of the elements after i, weighted by their values
    for i in range(last - 1, -1, -1):
        taken, left = _shares(free[i] - np.log(last - i))
        gradient[i] = taken * left * (slopes[i] - mean_slope)
        mean_slope = taken * slopes[i] + left * mean_slope
    stick = 1.0
    for i in range(last):
        taken, left = _shares(free[i] - np.log(last - i))
        gradient[i] = stick * gradient[i] + left - taken * (last - i)
        stick *= left
