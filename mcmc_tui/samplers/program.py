"""A model and a sampler made ready to run under an engine. This is where compiling happens."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np

from mcmc_tui.engine.arrays import copied, record, zeros
from mcmc_tui.samplers.density import OUTCOME, Density
from mcmc_tui.samplers.metric import new_metric
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.step_size import STEP
from mcmc_tui.samplers.tape import new_tape
from mcmc_tui.samplers.walker import Rows, Transition, Walker, kernel_for, new_point
from mcmc_tui.targets.model import DensityFunction, Model

_compiled_kernels: dict[Transition, Callable[..., int]] = {}


class Program:
    """Shared by all the chains of a run that live in one process."""

    def __init__(
        self, model: Model, sampler: type[Sampler], values: Mapping[str, Any], engine: str, discrete: bool = False
    ) -> None:
        self.model, self.sampler, self.values, self.discrete = model, sampler, values, discrete
        sampler.check(values, model.dimension)
        self._is_compiled = engine == "numba"
        self._entries: list[Any] = []  # an address is valid only while its entry lives
        preferred = (model.with_gradient, model.without_gradient)[:: 1 if sampler.needs_gradient else -1]
        self.function: DensityFunction = next(function for function in preferred if function)
        self._density = self._linked(self.function)
        self._conditional = self._linked(model.conditional) if model.conditional and sampler.uses_conditionals else 0
        self.kernel = self._compiled() if self._is_compiled else kernel_for(sampler.transition)
        # Built-in targets have no bounds to declare and no NaNs to count.
        self.statistics = [*sampler.statistics, *(() if model.linkage == "core" else ("left_support", "non_finite"))]

    def new_sampler(self) -> Sampler:
        return self.sampler(self.values, self.model.dimension, self.discrete, self._conditional)

    def new_walker(self) -> Walker:
        dimension = self.model.dimension
        by_differences = self.sampler.needs_gradient and self.model.with_gradient is None
        data = copied(self.model.data) if self.model.linkage == "bridge" else self.model.data
        density = Density(self._density, data, by_differences, record(OUTCOME), zeros(dimension), zeros(dimension))
        return Walker(
            new_point(dimension), density, new_metric(np.ones(dimension)), record(STEP), new_tape(0, dimension)
        )

    def new_rows(self, count: int, gradients: bool = False) -> Rows:
        shape = count, self.model.dimension
        return Rows(
            np.empty(shape), np.empty(shape if gradients else (0, 0)), np.empty(shape), np.empty(count, OUTCOME)
        )

    def _linked(self, function: DensityFunction) -> Any:
        if not self._is_compiled:
            return function
        from mcmc_tui.engine import compiler

        link = _cached_entry if self.model.linkage in ("core", "bridge") else _users_entry
        self._entries.append(link(function, self.model.linkage))
        return compiler.address(self._entries[-1])

    def _compiled(self) -> Callable[..., int]:
        from mcmc_tui.engine import compiler

        transition = self.sampler.transition
        if transition not in _compiled_kernels:
            example = (
                self.new_walker(),
                self.new_sampler().workspace,
                np.random.default_rng(0),
                self.new_rows(0),
                1,
                True,
            )
            # Two threads may both get here; the first to finish wins.
            _compiled_kernels.setdefault(transition, compiler.compile_kernel(kernel_for(transition), example))
        return _compiled_kernels[transition]


def _entry(function: DensityFunction, linkage: str) -> Any:
    from mcmc_tui.engine import compiler

    return compiler.link(function, linkage)


_cached_entry = cache(_entry)
_users_entry = lru_cache(maxsize=4)(_entry)
