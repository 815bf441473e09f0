"""How a user declares a parameter: its shape, and the set that it lives in."""

import math
import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mcmc_tui.targets.user.transforms import BOUNDED, ORDERED, SIMPLEX

Shape = int | Sequence[int]


class Piece(NamedTuple):
    """Neighbouring elements that one transform covers."""

    kind: int
    size: int
    low: float = -math.inf
    high: float = math.inf

    @property
    def dimension(self) -> int:
        return self.size - (self.kind == SIMPLEX)


class Constraint:
    def __init__(self, shape: Shape) -> None:
        try:
            self.shape = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
        except TypeError:
            raise TypeError(f"a shape is a whole number or a tuple of them, not {shape!r}") from None
        if min(self.shape, default=1) < 1:
            raise ValueError(f"a shape must be at least 1 along each axis, not {shape!r}")

    def pieces(self) -> Iterator[Piece]:
        raise NotImplementedError


class Interval(Constraint):
    """Between `low` and `high`. Either may be infinite, or an array with a bound for each element."""

    def __init__(self, low: ArrayLike, high: ArrayLike, shape: Shape | None = None) -> None:
        self.low, self.high = np.broadcast_arrays(np.asarray(low, dtype=float), np.asarray(high, dtype=float))
        super().__init__(self.low.shape if shape is None else shape)
        if not np.all(self.low < self.high):
            raise ValueError(f"an Interval needs low < high, not {self.low} and {self.high}")
        if self.low.ndim:
            self.low, self.high = np.broadcast_to(self.low, self.shape), np.broadcast_to(self.high, self.shape)

    def pieces(self) -> Iterator[Piece]:
        size = math.prod(self.shape) // self.low.size
        for low, high in zip(self.low.flat, self.high.flat, strict=True):
            yield Piece(BOUNDED, size, low, high)


class Real(Interval):
    """Any real number, or an array of them."""

    def __init__(self, shape: Shape = ()) -> None:
        super().__init__(-math.inf, math.inf, shape)


class Positive(Interval):
    """Above zero."""

    def __init__(self, shape: Shape = ()) -> None:
        super().__init__(0.0, math.inf, shape)


class _Vectors(Constraint):
    """A constraint that ties together the elements along the last axis."""

    kind: int

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        if not self.shape or self.shape[-1] < 2:
            raise ValueError(f"{type(self).__name__} needs at least 2 elements along its last axis")

    def pieces(self) -> Iterator[Piece]:
        yield from [Piece(self.kind, self.shape[-1])] * math.prod(self.shape[:-1])


class Ordered(_Vectors):
    """Increasing along the last axis."""

    kind = ORDERED


class Simplex(_Vectors):
    """Positive, and summing to 1 along the last axis."""

    kind = SIMPLEX
