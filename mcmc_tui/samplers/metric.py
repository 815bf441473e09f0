"""The metric, as a linear map L from a space where the target is round to the model's own.

Momenta and proposal noise are standard normal in the round space, so energies and U-turn checks need
no metric. L = diag(scale) (I + sum of stretch_k u_k u_k') with orthonormal u_k. No directions make it
diagonal, and a full set makes it dense.
"""

from typing import NamedTuple

import numpy as np

from mcmc_tui.engine import disjoint, inlined, jitable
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


@jitable
@disjoint
def drift(position: Floats, momentum: Floats, metric: Metric, time: float) -> None:
    """position += time L momentum"""
    copy(metric.scratch, momentum)
    _stretch_scratch(metric)
    for i in range(len(position)):
        position[i] += time * metric.scale[i] * metric.scratch[i]


@inlined
@disjoint
def kick(momentum: Floats, gradient: Floats, metric: Metric, time: float) -> float:
    """momentum += time L' gradient. Returns the kinetic energy."""
    if len(metric.stretches):
        return _kick_stretched(momentum, gradient, metric, time)
    squares = 0.0
    for i in range(len(momentum)):
        pushed = momentum[i] + time * metric.scale[i] * gradient[i]
        momentum[i] = pushed
        squares += pushed * pushed
    return 0.5 * squares


@inlined
@disjoint
def kick_and_drift(
    position: Floats, momentum: Floats, gradient: Floats, origin: Floats, metric: Metric, time: float
) -> None:
    """Half a kick and a whole drift, which a diagonal metric allows in one pass. `origin` gets the old position."""
    if len(metric.stretches):
        copy(origin, position)
        _kick_stretched(momentum, gradient, metric, 0.5 * time)
        drift(position, momentum, metric, time)
        return
    for i in range(len(position)):
        reach = time * metric.scale[i]
        pushed = momentum[i] + 0.5 * reach * gradient[i]
        momentum[i] = pushed
        origin[i] = position[i]
        position[i] += reach * pushed


@jitable
@disjoint
def _kick_stretched(momentum: Floats, gradient: Floats, metric: Metric, time: float) -> float:
    for i in range(len(momentum)):
        metric.scratch[i] = metric.scale[i] * gradient[i]
    _stretch_scratch(metric)
    squares = 0.0
    for i in range(len(momentum)):
        momentum[i] += time * metric.scratch[i]
        squares += momentum[i] * momentum[i]
    return 0.5 * squares


@jitable
@disjoint
def _stretch_scratch(metric: Metric) -> None:
    vector, directions, stretches = metric.scratch, metric.directions, metric.stretches
    grouped = len(stretches) - len(stretches) % 4
    for k in range(0, grouped, 4):  # they are orthogonal, so none of the four need wait for another
        a, b, c, d = directions[k], directions[k + 1], directions[k + 2], directions[k + 3]
        along_a = along_b = along_c = along_d = 0.0
        for i in range(len(vector)):
            along_a += a[i] * vector[i]
            along_b += b[i] * vector[i]
            along_c += c[i] * vector[i]
            along_d += d[i] * vector[i]
        along_a, along_b = along_a * stretches[k], along_b * stretches[k + 1]
        along_c, along_d = along_c * stretches[k + 2], along_d * stretches[k + 3]
        for i in range(len(vector)):
            vector[i] += along_a * a[i] + along_b * b[i] + along_c * c[i] + along_d * d[i]
    for k in range(grouped, len(stretches)):
        direction = directions[k]
        extra = stretches[k] * dot(direction, vector)
        for i in range(len(vector)):
            vector[i] += extra * direction[i]
