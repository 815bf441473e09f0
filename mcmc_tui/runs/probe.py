"""Probe: asks a model, in a worker, what it looks like in the plane of two parameters. It moves no chain."""

import math

import numpy as np

from mcmc_tui.errors import InputError, ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers.metric import Metric, as_matrix
from mcmc_tui.samplers.program import Program

Pair = tuple[str, str]  # x and y; the same name twice if there is only one
_MOST_RING_DIMENSIONS = 500
_RING = np.exp(2j * np.pi * np.linspace(0, 1, 49))
_SECTION_POINTS = 97
_NEGLIGIBLE = 7.0  # a fall in the log density below which nothing would be drawn


class Probe:
    def __init__(self, program: Program, pair: Pair) -> None:
        self.model, self.pair = program.model, pair
        if not set(pair) <= set(self.model.names):
            raise InputError("The model no longer gives the parameters that this run holds.")
        self._columns = [self.model.names.index(name) for name in pair]
        self._kernel, self._walker = program.kernel, program.new_walker()
        self._walker = self._walker._replace(density=self._walker.density._replace(by_differences=False))
        self._rest = program.new_sampler().workspace, np.random.default_rng(0), program.new_rows(0), 1, False

    def project(self, positions: Floats) -> Floats:
        """The pair at each position, or NaN where the model cannot say."""
        try:
            return self.model.reported(np.ascontiguousarray(positions))[:, self._columns]
        except ModelError:
            if len(positions) == 1:
                return np.full((1, 2), np.nan)
            return np.vstack([self.project(half) for half in np.array_split(positions, 2)])

    def first_to_differ(self, positions: Floats) -> str:
        """The first parameter that is not the same at two positions."""
        before, after = self.model.reported(positions)
        return self.model.names[int(np.argmax(before != after))]

    def log_densities(self, positions: Floats) -> Floats:
        """From the very function that the kernel calls. -inf wherever it is not finite, or raises."""
        point, outcome, found = self._walker.point, self._walker.density.outcome, np.empty(len(positions))
        with np.errstate(all="ignore"):
            for row, position in enumerate(positions):
                point.position[:] = position
                point.level.log_density, outcome.raised = math.nan, 0.0  # a kernel with no rows to fill evaluates it
                self._kernel(self._walker, *self._rest)
                found[row] = point.level.log_density
        return np.where(np.isfinite(found), found, -np.inf)

    def slopes(self, position: Floats, scale: Floats) -> Floats:
        """How each of the pair changes with each coordinate: 2 x dimension."""
        nudges = 1e-4 * scale
        points = self.project(np.vstack([position, position + np.diag(nudges)]))
        with np.errstate(all="ignore"):
            return np.nan_to_num((points[1:] - points[0]).T / nudges, posinf=0, neginf=0)

    def ring(self, centre: Floats, metric: Metric, length: float) -> Floats:
        """The outline in the plane of all steps of one standard deviation from `centre`."""
        if len(centre) > _MOST_RING_DIMENSIONS:
            return np.empty((0, 2))
        stretch = as_matrix(metric, list(range(len(centre))))
        slopes = self.slopes(centre, metric.scale)
        axes = np.linalg.svd(slopes / np.abs(slopes).max(initial=1e-300) @ stretch, full_matrices=False)[2]
        circle = np.column_stack([_RING.real, _RING.imag])[:, : len(axes)]
        return self.project(centre + length * circle @ axes @ stretch.T)

    def section(self, position: Floats, coordinate: int, scale: float) -> Floats:
        """Rows of (x, y, log density) along one coordinate through `position`, as far as there is any mass."""
        offsets = 6 * scale * np.linspace(-1, 1, _SECTION_POINTS)
        for _ in range(6):
            line = np.tile(position, (_SECTION_POINTS, 1))
            line[:, coordinate] += offsets
            heights = self.log_densities(line)
            first, last = np.flatnonzero(heights >= heights.max() - _NEGLIGIBLE)[[0, -1]]
            if first == 0 and last == _SECTION_POINTS - 1:
                offsets = offsets * 3
            elif last - first < _SECTION_POINTS // 3:
                low, high = offsets[max(first - 1, 0)], offsets[min(last + 1, _SECTION_POINTS - 1)]
                offsets = np.linspace(low, high, _SECTION_POINTS)
            else:
                break
        return np.column_stack([self.project(line), heights])[max(first - 1, 0) : last + 2]
