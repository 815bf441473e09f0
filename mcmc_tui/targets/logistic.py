"""Logistic regression on seeded data, with N(0, 1) priors.

`data` holds each row's predictors times its outcome's sign, as blocks of rows stored column by column.
A block is read for the logits and again for the gradient while it is still in the processor's cache.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from mcmc_tui import memory
from mcmc_tui.engine import disjoint, inlined, jitable
from mcmc_tui.engine.arrays import TEMPORARY_SIZE, copied, temporary
from mcmc_tui.marginal import Floats
from mcmc_tui.settings import Setting
from mcmc_tui.targets.decay import decay
from mcmc_tui.targets.model import Model, Target
from mcmc_tui.trace import element_names

_ROWS = TEMPORARY_SIZE  # in a block; the last is filled up with zeros
_COLUMNS = 4  # taken together, which saves loads and stores
_HEADER = 8  # keeps the blocks aligned; the first number cancels the filling's share of the density


@inlined
def _four_columns(block: Floats, first: int) -> tuple[Floats, Floats, Floats, Floats]:
    columns = block[first * _ROWS :]
    return columns, columns[_ROWS:], columns[2 * _ROWS :], columns[3 * _ROWS :]


@inlined
@disjoint
def _fill_logits(logits: Floats, block: Floats, beta: Floats) -> None:
    for i in range(_ROWS):
        logits[i] = 0.0
    grouped = len(beta) - len(beta) % _COLUMNS
    for k in range(0, grouped, _COLUMNS):
        a, b, c, d = _four_columns(block, k)
        for_a, for_b, for_c, for_d = beta[k], beta[k + 1], beta[k + 2], beta[k + 3]
        for i in range(_ROWS):
            logits[i] += for_a * a[i] + for_b * b[i] + for_c * c[i] + for_d * d[i]
    for k in range(grouped, len(beta)):
        column, coefficient = block[k * _ROWS :], beta[k]
        for i in range(_ROWS):
            logits[i] += coefficient * column[i]


@inlined
def _logits_to_residuals(values: Floats) -> float:
    """Returns the log likelihood. One log of a product stands in for a log for each row."""
    linear, product = 0.0, 1.0
    for i in range(_ROWS):
        logit = values[i]
        odds = decay(abs(logit))
        linear += logit - abs(logit)
        product *= 1 + odds
        values[i] = (odds if logit > 0 else 1.0) / (1 + odds)
    return 0.5 * linear - np.log(product)


@inlined
def _add_gradient(gradient: Floats, block: Floats, residuals: Floats) -> None:
    grouped = len(gradient) - len(gradient) % _COLUMNS
    for k in range(0, grouped, _COLUMNS):
        a, b, c, d = _four_columns(block, k)
        for_a = for_b = for_c = for_d = 0.0
        for i in range(_ROWS):
            for_a += a[i] * residuals[i]
            for_b += b[i] * residuals[i]
            for_c += c[i] * residuals[i]
            for_d += d[i] * residuals[i]
        gradient[k] += for_a
        gradient[k + 1] += for_b
        gradient[k + 2] += for_c
        gradient[k + 3] += for_d
    for k in range(grouped, len(gradient)):
        column, total = block[k * _ROWS :], 0.0
        for i in range(_ROWS):
            total += column[i] * residuals[i]
        gradient[k] += total


@inlined
def _evaluate(beta: Floats, gradient: Floats, data: Floats, wants_gradient: bool) -> float:
    total, values = data[0], temporary()
    for k in range(len(beta)):
        total -= 0.5 * beta[k] * beta[k]
        if wants_gradient:
            gradient[k] = -beta[k]
    for start in range(_HEADER, len(data), _ROWS * len(beta)):
        _fill_logits(values, data[start:], beta)
        total += _logits_to_residuals(values)
        if wants_gradient:
            _add_gradient(gradient, data[start:], values)
    return total


@jitable
def with_gradient(position: Floats, gradient: Floats, data: Floats) -> float:
    return _evaluate(position, gradient, data, True)


@jitable
def without_gradient(position: Floats, gradient: Floats, data: Floats) -> float:
    return _evaluate(position, gradient, data, False)


def observations(rows: int, coefficients: int) -> tuple[Floats, Floats]:
    """Predictors, and outcomes of 0 or 1."""
    rng = np.random.default_rng(20240101)
    predictors, beta = rng.standard_normal((rows, coefficients)), rng.standard_normal(coefficients)
    return predictors, (rng.random(rows) < 1 / (1 + np.exp(-predictors @ beta))).astype(float)


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    rows, coefficients = settings["rows"], settings["coefficients"]
    memory.require(40 * rows * coefficients, "This table of data", "Use fewer rows or coefficients.", "rows")
    predictors, outcomes = observations(rows, coefficients)
    filling = -rows % _ROWS
    signed = np.pad(predictors * (2 * outcomes[:, None] - 1), ((0, filling), (0, 0)))
    blocks = signed.reshape(-1, _ROWS, coefficients).transpose(0, 2, 1)
    data = copied(np.append(np.full(_HEADER, filling * math.log(2)), blocks))
    return Model(coefficients, element_names("beta", (coefficients,)), with_gradient, without_gradient, data)


LOGISTIC = Target(
    "logistic",
    "A regression on a thousand rows, where each gradient has a price.",
    _build,
    (
        Setting("rows", int, 1000, "Observations.", low=1, high=1_000_000),
        Setting("coefficients", int, 25, "Predictors, each with a coefficient.", low=1, high=2000),
    ),
)
