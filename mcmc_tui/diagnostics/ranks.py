"""Ranks, normal scores and quantiles, a row at a time. Tied values share their mean rank."""

import functools
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.marginal import Floats

Indices = NDArray[np.intp]


def uniform_ranks(rows: Floats) -> Floats:
    """Each value's place in its row, between 0 and 1."""
    order = rows.argsort(axis=1)
    return _unsorted((_doubled_ranks(_novelty(_taken(rows, order))) + 1) / (2 * rows.shape[1]), order)


def normal_scores(halves: Floats) -> tuple[Floats, Floats]:
    """For split chains: the normal scores of the draws, and of their distances from the median."""
    rows = halves.reshape(len(halves), -1)
    middle = rows.shape[1] // 2
    order = rows.argsort(axis=1)
    ordered = _taken(rows, order)
    is_new = _novelty(ordered)
    # Outwards from the median, the distances are two sorted runs, which a stable sort merely merges.
    ordered -= ordered[:, middle - 1 : middle + 1].mean(axis=1, keepdims=True)
    np.abs(ordered, out=ordered)
    ordered[:, :middle] = ordered[:, middle - 1 :: -1]
    merged = ordered.argsort(axis=1, kind="stable")
    is_further = _novelty(_taken(ordered, merged))
    del ordered  # in a long run of few parameters, each copy counts
    np.subtract(middle - 1, merged, out=merged, where=merged < middle)
    merged = _taken(order, merged)
    bulk = _scores(is_new, order)
    del order
    return bulk.reshape(halves.shape), _scores(is_further, merged).reshape(halves.shape)


def quantile(ordered: Floats, probability: float) -> Floats:
    """Of sorted rows, interpolating as NumPy and R do by default."""
    place = probability * (ordered.shape[1] - 1)
    below, above = ordered[:, int(place)], ordered[:, int(np.ceil(place))]
    return below + (above - below) * (place % 1)


def _scores(is_new: NDArray[np.bool_], order: Indices) -> Floats:
    return _unsorted(_score_table(order.shape[1]).take(_doubled_ranks(is_new)), order)


@functools.lru_cache(maxsize=1)
def _score_table(size: int) -> Floats:
    """Blom's score for each rank and half rank."""
    depths = np.sqrt(-np.log((np.arange(size) / 2 + 5 / 8) / (size + 1 / 4)))
    lower = np.interp(depths, *_normal_quantiles())
    return np.concatenate([lower, -lower[-2::-1]])


@functools.cache
def _normal_quantiles() -> tuple[Floats, Floats]:
    """Against sqrt(-log p) they lie so nearly on a line that interpolation is good to 1e-8, without SciPy's import."""
    depths = np.sqrt(np.log(2)) + np.linspace(0, 2.1, 12_000) ** 2
    return depths, np.array(list(map(NormalDist().inv_cdf, np.exp(-(depths**2)).tolist())))


def _novelty(ordered: Floats) -> NDArray[np.bool_]:
    """Where a value of sorted rows differs from the one before."""
    is_new = np.ones(ordered.shape, dtype=bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=is_new[:, 1:])
    return is_new


def _doubled_ranks(is_new: NDArray[np.bool_]) -> Indices:
    """Twice the rank, counted from 0, of each value in sorted rows: a whole number even for ties."""
    count, size = is_new.shape
    starts = np.flatnonzero(is_new)
    lengths = np.diff(starts, append=is_new.size)
    starts *= 2
    starts += lengths
    doubled = np.repeat(starts, lengths).reshape(count, size)
    doubled -= 2 * size * np.arange(count)[:, None] + 1
    return doubled


def _flat(order: Indices) -> Indices:
    """Indices into the flattened rows, which NumPy follows twice as fast as those along an axis."""
    return order + order.shape[1] * np.arange(len(order))[:, None] if len(order) > 1 else order


def _taken(rows: NDArray, order: Indices) -> NDArray:
    return rows.take(_flat(order))


def _unsorted(ordered: Floats, order: Indices) -> Floats:
    rows = np.empty(ordered.size)
    rows[_flat(order)] = ordered
    return rows.reshape(ordered.shape)
