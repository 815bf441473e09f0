"""Quantities that a model's `derived` function computes from each draw."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from mcmc_tui.errors import ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.user.definition import Call
from mcmc_tui.targets.user.interpreted import Interpreted
from mcmc_tui.trace import element_names


class Derived:
    def __init__(self, model: Interpreted, call: Call, example: Floats) -> None:
        """`example` is a vector of values, at which the names and shapes are learnt."""
        self._model, self._call = model, call
        self._shapes: dict[str, tuple[int, ...]] = {}
        self.names: list[str] = []
        try:
            self._learn(call.run(example.copy()))
        except (Exception, SystemExit) as error:
            raise model.blame(error, call, example) from error

    def __call__(self, values: Floats) -> Floats:
        """Row x derived name, from row x value."""
        blocks = {name: np.full((len(values), *shape), np.nan) for name, shape in self._shapes.items()}
        for row, copy in enumerate(values.copy()):
            try:
                self._store(self._call.run(copy), blocks, row)
            except (Exception, SystemExit) as error:
                # The point where a divergence ended may lie outside the support.
                if math.isfinite(self._model.log_prob(values[row])):
                    self._model.judge(error, self._call, values[row])
        tables = [block.reshape(len(values), math.prod(block.shape[1:])) for block in blocks.values()]
        return np.hstack([values[:, :0], *tables])

    def _learn(self, given: Any) -> None:
        if not isinstance(given, Mapping):
            raise ModelError(f"derived must return a dict, not a {type(given).__name__}.")
        taken = {name.partition("[")[0] for name in self._model.definition.names}
        for name, value in given.items():
            array = np.asarray(value)
            if not isinstance(name, str) or not name or name in taken:
                raise ModelError(f"derived cannot return {name!r}: each quantity needs a name that no parameter has.")
            if array.dtype.kind not in "fiub":
                raise ModelError(f"derived must return real numbers, but {name!r} is a {type(value).__name__}.")
            self._shapes[name] = array.shape
            self.names += element_names(name, array.shape)

    def _store(self, given: Any, blocks: dict[str, Floats], row: int) -> None:
        if len(given) != len(blocks):
            raise self._other_names()
        for name, shape in self._shapes.items():
            if name not in given:
                raise self._other_names()
            if getattr(value := given[name], "shape", None) != shape and np.shape(value) != shape:
                raise ModelError(f"derived changed the shape of {name!r} from {shape} to {np.shape(value)}.")
            blocks[name][row] = value

    def _other_names(self) -> ModelError:
        return ModelError(f"derived must always return the same names: {', '.join(self._shapes)}.")
