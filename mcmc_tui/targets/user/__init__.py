"""Targets made from a user's own code: a model file, a function, or a PyMC model."""

import functools
import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cloudpickle

from mcmc_tui.errors import InputError, ModelError
from mcmc_tui.targets.model import Model, Target
from mcmc_tui.targets.user.faults import describe
from mcmc_tui.targets.user.loading import run_script
from mcmc_tui.targets.user.reach import freeze
from mcmc_tui.targets.user.script import Script

_TEACHES = "Your own model."


def file_target(path: str | os.PathLike[str]) -> Target:
    """Reads the file and runs none of it. `build` runs the source as it was read here."""
    script = Script.read(Path(path))
    return Target(os.fspath(path), _TEACHES, functools.partial(_build_file, script), fingerprint=script.fingerprint())


def source_files(path: str | os.PathLike[str]) -> list[Path]:
    """The model file and the modules beside it that it imports: those whose edits change the model."""
    return list(Script.read(Path(path)).sources)


def function_target(log_prob: Any, **definitions: Any) -> Target:
    """From a function, and what a model file would define beside it. `log_prob` may also be a PyMC model."""
    name = "PyMC model" if is_pymc_model(log_prob) else getattr(log_prob, "__name__", "log_prob")
    try:
        frozen = freeze(namespace_of(log_prob, definitions))
    except Exception as error:
        raise InputError(
            f"The model cannot be sent to a worker process: {error}. Put it in a model file, and pass the path."
        ) from error
    build = functools.partial(_build_frozen, name, frozen)
    return Target(name, _TEACHES, build, fingerprint=hashlib.sha256(frozen).hexdigest())


def namespace_of(target: Any, definitions: Mapping[str, Any]) -> dict[str, Any]:
    """The names that a model file would define."""
    return {"log_prob" if callable(target) and not is_pymc_model(target) else "model": target, **definitions}


def is_pymc_model(value: object) -> bool:
    return "pymc" in sys.modules and isinstance(value, sys.modules["pymc"].Model)


def _build_file(script: Script, settings: Mapping[str, Any], engine: str) -> Model:
    _use_float64_in_jax()
    return _build(script.path.name, run_script(script), engine)


def _build_frozen(name: str, frozen: bytes, settings: Mapping[str, Any], engine: str) -> Model:
    _use_float64_in_jax()
    try:
        namespace = cloudpickle.loads(frozen)
    except Exception as error:
        raise ModelError(describe(error, fallback=name)) from error
    return _build(name, namespace, engine)


def _use_float64_in_jax() -> None:
    """This comes before the user's code, which may put its data into JAX arrays."""
    os.environ["JAX_ENABLE_X64"] = "1"
    if jax := sys.modules.get("jax"):
        jax.config.update("jax_enable_x64", True)


def _build(name: str, namespace: Mapping[str, Any], engine: str) -> Model:
    if is_pymc_model(namespace.get("model")) and not callable(namespace.get("log_prob")):
        from mcmc_tui.targets.user.pymc_model import pymc_model

        return pymc_model(name, namespace["model"], engine)

    from mcmc_tui.targets.user.function_model import function_model

    return function_model(name, namespace, engine)
