"""Maps between the sampler's unconstrained position and the flat vector of constrained values.

A bound is a logarithm or a logit, an ordered vector is its first element and the logarithms of its
gaps, and a simplex breaks a stick. `blocks` holds a BLOCK for each Piece.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.engine import jitable
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.user.constraints import BOUNDED, ORDERED

# `free` and `value` are the block's offsets in the position and in the values.
BLOCK = np.dtype([("free", "i8"), ("value", "i8"), ("kind", "i8"), ("size", "i8"), ("low", "f8"), ("high", "f8")])
Blocks = NDArray[Any]


@jitable
def constrain(position: Floats, values: Floats, blocks: Blocks) -> float:
    """Fill `values` and return the log Jacobian, which is -inf if rounding puts a value on its boundary."""
    log_jacobian = 0.0
    for block in blocks:
        free, out = position[block["free"] :], values[block["value"] : block["value"] + block["size"]]
        if block["kind"] == BOUNDED:
            log_jacobian += _constrain_bounded(free, out, block["low"], block["high"])
        elif block["kind"] == ORDERED:
            log_jacobian += _constrain_ordered(free, out)
        else:
            log_jacobian += _constrain_simplex(free, out)
    return log_jacobian


@jitable
def constrain_rows(positions: Floats, values: Floats, blocks: Blocks) -> None:
    for row in range(len(positions)):
        constrain(positions[row], values[row], blocks)


@jitable
def pull_back(position: Floats, slopes: Floats, gradient: Floats, blocks: Blocks) -> None:
    """The chain rule: from `slopes` with respect to the values, fill the gradient of log density plus Jacobian."""
    for block in blocks:
        free, out = position[block["free"] :], gradient[block["free"] :]
        given = slopes[block["value"] : block["value"] + block["size"]]
        if block["kind"] == BOUNDED:
            _pull_back_bounded(free, given, out, block["low"], block["high"])
        elif block["kind"] == ORDERED:
            _pull_back_ordered(free, given, out)
        else:
            _pull_back_simplex(free, given, out)


def unconstrain(values: Floats, blocks: Blocks) -> Floats:
    """Positions for rows of values. A value that breaks its constraint gives NaN or an infinity."""
    with np.errstate(all="ignore"):
        return np.hstack([_unconstrain_block(values[:, b["value"] : b["value"] + b["size"]], b) for b in blocks])


def _unconstrain_block(values: Floats, block: np.void) -> Floats:
    if block["kind"] == BOUNDED:
        low, high = block["low"], block["high"]
        if low == -np.inf:
            return values if high == np.inf else -np.log(high - values)
        return np.log(values - low) - (0.0 if high == np.inf else np.log(high - values))
    if block["kind"] == ORDERED:
        return np.hstack([values[:, :1], np.log(np.diff(values))])
    mean_of_rest = np.cumsum(values[:, :0:-1], axis=1) / np.arange(1, block["size"])
    free = np.log(values[:, :-1]) - np.log(mean_of_rest[:, ::-1])
    return np.where(np.isclose(values.sum(axis=1, keepdims=True), 1.0) & (values[:, 1:] > 0), free, np.nan)


@jitable
def _shares(logit: float) -> tuple[float, float]:
    """p and 1 - p, each to full precision."""
    odds = np.exp(-abs(logit))
    smaller, larger = odds / (1.0 + odds), 1.0 / (1.0 + odds)
    return (smaller, larger) if logit < 0 else (larger, smaller)


@jitable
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
