"""Where each parameter lies in the sampler's position and in the flat vector of constrained values."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.targets.user import transforms
from mcmc_tui.targets.user.constraints import Constraint, Piece


class Slot(NamedTuple):
    name: str
    shape: tuple[int, ...]
    values: slice
    position: slice
    is_tied: bool  # whether its elements constrain one another


class Layout:
    def __init__(self, parameters: Mapping[str, Constraint], engine: str) -> None:
        self.slots: list[Slot] = []
        self.size = self.dimension = 0  # of the values, and of the position
        self._pieces: list[Piece] = []
        self._engine = engine
        for name, constraint in parameters.items():
            pieces = list(constraint.pieces())
            size = self.size + math.prod(constraint.shape)
            dimension = self.dimension + sum(piece.dimension for piece in pieces)
            spans = slice(self.size, size), slice(self.dimension, dimension)
            self.slots.append(Slot(name, constraint.shape, *spans, is_tied=pieces[0].kind != transforms.BOUNDED))
            self.size, self.dimension = size, dimension
            self._pieces += pieces
        self.pieces = np.array(self._pieces, dtype=float).ravel()
        self._is_identity = all(piece == Piece(transforms.BOUNDED, piece.size) for piece in self._pieces)

    def constrained(self, positions: Floats) -> Floats:
        """Values for a position, or for each row of positions."""
        if self._is_identity:
            return positions.copy()
        rows = np.array(positions, dtype=float, order="C", ndmin=2)
        values = np.empty((len(rows), self.size))
        _constrain_rows(self._engine)(rows, values, self.pieces)
        return values.reshape(*positions.shape[:-1], self.size)

    def unconstrained(self, values: Floats) -> Floats:
        """The position of `values`, which is not finite where they break a constraint."""
        parts = np.split(values, np.cumsum([piece.size for piece in self._pieces[:-1]], dtype=int))
        pairs = zip(parts, self._pieces, strict=True)
        with np.errstate(all="ignore"):
            return np.concatenate([transforms.unconstrain(part, p.kind, p.low, p.high) for part, p in pairs])

    def pulled_back(self, position: Floats, slopes: Floats) -> Floats:
        """Slopes with respect to the values as slopes with respect to the position, leaving out the Jacobian's."""
        gradient, jacobians = np.empty((2, self.dimension))
        transforms.pull_back(position, slopes, gradient, self.pieces)
        transforms.pull_back(position, np.zeros(self.size), jacobians, self.pieces)
        return gradient - jacobians

    def by_name(self, values: Floats) -> dict[str, Floats]:
        return {slot.name: values[slot.values].reshape(slot.shape) for slot in self.slots}


@functools.cache
def _constrain_rows(engine: str) -> Callable[..., int]:
    if engine == "numpy":
        return transforms.constrain_rows
    from mcmc_tui.engine import compiler

    return compiler.compile_kernel(transforms.constrain_rows, (np.empty((1, 1)), np.empty((1, 1)), np.empty(4)))
