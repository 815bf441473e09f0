"""What a sampler declares, and what it may do at the turning points of warmup."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.samplers import estimators, step_size
from mcmc_tui.samplers.estimators import Window
from mcmc_tui.samplers.metric import Metric
from mcmc_tui.samplers.walker import Walker
from mcmc_tui.samplers.windows import Span
from mcmc_tui.settings import Setting
from mcmc_tui.targets.model import Target


class Sampler:
    """One instance serves one chain. Only `transition` is compiled; the rest is ordinary Python."""

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    settings: ClassVar[tuple[Setting, ...]] = ()
    needs_gradient: ClassVar[bool] = False
    uses_conditionals: ClassVar[bool] = False
    # Which of trace.STATISTICS it reports.
    statistics: ClassVar[tuple[str, ...]] = ("lp", "acceptance_rate", "step_size", "n_evaluations")
    transition: ClassVar[Any]  # a walker.Transition

    # Passed to `transition`: a named tuple of arrays and numbers, of the same types for every model.
    workspace: Any

    def __init__(self, values: Mapping[str, Any], dimension: int, discrete: bool, conditional: Any) -> None:
        self.values = values
        self.dimension = dimension
        self.discrete = discrete
        self.conditional = conditional
        self.workspace = self.new_workspace()

    @classmethod
    def refusal(cls, target: Target) -> str | None:
        """Why this sampler cannot work on `target`, if it cannot."""
        if not target.discrete:
            return None
        lack = "has no gradient to follow" if cls.needs_gradient else "has nothing between its whole numbers"
        return f"{cls.title} moves through continuous space, and {target.name} {lack}. Use the metropolis sampler."

    @classmethod
    def check(cls, values: Mapping[str, Any], dimension: int) -> None:
        """Raise InputError if these settings cannot serve a model of this size."""

    def new_workspace(self) -> Any:
        raise NotImplementedError

    def begin(self, walker: Walker, rng: np.random.Generator, warmup: int) -> Metric:
        """Set up the step size at the starting point, and give the first metric."""
        raise NotImplementedError

    def windows(self, warmup: int) -> list[Span]:
        """The stretches of warmup after each of which `retune` is called."""
        return []

    def retune(self, walker: Walker, window: Window) -> Metric:
        return estimators.spread_diagonal(window, walker.metric)

    def end_warmup(self, walker: Walker) -> None:
        step_size.settle(walker.step)

    def memory(self) -> dict[str, Floats]:
        """Views of the parts of the workspace that outlast a transition."""
        return {}

    def tuning(self, walker: Walker) -> dict[str, Any]:
        """Facts for `ChainTrace.tuning`."""
        return {}
