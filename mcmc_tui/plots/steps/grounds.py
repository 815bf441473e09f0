"""Ground: what a drawing stands on, namely the target, the draws so far, and the stretch of it that is in sight."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.scale import Scale, finite, plotted
from mcmc_tui.runs.survey import Backdrop

_FULLY_GROWN = 40  # draws
_MOST_QUARTERS = 400
_CLOSEST_UNASKED = 3


@dataclass(frozen=True)
class Ground:
    backdrop: Backdrop
    sample: Floats  # evenly spaced draws of the pair
    points: Floats  # of the transition, from where it began to where it ended
    zoom: int = 0  # doublings

    @property
    def build_up(self) -> float:
        """How far the marginals have grown. At first each draw adds a fixed amount, so they are seen to pile up."""
        return min(len(self.sample) / _FULLY_GROWN, 1)

    def scale(self, axis: int) -> Scale:
        """The target's bulk, or a part of it around the walker. It moves in steps, and only to keep the walker in."""
        grid, log = self.backdrop.grids[axis], self.backdrop.logs[axis]
        low, high, places = float(grid[0]), float(grid[-1]), finite(plotted(self.points[:, axis], log))
        span = (high - low) / 2**self.zoom
        if not len(places):
            return Scale(low, high, log)
        if self.zoom > 0:
            wanted = np.clip(places.min() / 2 + places.max() / 2, places[0] - span / 3, places[0] + span / 3)
            middle = low + round((wanted - low) / (span / 4)) * span / 4
            return Scale(middle - span / 2, middle + span / 2, log)
        low, high, places = (low + high - span) / 2, (low + high + span) / 2, places[[0, -1]]
        below, above = np.clip([low - places.min(), places.max() - high], 0, _MOST_QUARTERS * span / 4) / (span / 4)
        return Scale(low - math.ceil(below) * span / 4, high + math.ceil(above) * span / 4, log)


def fitting_zoom(backdrop: Backdrop, points: Floats) -> int:
    """At which a small path can be made out, and there is still some of the target around it."""
    shares = [
        np.ptp(finite(plotted(points[:, axis], backdrop.logs[axis]))) / np.ptp(backdrop.grids[axis]) for axis in (0, 1)
    ]
    return int(np.clip(-np.log2(max(*shares, 1e-9)) - 1.5, 0, _CLOSEST_UNASKED))
