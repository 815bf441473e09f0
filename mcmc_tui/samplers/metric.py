"""The metric, as a linear map L from a space where the target is round to the model's own.

Momenta and proposal noise are standard normal in the round space, so energies and U-turn checks need
no metric. L = diag(scale) (I + sum of stretch_k u_k u_k') with orthonormal u_k. No directions make it
diagonal, and a full set makes it dense.
"""

from typing import NamedTuple

import numpy as np

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.engine.arrays import copied, zeros
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers.vectors import copy, dot


class Metric(NamedTuple):
    scale: Floats
    directions: Floats  # rank x dimension
    stretches: Floats
    scratch: Floats


def new_metric(scale: Floats, directions: Floats | None = None, stretches: Floats | None = None) -> Metric:
    if directions is None or stretches is None:
        directions, stretches = np.empty((0, len(scale))), np.empty(0)
    return Metric(copied(scale), copied(directions), copied(stretches), zeros(len(scale)))


def as_matrix(metric: Metric, rows: list[int]) -> Floats:
    """Some rows of L."""
    stretched = (metric.directions.T[rows] * metric.stretches) @ metric.directions
    stretched[range(len(rows)), rows] += 1
    return metric.scale[rows, None] * stretched


@inlined
def drift(position: Floats, momentum: Floats, metric: Metric, time: float) -> None:
    """position += time L momentum"""
    if len(metric.stretches):
        _drift_stretched(position, momentum, metric, time)
    else:
        _add_scaled(position, momentum, metric.scale, time)


@inlined
def kick(momentum: Floats, gradient: Floats, metric: Metric, time: float) -> None:
    """momentum += time L' gradient"""
    if len(metric.stretches):
        _kick_stretched(momentum, gradient, metric, time)
    else:
        _add_scaled(momentum, gradient, metric.scale, time)


@inlined
def _add_scaled(target: Floats, vector: Floats, scale: Floats, factor: float) -> None:
    for i in range(len(target)):
        target[i] += factor * scale[i] * vector[i]


@jitable
def _drift_stretched(position: Floats, momentum: Floats, metric: Metric, time: float) -> None:
    copy(metric.scratch, momentum)
    _stretch_scratch(metric)
    _add_scaled(position, metric.scratch, metric.scale, time)


@jitable
def _kick_stretched(momentum: Floats, gradient: Floats, metric: Metric, time: float) -> None:
    for i in range(len(momentum)):
        metric.scratch[i] = metric.scale[i] * gradient[i]
    _stretch_scratch(metric)
    for i in range(len(momentum)):
        momentum[i] += time * metric.scratch[i]


@jitable
def _stretch_scratch(metric: Metric) -> None:
    vector = metric.scratch
    for k in range(len(metric.stretches)):
        direction = metric.directions[k]
        extra = metric.stretches[k] * dot(direction, vector)
        for i in range(len(vector)):
            vector[i] += extra * direction[i]
