"""Metrics estimated from a window of warmup. This runs a few times a chain, so it is never compiled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.blas import one_thread
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers.metric import Metric, new_metric

_SETTLED_ROWS = 40  # enough to trust the spread of the draws themselves
_RIDGE = 1e-7
_LOW_RANK_CUTOFF = 2.0  # variance ratios nearer to 1 than this are not worth a direction
_NEGLIGIBLE_MISFIT = 0.02


class Window(NamedTuple):
    """Evenly spaced draws, and the gradient at each, from `iterations` iterations."""

    positions: Floats
    gradients: Floats
    iterations: int


def from_gradient(gradient: Floats) -> Metric:
    """A first guess: for a normal, the gradient one unit from the mean is the precision."""
    size = np.abs(gradient)
    return new_metric(np.clip(np.where(size > 0, size, 1.0) ** -0.5, 1e-10, 1e4))


def stan_diagonal(window: Window, former: Metric) -> Metric:
    """Stan's regularised variance of the draws."""
    rows = window.iterations
    return new_metric(np.sqrt((rows * window.positions.var(axis=0, ddof=1) + 5e-3) / (rows + 5)))


def spread_diagonal(window: Window, former: Metric) -> Metric:
    """The spread of the draws, for samplers with no gradients."""
    spread = _spread(_centred(window.positions))
    return new_metric(np.where(_has_moved(window) & (spread > 0), spread, former.scale))


def covariance(window: Window, former: Metric) -> Metric:
    """The covariance of a random walk's draws, shrunk toward its diagonal until there are enough moves."""
    rows, dimension = window.positions.shape
    moves = np.any(np.diff(window.positions, axis=0), axis=1).sum() * window.iterations / rows
    if moves < 2 * dimension + 2:
        return former
    scale = spread_diagonal(window, former).scale
    # A random walk needs about `dimension` moves for each independent draw.
    shrinkage = max(dimension**2 / moves, dimension / rows) ** 2
    if shrinkage >= 1:
        return new_metric(np.sqrt(scale * former.scale))
    draws = _centred(window.positions) / scale
    with one_thread():
        variances, directions = np.linalg.eigh(draws.T @ draws / rows)
    return new_metric(scale, directions.T, np.sqrt((1 - shrinkage) * variances + shrinkage) - 1)


def fisher_diagonal(window: Window, former: Metric) -> Metric:
    """The diagonal that brings the target nearest a standard normal in Fisher divergence (arXiv 2603.18845)."""
    return new_metric(_fisher_scale(window, _centred(window.positions), _centred(window.gradients), former))


def fisher_dense(window: Window, former: Metric) -> Metric:
    return _fisher_stretched(window, former, cutoff=1.0)


def fisher_low_rank(window: Window, former: Metric) -> Metric:
    return _fisher_stretched(window, former, _LOW_RANK_CUTOFF)


def fisher_chosen(window: Window, former: Metric) -> Metric:
    """The low-rank metric if it halves the diagonal's misfit on draws that it was not fitted to."""
    draws, gradients = _centred(window.positions), _centred(window.gradients)
    diagonal = new_metric(_fisher_scale(window, draws, gradients, former))
    if len(draws) < _SETTLED_ROWS / 2:
        return diagonal
    split = 3 * len(draws) // 4
    with one_thread():
        if not _may_gain(draws / diagonal.scale, gradients * diagonal.scale):
            return diagonal
        fitted = _fit_directions(draws[:split], gradients[:split], diagonal.scale, _LOW_RANK_CUTOFF)
        held_out = _centred(draws[split:]), _centred(gradients[split:])
        before, after = (_misfit(*_rounded(*held_out, metric)) for metric in (diagonal, fitted))
    return fitted if after < before / 2 else diagonal


def _may_gain(draws: Floats, gradients: Floats) -> bool:
    """A cheap first look: whether a good share of the misfit is linear in the draws, alike in both halves of them."""
    stray, along, half = draws + gradients, (draws - gradients) / 2, len(draws) // 2
    misfit = np.vdot(stray, stray) / len(draws)
    if not misfit > _NEGLIGIBLE_MISFIT:
        return False
    if draws.shape[1] < half:
        shared = np.vdot(stray[:half].T @ along[:half], stray[half:].T @ along[half:])
    else:  # the same sum, by way of smaller products
        shared = np.vdot(stray[:half] @ stray[half:].T, along[:half] @ along[half:].T)
    return bool(shared / half**2 > misfit / 4)


