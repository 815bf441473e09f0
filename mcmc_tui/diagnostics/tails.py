"""Pareto k: how heavy a tail is. The variance is infinite from 0.5, and the mean from 1."""

import numpy as np

from mcmc_tui.marginal import Floats

_SHORTEST_TAIL = 20
_GRID = 24


def tail_length(size: int) -> int:
    """As in Pareto smoothing (Vehtari, Simpson, Gelman, Yao and Gabry 2024)."""
    return int(min(size / 5, 3 * size**0.5))


def pareto_k(ordered: Floats) -> Floats:
    """Of the heavier tail of each sorted row. NaN where both are too short or too tied to fit."""
    length = tail_length(ordered.shape[1])
    if length < _SHORTEST_TAIL:
        return np.full(len(ordered), np.nan)
    lower = ordered[:, length, None] - ordered[:, length - 1 :: -1]
    upper = ordered[:, -length:] - ordered[:, -length - 1, None]
    return np.fmax(_shape(lower), _shape(upper))


def _shape(excess: Floats) -> Floats:
    """The generalised Pareto shape of sorted excesses, by the posterior mean of Zhang and Stephens (2009)."""
    length = excess.shape[1]
    with np.errstate(all="ignore"):
        excess = excess / excess[:, int(length / 4 + 0.5) - 1, None]
        grid = 1 / excess[:, -1:] + (1 - np.sqrt(_GRID / (np.arange(_GRID) + 0.5))) / 3
        shapes = np.log1p(-grid[:, :, None] * excess[:, None]).mean(axis=2)
        likelihood = length * (np.log(-grid / shapes) - shapes - 1)
        weights = np.exp(likelihood - likelihood.max(axis=1, keepdims=True))
        best = np.vecdot(grid, weights) / weights.sum(axis=1)
        return np.log1p(-best[:, None] * excess).mean(axis=1)
