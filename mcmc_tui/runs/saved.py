"""What a saved run says of how it was made. Nothing here runs a model file."""

import os
from typing import Any

from mcmc_tui.errors import InputError
from mcmc_tui.runs.options import RUN_OPTIONS
from mcmc_tui.runs.spec import RunSpec, built_in_model, plan
from mcmc_tui.settings import resolve
from mcmc_tui.targets import TARGETS
from mcmc_tui.targets.model import Target
from mcmc_tui.trace import Trace

ModelSource = str | os.PathLike[str] | Target


def spec_of(trace: Trace, model: ModelSource | None = None) -> RunSpec:
    """The spec of one of our runs. A run of the user's own model needs that `model`, named by the user."""
    stored = trace.info.spec
    if stored is None:
        raise InputError(f"This run was made by {trace.info.software or 'another program'}, so it cannot be continued.")
    if stored.get("fingerprint") and model is None:
        raise InputError(
            f"This is a run of the model {model_file_of(trace) or stored.get('target')}. A saved run never runs code "
            "by itself: if you trust that model, name its file with --model.",
            "model",
        )
    if model is not None and not stored.get("fingerprint"):
        raise InputError(f"This is a run of the built-in target {stored.get('target')}, and takes no model.", "model")
    try:
        target = _built_in(stored) if model is None else model if isinstance(model, Target) else os.fspath(model)
        options = {option.name: stored[option.name] for option in RUN_OPTIONS}
        return plan(target, stored["sampler"], stored["settings"], data=stored.get("data"), **options)
    except (KeyError, TypeError) as error:
        raise InputError(f"The settings saved with this run are damaged ({error}).") from error


def model_file_of(trace: Trace) -> str | None:
    path = (trace.info.spec or {}).get("model_file")
    return path if isinstance(path, str) else None


def attach_exact(trace: Trace) -> None:
    """Give a loaded run of a built-in target its exact marginals, for those parameters that it has."""
    stored = trace.info.spec
    if stored is None or stored.get("fingerprint"):
        return
    try:
        target = _built_in(stored)
        given = {setting.name: stored["settings"][setting.name] for setting in target.settings}
        model = built_in_model(target, resolve(target.settings, given))
    except KeyError, TypeError, InputError:
        return  # the draws are worth showing without them
    if set(trace.names) <= set(model.names):
        trace.info.exact = model.exact


def _built_in(stored: dict[str, Any]) -> Target:
    """Never a path, whatever the file says."""
    return TARGETS[stored["target"]]
