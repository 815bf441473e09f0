"""Adaptive Metropolis (Haario, Saksman and Tamminen 2001). It adapts in warmup only, so the draws are exact."""

import numpy as np

from mcmc_tui.samplers import estimators, step_size, windows
from mcmc_tui.samplers.estimators import Window
from mcmc_tui.samplers.metric import Metric
from mcmc_tui.samplers.metropolis import Walk, begin_random_walk, metropolis_transition, proposal_scale
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.walker import Walker, new_point
from mcmc_tui.samplers.windows import Span


class AdaptiveMetropolis(Sampler):
    name = "adaptive-metropolis"
    title = "Adaptive Metropolis"
    about = "A random walk that learns the target's covariance in warmup and proposes along it."
    settings = (proposal_scale("Size of a step, as a multiple of the learnt spread."),)
    transition = staticmethod(metropolis_transition)

    def new_workspace(self) -> Walk:
        return Walk(new_point(self.dimension), False)

    def begin(self, walker: Walker, rng: np.random.Generator, warmup: int) -> Metric:
        begin_random_walk(walker.step, self.values["proposal_scale"], self.dimension)
        return walker.metric

    def windows(self, warmup: int) -> list[Span]:
        return windows.growing(warmup, shortest=50, growth=1.5)

    def retune(self, walker: Walker, window: Window) -> Metric:
        metric = estimators.covariance(window, walker.metric)
        if metric is not walker.metric:
            step_size.restart(walker.step)
        return metric
