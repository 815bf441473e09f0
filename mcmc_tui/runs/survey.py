"""The target as a backdrop: its own density where it has one or two dimensions, and otherwise a run's draws."""

import math
import time
from dataclasses import dataclass

import numpy as np

from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.runs.probe import Pair, Probe
from mcmc_tui.runs.recording import advance_for
from mcmc_tui.runs.spec import RunSpec, plan
from mcmc_tui.runs.task import open_chain, program_for

_LINE_POINTS, _SIDE_POINTS, _FEWEST_POINTS = 401, 101, 15
_GRID_SECONDS = 1.5  # a slow model gets a coarser grid
_PILOT_ROWS, _PILOT_SECONDS = 30_000, 1.0
_TAILS = (0.004, 0.05, 0.95, 0.996)


@dataclass(frozen=True, eq=False)
class Backdrop:
    """Grids are evenly spaced, in the logarithm where `logs` says so, and densities are for a unit of the grid."""

    pair: Pair
    logs: tuple[bool, bool]
    grids: tuple[Floats, Floats]
    density: Floats  # y x x, or along y alone for a target of one dimension; its peak is 1
    is_exact: bool  # if not, it is smoothed from draws
    dimension: int
    marginals: tuple[Marginal | None, Marginal | None]


def survey(spec: RunSpec, build: str, pair: Pair, log_scale: bool, draws: Floats | None = None) -> Backdrop:
    """`draws` of the pair show where to look. A built-in target needs none."""
    probe = Probe(program_for(spec, build), pair)
    model = probe.model
    x, y = marginals = tuple(model.exact(name) if model.exact else None for name in pair)
    if spec.target.discrete and y:
        return Backdrop(pair, (False, False), (y.grid, y.grid), y.density / y.density.max(), True, 1, (y, y))
    if draws is None and not (x and y and model.dimension <= 2):
        draws = _pilot(spec, pair)
    tails = [
        exact.quantile(_TAILS) if exact else np.quantile(draws[:, axis], _TAILS)  # type: ignore[index]
        for axis, exact in enumerate(marginals)
    ]
    logs = bool(log_scale and tails[0][0] > 0), bool(log_scale and tails[1][0] > 0)
    coordinates = _coordinates(probe)
    points = _affordable_points(probe) if coordinates else _SIDE_POINTS
    grids = _grid(tails[0], logs[0], points), _grid(tails[1], logs[1], points)
    if coordinates:
        density = _evaluated(probe, coordinates, grids, logs)
    else:
        density = _smoothed(_pilot(spec, pair) if draws is None else draws, grids, logs)
        density = density.sum(axis=1) if model.dimension == 1 else density
    return Backdrop(pair, logs, grids, density / (density.max() or 1), bool(coordinates), model.dimension, (x, y))


def _pilot(spec: RunSpec, pair: Pair) -> Floats:
    """A long chain of the sampler that misses least, so that another is seen against what it should find."""
    settings = {setting.name: spec.settings[setting.name] for setting in spec.target.settings}
    pilot = plan(spec.target, "walnuts", settings, chains=1, draws=1, warmup=300, seed=0, engine=spec.engine)
    chain = open_chain(program_for(pilot, ""), pilot, 0, None)
    columns = [chain.program.model.names.index(name) for name in pair]
    rows = min(_PILOT_ROWS, pilot.warmup + 4_000_000 // len(chain.program.model.names))
    draws = np.vstack([block.values[:, columns] for block in advance_for(chain, rows, _PILOT_SECONDS)])
    return draws[min(pilot.warmup, len(draws) // 2) :]


def _grid(tails: Floats, log: bool, points: int) -> Floats:
    """Around nearly all the mass, but not so far into heavy tails that the bulk is lost."""
    lowest, low, high, highest = np.log(tails) if log else tails
    span = (high - low) or (highest - lowest) or 1.0
    return np.linspace(max(lowest, low - span) - 0.1 * span, min(highest, high + span) + 0.1 * span, points)


def _coordinates(probe: Probe) -> list[int]:
    """The coordinate behind each of the pair, if they have one each and the model has no others."""
    dimension = probe.model.dimension
    if dimension > 2:
        return []
    slopes = np.array([probe.slopes(np.full(dimension, at), np.ones(dimension)) for at in (-1.3, 0.2, 1.1)])
    signs = np.sign(slopes[0])
    coordinates: list[int] = np.abs(signs).argmax(axis=1).tolist()
    is_plain = (np.sign(slopes) == signs).all() and (np.abs(signs).sum(axis=1) == 1).all()
    return coordinates if is_plain and len(set(coordinates)) == dimension else []


def _affordable_points(probe: Probe) -> int:
    started = time.thread_time()
    probe.log_densities(np.zeros((8, probe.model.dimension)))
    count = _GRID_SECONDS / max((time.thread_time() - started) / 8, 1e-9)
    most = min(count, _LINE_POINTS) if probe.model.dimension == 1 else min(math.sqrt(count), _SIDE_POINTS)
    return max(int(most), _FEWEST_POINTS)


def _evaluated(probe: Probe, coordinates: list[int], grids: tuple[Floats, Floats], logs: tuple[bool, bool]) -> Floats:
    axes = (1,) if probe.model.dimension == 1 else (1, 0)
    lines = [_unconstrained(probe, axis, np.exp(grids[axis]) if logs[axis] else grids[axis]) for axis in axes]
    mesh = np.meshgrid(*lines, indexing="ij")
    positions = np.column_stack([mesh[place].ravel() for place in np.argsort([coordinates[axis] for axis in axes])])
    heights, inside = np.full(len(positions), -np.inf), np.isfinite(positions).all(axis=1)
    heights[inside] = probe.log_densities(positions[inside])
    with np.errstate(all="ignore"):
        jacobian = np.prod(np.meshgrid(*(np.abs(np.gradient(line)) for line in lines), indexing="ij"), axis=0)
        return np.nan_to_num(np.exp(heights - heights.max()).reshape(jacobian.shape) * jacobian)


def _unconstrained(probe: Probe, axis: int, values: Floats) -> Floats:
    """The coordinate at which one of the pair takes each value, by bisection. NaN where it never does."""

    def at(spreads: Floats) -> Floats:
        return probe.project(np.tile(np.sinh(spreads)[:, None], probe.model.dimension))[:, axis]

    sign = np.sign(np.diff(at(np.array([0.0, 1.0]))))
    low, high = np.full(len(values), -40.0), np.full(len(values), 40.0)
    for _ in range(50):
        middle = (low + high) / 2
        is_short = sign * at(middle) < sign * values
        low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
    return np.where((low > -40) & (high < 40), np.sinh(low), np.nan)


def _smoothed(draws: Floats, grids: tuple[Floats, Floats], logs: tuple[bool, bool]) -> Floats:
    with np.errstate(all="ignore"):
        x, y = (np.log(draws[:, axis]) if logs[axis] else draws[:, axis] for axis in (0, 1))
    edges = [np.append(grid, 2 * grid[-1] - grid[-2]) - (grid[1] - grid[0]) / 2 for grid in grids]
    known = np.isfinite(x) & np.isfinite(y)
    counts = np.histogram2d(y[known], x[known], edges[::-1])[0]
    places = np.arange(_SIDE_POINTS)
    blur = np.exp(-0.5 * ((places[:, None] - places) / (0.1 * _SIDE_POINTS * len(draws) ** (-1 / 6))) ** 2)
    return np.asarray(blur @ counts @ blur)