def _fisher_scale(window: Window, draws: Floats, gradients: Floats, former: Metric) -> Floats:
    spread, gradient_spread = _spread(draws), _spread(gradients)
    scale = np.sqrt(spread / gradient_spread)
    if len(draws) >= _SETTLED_ROWS:
        # On a smooth target the scale is at most the spread. More means a gradient that hardly varies.
        scale = np.fmin(scale, 2 * spread)
    else:
        scale[spread * gradient_spread < 1e-9] = np.nan
    return np.where(_has_moved(window) & np.isfinite(scale) & (scale > 0), scale, former.scale)


def _fisher_stretched(window: Window, former: Metric, cutoff: float) -> Metric:
    draws, gradients = _centred(window.positions), _centred(window.gradients)
    scale = _fisher_scale(window, draws, gradients, former)
    if len(draws) < _SETTLED_ROWS / 2:
        return new_metric(scale)
    with one_thread():
        return _fit_directions(draws, gradients, scale, cutoff)


def _fit_directions(draws: Floats, gradients: Floats, scale: Floats, cutoff: float) -> Metric:
    """The geometric mean of the draws' covariance and the inverse of the gradients', where the data reach."""
    rows, dimension = draws.shape
    both = np.concatenate([draws / scale, gradients * scale]) / np.sqrt(rows)
    # A coordinate with a flat density says nothing of its correlations. On a narrow ridge the covariance with the
    # gradient is mostly noise, and may be positive too, but there the gradient varies widely.
    is_flat = (np.einsum("ij,ij->j", draws, gradients) >= 0) & (_spread(draws) * _spread(gradients) < 1)
    both[:, is_flat] = 0
    if not (np.isfinite(both).all() and both.any()):
        return new_metric(scale)
    basis = _row_space(both) if dimension > rows else None
    if basis is not None:
        both = both @ basis.T
    ridge = _RIDGE * np.eye(both.shape[1])
    of_draws, of_gradients = (half.T @ half + ridge for half in (both[:rows], both[rows:]))
    precisions, axes = np.linalg.eigh(of_gradients)
    root = np.sqrt(np.maximum(precisions, _RIDGE))
    squares, turn = np.linalg.eigh((axes * root).T @ of_draws @ (axes * root))
    factor = (axes / root) @ turn * np.maximum(squares, _RIDGE**2) ** 0.25
    variances, directions = np.linalg.eigh(factor @ factor.T)
    variances = np.maximum(variances, _RIDGE**2)
    # The diagonal takes the typical variance, so that few directions differ from it.
    typical = np.sqrt(variances[len(variances) // 2] * variances[(len(variances) - 1) // 2])
    ratios = variances / typical
    kept = (ratios >= cutoff) | (ratios <= 1 / cutoff)
    chosen = directions.T[kept]
    return new_metric(scale * np.sqrt(typical), chosen if basis is None else chosen @ basis, np.sqrt(ratios[kept]) - 1)


def _row_space(rows: Floats) -> Floats:
    """An orthonormal basis, as rows, for all but the faintest directions."""
    weights, mixtures = np.linalg.eigh(rows @ rows.T)
    kept = weights > 1e-9 * weights[-1]
    basis: Floats = (mixtures[:, kept] / np.sqrt(weights[kept])).T @ rows
    return basis


def _rounded(draws: Floats, gradients: Floats, metric: Metric) -> tuple[Floats, Floats]:
    """Draws and gradients in the metric's round space."""
    draws, gradients = draws / metric.scale, gradients * metric.scale
    shrinks = 1 / (1 + metric.stretches) - 1
    return (
        draws + (draws @ metric.directions.T * shrinks) @ metric.directions,
        gradients + (gradients @ metric.directions.T * metric.stretches) @ metric.directions,
    )


def _misfit(draws: Floats, gradients: Floats) -> float:
    """0 if gradients point straight back along the draws, as on a round normal, and more as they stray."""
    return float(np.sqrt(np.vdot(draws, draws) * np.vdot(gradients, gradients)) / abs(np.vdot(draws, gradients)) - 1)


def _centred(rows: Floats) -> Floats:
    centred: Floats = rows - rows.sum(axis=0) / len(rows)
    return centred


def _spread(centred: Floats) -> Floats:
    spread: Floats = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
    return spread


def _has_moved(window: Window) -> NDArray[np.bool_]:
    """Rounding gives a stuck chain a tiny spread, which must not pass for a scale."""
    return np.not_equal(window.positions[0], window.positions[-1])
