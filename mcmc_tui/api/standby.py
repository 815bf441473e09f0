"""Worker processes stand by for a while after a run, so that sampling the same model again compiles nothing."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from mcmc_tui.runs.executors import Workers
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.runs.start import workers_for

_PATIENCE = 120.0  # seconds
_waiting: dict[tuple[object, ...], tuple[Workers, threading.Timer]] = {}


@contextlib.contextmanager
def borrowed_workers(spec: RunSpec, cores: int | None, scheduler: str | None) -> Iterator[Workers]:
    # A worker keeps the modules, folder and path that it began with, so it serves one version of one model.
    key = spec.target.fingerprint, spec.engine, cores, Path.cwd(), *sys.path
    workers = None if scheduler else _take(key)
    for other in list(_waiting):
        _dismiss(other)
    workers = workers or workers_for(spec, cores, scheduler)
    try:
        yield workers
    except BaseException:
        workers.close()
        raise
    timer = threading.Timer(_PATIENCE, _dismiss, [key])
    timer.daemon = True
    if spec.target.fingerprint and not scheduler and _waiting.setdefault(key, (workers, timer))[0] is workers:
        timer.start()
    else:
        workers.close()


def _take(key: tuple[object, ...]) -> Workers | None:
    workers, timer = _waiting.pop(key, (None, None))
    if timer:
        timer.cancel()
    return workers


def _dismiss(key: tuple[object, ...]) -> None:
    if workers := _take(key):
        workers.close()
