"""What `explore` opens the app on."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mcmc_tui import formats
from mcmc_tui.api.fit import Fit
from mcmc_tui.errors import InputError
from mcmc_tui.runs.files import Files
from mcmc_tui.runs.spec import RunSpec, plan
from mcmc_tui.targets import TARGETS
from mcmc_tui.trace import Trace


def opening_of(source: Any) -> Trace | RunSpec | Files:
    if isinstance(source, Fit):
        return source.trace
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        return plan(str(path)) if source in TARGETS or path.suffix in (".py", ".stan") else Files([path])
    if isinstance(source, list | tuple) and source and all(isinstance(path, str | os.PathLike) for path in source):
        return Files([Path(path).expanduser() for path in source])
    if hasattr(source, "posterior"):
        return formats.read_groups(source)
    if hasattr(source, "data_vars"):  # one of ArviZ's groups
        return formats.read_groups({"posterior": source})
    if isinstance(source, Mapping | np.ndarray):
        return formats.read_arrays(source if isinstance(source, Mapping) else {"x": source})
    raise InputError(
        f"explore takes a Fit, an ArviZ object, a dict of arrays or a path, not a {type(source).__name__}."
    )
