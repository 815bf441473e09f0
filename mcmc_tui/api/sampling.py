"""`sample`: a run from Python."""

import contextlib
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from numpy.typing import ArrayLike

from mcmc_tui.api.fit import Fit, PathLike
from mcmc_tui.api.standby import borrowed_workers
from mcmc_tui.errors import InputError
from mcmc_tui.runs.progress import showing
from mcmc_tui.runs.source import Source
from mcmc_tui.runs.spec import plan
from mcmc_tui.runs.start import start
from mcmc_tui.settings import Setting, Value
from mcmc_tui.targets.model import Target
from mcmc_tui.targets.user import function_target, is_pymc_model, namespace_of
from mcmc_tui.targets.user.constraints import Constraint
from mcmc_tui.targets.user.loading import end_model_file

_COUNTS = Setting("cores", int, None, "", low=1), Setting("until_ess", int, None, "", low=1)


def sample(
    target: PathLike | Callable[..., Any] | Any,
    *,
    parameters: Mapping[str, Constraint] | None = None,
    ndim: int | None = None,
    names: Sequence[str] | None = None,
    args: Sequence[Any] | None = None,
    initial: Mapping[str, ArrayLike] | ArrayLike | None = None,
    grad_log_prob: Callable[..., Any] | None = None,
    derived: Callable[..., Mapping[str, Any]] | None = None,
    data: PathLike | None = None,
    sampler: str | None = None,
    chains: int | None = None,
    warmup: int | None = None,
    draws: int | None = None,
    thin: int | None = None,
    seed: int | None = None,
    engine: Literal["numba", "numpy"] | None = None,
    cores: int | None = None,
    scheduler: str | None = None,
    until_ess: int | None = None,
    output: PathLike | None = None,
    overwrite: bool = False,
    progress: bool = True,
    settings: Mapping[str, Value] | None = None,
    **more_settings: Value,
) -> Fit:
    """Sample a built-in target, a model file, a log density function or a PyMC model.

    A function comes with what a model file would define beside it: `parameters` or `ndim`, and
    optionally `names`, `args`, `initial`, `grad_log_prob` and `derived`. The options and their
    defaults are those of `mcmc-tui run`. Any other keyword is a setting of the target or of the
    sampler, such as `target_accept=0.95`.

    Raises InputError for bad input, and its subclass ModelError for a fault in the model.
    """
    definitions = _given(parameters=parameters, ndim=ndim, names=names, args=args, initial=initial)
    definitions |= _given(grad_log_prob=grad_log_prob, derived=derived)
    end_model_file(namespace_of(target, definitions))
    options = _given(chains=chains, warmup=warmup, draws=draws, thin=thin, seed=seed, engine=engine)
    chosen = {**(settings or {}), **more_settings}
    spec = plan(_target(target, definitions), sampler, chosen, data=os.fspath(data) if data else None, **options)
    for setting, count in zip(_COUNTS, (cores, until_ess), strict=True):
        setting.parse(count)
    path = Path(output).expanduser() if output else None
    with borrowed_workers(spec, cores, scheduler) as workers:
        source = start(spec, workers, output=path, overwrite=overwrite, autosave=True, until_ess=until_ess)
        _work(source, progress)
    return Fit(source.trace)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _target(target: Any, definitions: dict[str, Any]) -> str | Target:
    if callable(target) and not is_pymc_model(target):
        return function_target(target, **definitions)
    if not (isinstance(target, str | os.PathLike) or is_pymc_model(target)):
        kinds = "the name of a built-in target, the path of a model file, a function or a PyMC model"
        raise InputError(f"sample takes {kinds}, not a {type(target).__name__}.", "target")
    for name in definitions:
        raise InputError(f"{name} goes with a function. A model file or a PyMC model says such things itself.", name)
    return function_target(target) if is_pymc_model(target) else os.path.expanduser(target)  # noqa: PTH111 (keeps "./")


def _work(source: Source, progress: bool) -> None:
    try:
        with showing(source.progress) if progress else contextlib.nullcontext():
            source.work()
        if source.error:
            raise source.error
    except (InputError, KeyboardInterrupt) as error:
        if source.saved_to:
            error.add_note(f"The draws so far are in {source.saved_to}.")
        raise
