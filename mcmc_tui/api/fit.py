"""Fit: the draws of a run by name, with its summary and findings."""

import importlib.metadata
import importlib.util
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_tui import diagnostics, formats
from mcmc_tui.diagnostics import Analysis, Finding
from mcmc_tui.diagnostics.report import parameter_rows
from mcmc_tui.errors import missing_extra, unknown_name
from mcmc_tui.formats.schema import datasets
from mcmc_tui.formats.variables import variables_of
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.look import ASCII, Look
from mcmc_tui.plots.printed import PALETTE, Page, report_lines
from mcmc_tui.runs.saved import attach_exact
from mcmc_tui.trace import Trace

PathLike = str | os.PathLike[str]


class Fit:
    """`fit["theta"]` is an array of chain x draw x the shape of theta, and `fit["theta[1]"]` is one element.

    Arrays leave out warmup, and end where the shortest chain does. Printing a Fit shows what `mcmc-tui run` prints.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace.snapshot()

    @property
    def names(self) -> list[str]:
        """Of every element, such as `theta[1]`."""
        return list(self.trace.names)

    @property
    def notes(self) -> list[str]:
        """Remarks on the run, such as whether the model was compiled."""
        return list(self.trace.info.notes)

    @property
    def statistics(self) -> dict[str, Floats]:
        """What the sampler said of each draw (`lp`, `diverging`, ...), as chain x draw."""
        return {name: self._stacked("statistics", column) for column, name in enumerate(self.trace.statistic_names)}

    def summary(self) -> dict[str, dict[str, Any]]:
        """For each element, the figures that `--json` gives: mean, sd, q50, mcse_mean, ess_bulk, rhat, ..."""
        return parameter_rows(self._analysis.summary)

    def findings(self) -> list[Finding]:
        """What is wrong with the run and what to change, problems first."""
        return list(self._analysis.findings)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """As netCDF, which `load`, `mcmc-tui open`, `mcmc-tui resume` and ArviZ read."""
        formats.netcdf.save(self.trace, Path(path).expanduser(), overwrite=overwrite)

    def to_arviz(self) -> Any:
        """An xarray DataTree, or an InferenceData where an ArviZ before 1.0 is installed."""
        if not importlib.util.find_spec("xarray"):
            raise missing_extra("to_arviz", "arviz")
        import xarray

        groups = {name: xarray.Dataset(**arguments) for name, arguments in datasets(self.trace).items()}
        if importlib.util.find_spec("arviz") and importlib.metadata.version("arviz").startswith("0."):
            return importlib.import_module("arviz").InferenceData(**groups)
        return xarray.DataTree.from_dict(groups)

    def keys(self) -> list[str]:
        """The variables, such as `theta`."""
        return list(self._families)

    def __iter__(self) -> Iterator[str]:
        return iter(self._families)

    def __contains__(self, name: object) -> bool:
        return name in self._families or name in self.trace.columns

    def __getitem__(self, name: str) -> Floats:
        if name not in self:
            raise KeyError(str(unknown_name("parameter", str(name), self._families)))
        if name in self.trace.columns:
            return self._stacked("values", self.trace.columns[name])
        columns = np.array(self._families[name])
        grid, *others = variables_of([self.trace.names[column] for column in columns])
        return self._stacked("values", columns if others else columns[grid.columns])

    def __repr__(self) -> str:
        page = Page(shutil.get_terminal_size().columns, Look(ASCII, PALETTE), is_screen=True)
        lines = report_lines(self.trace, self._analysis, page)
        return "\n".join("".join(text for text, _ in line).rstrip() for line in lines)

    @cached_property
    def _analysis(self) -> Analysis:
        return diagnostics.analyse(self.trace, growing=False)

    @cached_property
    def _families(self) -> Mapping[str, list[int]]:
        families: dict[str, list[int]] = {}
        for column, name in enumerate(self.trace.names):
            families.setdefault(name.partition("[")[0] if name.endswith("]") else name, []).append(column)
        return families

    def _stacked(self, table: str, columns: int | NDArray[np.intp]) -> Floats:
        draws = self.trace.draws
        return np.array([getattr(chain, table)[chain.warmup :][:draws, columns] for chain in self.trace.chains])


def load(
    path: PathLike | Sequence[PathLike], *, parameters: str | Sequence[str] | None = None, discard: int = 0
) -> Fit:
    """The run in a file, files or folder of any kind that `mcmc-tui open` reads.

    `parameters` are patterns to keep, and the first `discard` draws of each chain count as warmup.
    """
    trace = formats.read(path, parameters, discard)
    attach_exact(trace)
    return Fit(trace)
