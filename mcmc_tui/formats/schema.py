"""A Trace laid out in ArviZ's groups. Chains that are shorter than the longest are padded with NaN."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.formats.variables import Variable, variables_of
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import Trace


class Group(NamedTuple):
    variables: list[Variable]
    chains: list[Floats]  # row x column

    @property
    def length(self) -> int:
        return max(map(len, self.chains), default=0)

    @property
    def coordinates(self) -> dict[str, NDArray[Any]]:
        own = {name: labels for variable in self.variables for name, labels in variable.coordinates.items()}
        return {"chain": np.arange(len(self.chains)), "draw": np.arange(self.length), **own}

    def is_flag(self, variable: Variable) -> bool:
        """ArviZ picks out divergent draws by using this variable as a mask."""
        return variable.name == "diverging" and all(
            np.isin(chain[:, variable.columns], (0, 1)).all() for chain in self.chains
        )

    def array(self, variable: Variable, rows: slice = slice(None)) -> Floats:
        """Chain x draw x the variable's shape."""
        length = len(range(self.length)[rows])
        array = np.full((len(self.chains), length, *variable.columns.shape), np.nan)
        for padded, chain in zip(array, self.chains, strict=True):
            part = chain[rows]
            padded[: len(part)] = part.take(variable.columns, axis=1)
        return array


def dimensions(variable: Variable) -> tuple[str, ...]:
    return ("chain", "draw", *variable.coordinates)


def groups_of(trace: Trace) -> dict[str, Group]:
    """`posterior` always, and the others if they would hold anything."""
    parameters = variables_of(trace.names)
    statistics = [Variable(name, {}, np.array(column)) for column, name in enumerate(trace.statistic_names)]
    chains = trace.chains
    groups = {
        "posterior": Group(parameters, [chain.values[chain.warmup :] for chain in chains]),
        "sample_stats": Group(statistics, [chain.statistics[chain.warmup :] for chain in chains]),
        "warmup_posterior": Group(parameters, [chain.values[: chain.warmup] for chain in chains]),
        "warmup_sample_stats": Group(statistics, [chain.statistics[: chain.warmup] for chain in chains]),
    }
    return {
        name: group
        for name, group in groups.items()
        if name == "posterior" or (group.variables and (group.length or not name.startswith("warmup")))
    }


def datasets(trace: Trace) -> dict[str, dict[str, Any]]:
    """For each group, the arguments of `xarray.Dataset`."""
    return {name: _dataset(group) for name, group in groups_of(trace.snapshot()).items()}


def _dataset(group: Group) -> dict[str, Any]:
    arrays = {
        variable.name: (
            dimensions(variable),
            group.array(variable) == 1 if group.is_flag(variable) else group.array(variable),
        )
        for variable in group.variables
    }
    return {"data_vars": arrays, "coords": group.coordinates}
