"""A PyMC model's log density, gradient and reported variables, as PyTensor graphs of one flat position."""

from typing import Any

import numpy as np
import pytensor
import pytensor.tensor as pt
from pymc import pytensorf
from pytensor.compile.sharedvalue import SharedVariable
from pytensor.gradient import NullTypeGradError
from pytensor.graph import ancestors, clone_replace

from mcmc_tui.marginal import Floats
from mcmc_tui.trace import element_names


class Graphs:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._point = model.initial_point(random_seed=0)
        self.centre = np.concatenate([self._point[value.name].ravel() for value in model.value_vars]).astype(float)
        self.free = [variable.name for variable in model.free_RVs]
        self._variables = [*model.free_RVs, *model.deterministics]
        self.reported = [_tensor(value) for value in model.replace_rvs_by_values(self._variables)]
        self.row = [_joined(self.reported)]
        log_density = pytensorf.rewrite_pregrad(model.logp())
        try:
            slopes: Any = pytensor.grad(log_density, model.value_vars, disconnected_inputs="ignore")
        except NotImplementedError, NullTypeGradError:  # an Op of the user's with no gradient
            slopes = []
        self.has_gradient = bool(slopes)
        # The log density, and then its slopes for each variable. Joining them would take an allocation.
        self.density = [_scalar_or_vector(part) for part in (log_density, *slopes)]
        self.slope_shapes = [self._point[value.name].shape for value in model.value_vars[: len(slopes)]]

    def function(self, outputs: list[Any], mode: Any) -> Any:
        """With the position's length and the data as constants, which makes quicker code."""
        outputs, joined = pytensorf.join_nonshared_inputs(self._point, outputs, self._model.value_vars)
        position = pt.tensor("position", shape=self.centre.shape, dtype="float64")
        data = [value for value in ancestors(outputs) if isinstance(value, SharedVariable)]
        known = {value: pt.constant(value.get_value()) for value in data if isinstance(value, pt.TensorVariable)}
        outputs = clone_replace(outputs, {joined: position.astype(joined.dtype), **known}, rebuild_strict=False)
        function = pytensorf.compile([position], outputs, mode=mode, on_unused_input="ignore")
        function.trust_input = True
        return function

    def names(self, reported: list[Floats]) -> list[str]:
        shapes = {variable.name: value.shape for variable, value in zip(self._variables, reported, strict=True)}
        return [
            each for name, shape in shapes.items() for each in element_names(name, shape, self._labels(name, shape))
        ]

    def _labels(self, name: str, shape: tuple[int, ...]) -> list[list[str] | None]:
        dimensions = self._model.named_vars_to_dims.get(name) or ()
        axes = [[str(label) for label in self._model.coords.get(dimension) or ()] for dimension in dimensions]
        if len(axes) != len(shape):
            return []
        return [labels if len(set(labels)) == size else None for labels, size in zip(axes, shape, strict=True)]


def _tensor(variable: Any) -> Any:
    """A variable of pymc.dims holds its tensor in `values`."""
    return getattr(variable, "values", variable)


def _scalar_or_vector(variable: Any) -> Any:
    tensor = _tensor(variable).astype("float64")
    return tensor.ravel() if tensor.ndim else pt.scalar_from_tensor(tensor)


def _joined(variables: list[Any]) -> Any:
    return pt.concatenate([_tensor(variable).ravel().astype("float64") for variable in variables])
