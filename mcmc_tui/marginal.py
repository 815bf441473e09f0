"""The exact distribution of one parameter, to hold draws against."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Marginal:
    """A density tabulated on an increasing grid or, if `discrete`, the probability of each grid value.

    `mean` and `sd` are NaN where the distribution has none.
    """

    grid: Floats
    density: Floats
    mean: float
    sd: float
    discrete: bool = False

    def pdf(self, values: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(values), self.grid, self.density, left=0.0, right=0.0))

    def cdf(self, values: ArrayLike) -> Floats:
        if self.discrete:
            return np.append(0.0, self._cumulative())[np.searchsorted(self.grid, np.asarray(values), side="right")]
        return np.asarray(np.interp(np.asarray(values), self.grid, self._cumulative()))

    def quantile(self, probabilities: ArrayLike) -> Floats:
        if self.discrete:
            return self.grid[np.searchsorted(self._cumulative()[:-1], np.asarray(probabilities))]
        return np.asarray(np.interp(np.asarray(probabilities), self._cumulative(), self.grid))

    def _cumulative(self) -> Floats:
        if self.discrete:
            return np.cumsum(self.density)
        mass = np.cumsum(np.diff(self.grid) * (self.density[1:] + self.density[:-1]))
        return np.append(0.0, mass / mass[-1])
