"""A Stan program as a target: the user's CmdStan samples it, and we follow what it writes."""

import contextlib
import hashlib
import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mcmc_tui.errors import InputError, ModelError, missing_extra
from mcmc_tui.formats.loader import Loader
from mcmc_tui.formats.reader import NothingYet
from mcmc_tui.runs import stan_process
from mcmc_tui.runs.growth import Growth
from mcmc_tui.runs.keeper import Keeper
from mcmc_tui.runs.source import Phase, Progress, Source
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.targets.model import Model, Target
from mcmc_tui.text import printable
from mcmc_tui.trace import Trace

_METRICS = {"auto": "diag_e", "stan": "diag_e", "diagonal": "diag_e", "dense": "dense_e", "unit": "unit_e"}
_POLL_SECONDS = 0.1


def stan_target(path: str | Path) -> Target:
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise InputError(printable(f"Cannot read {path}: {error.strerror}."), "target") from error
    return Target(
        str(path), "A Stan program, sampled by CmdStan.", _no_model, fingerprint=hashlib.sha256(source).hexdigest()
    )


def _no_model(settings: Mapping[str, Any], engine: str) -> Model:
    raise InputError("Only CmdStan can evaluate a Stan program.", "target")


def sample_arguments(spec: RunSpec, cores: int) -> dict[str, Any]:
    """For cmdstanpy's `sample`."""
    settings = spec.settings
    if settings["metric"] not in _METRICS:
        raise InputError(f"CmdStan has no {settings['metric']} metric. Choose stan, dense or unit.", "metric")
    if spec.seed >= 2**32:
        raise InputError(f"CmdStan takes a seed below {2**32:,}.", "seed")
    if spec.data and not Path(spec.data).is_file():
        raise InputError(printable(f"There is no data file {spec.data}."), "data")
    adapts = spec.warmup > 0 and settings["step_size"] is None
    return {
        "data": spec.data and str(Path(spec.data).resolve()),
        "chains": spec.chains,
        "parallel_chains": min(cores, spec.chains),
        "seed": spec.seed,
        "iter_warmup": spec.warmup,
        "iter_sampling": spec.draws * spec.thin,
        "thin": spec.thin,
        "save_warmup": True,
        "sig_figs": 17,
        "max_treedepth": settings["max_depth"],
        "metric": _METRICS[str(settings["metric"])],
        "step_size": settings["step_size"],
        "adapt_engaged": adapts,
        "adapt_delta": settings["target_accept"] if adapts else None,
    }


class CmdStanRun(Source):
    def __init__(
        self, spec: RunSpec, cores: int, *, output: Path | None = None, overwrite: bool = False, autosave: bool = False
    ) -> None:
        super().__init__()
        self.spec = spec
        self._arguments = sample_arguments(spec, cores)
        if not importlib.util.find_spec("cmdstanpy"):
            raise missing_extra("Running a Stan program", "stan")
        self._progress = Progress(Phase.STARTING)
        self._growth = Growth()
        self._notes: list[str] = []
        self._began = time.monotonic()
        if spec.settings["step_size"] is not None:
            self.remark("With a given step size, CmdStan does not adapt its metric either.")
        self._keeper = Keeper(self, output, overwrite, autosave)

    def progress(self) -> Progress:
        return replace(self._progress, phase=Phase.FAILED) if self.error else self._progress

    @property
    def saved_to(self) -> Path | None:
        return self._keeper.saved_to

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def snapshot(self) -> Trace:
        return self.trace

    def remark(self, *notes: str) -> None:
        self._notes += notes

    def _fill(self) -> None:
        with tempfile.TemporaryDirectory(prefix="mcmc-tui-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            loader = Loader(folder)
            try:
                with self._process(folder) as process:
                    while process.poll() is None and not self._stopping.wait(_POLL_SECONDS):
                        self._catch_up(loader, folder, Phase.SAMPLING)
                        self._keeper.checkpoint()
                self._catch_up(loader, folder, Phase.STOPPED)
            finally:
                self._keeper.finish()
            if process.returncode and not self._stopping.is_set():
                raise _failure(folder, process.returncode)

    @contextlib.contextmanager
    def _process(self, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
        job = {
            "program": str(Path(self.spec.target.name).resolve()),
            "folder": str(folder),
            "arguments": self._arguments,
        }
        command, quiet = [sys.executable, "-P", stan_process.__file__], subprocess.DEVNULL
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
        ) as process:
            assert process.stdin
            try:
                process.stdin.write(json.dumps(job).encode() + b"\n")
                process.stdin.flush()
                yield process
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def _catch_up(self, loader: Loader, folder: Path, phase: Phase) -> None:
        """`phase` is the one to show unless the files tell of an earlier one, or of the end."""
        try:
            for _ in loader.update():
                pass
        except NothingYet:
            waiting = Phase.COMPILING if (folder / stan_process.COMPILING).exists() else Phase.STARTING
            self._progress, self._began = Progress(phase if phase is Phase.STOPPED else waiting), time.monotonic()
        else:
            self._take(loader, phase)
        self.on_change()

    def _take(self, loader: Loader, phase: Phase) -> None:
        trace, spec = loader.trace.snapshot(), self.spec
        while len(trace.chains) < spec.chains:  # those that wait for a core
            trace.add_chain()
        info = trace.info
        info.title, info.spec, info.notes = spec.target.name, spec.as_json(), self._notes
        info.complete = trace.draws >= spec.draws
        self._growth.see(list(loader.readers.values()), time.time())
        seen = self._growth.progress(trace, time.time())
        if phase is Phase.STOPPED:
            phase = Phase.DONE if info.complete else phase
        elif seen.phase is Phase.WARMUP:
            phase = Phase.WARMUP
        done, total = trace.rows // spec.chains, (info.planned_warmup or 0) + spec.draws
        left = self.seconds * (total / done - 1) if done and phase in (Phase.WARMUP, Phase.SAMPLING) else None
        info.sampling_seconds = _wall_seconds(loader, self._arguments["parallel_chains"])
        self.trace, self._progress = trace, Progress(phase, done, total, left, seen.remark)


def _wall_seconds(loader: Loader, cores: int) -> float | None:
    """By CmdStan's own clock. Chains that took turns on a core add up."""
    times = [reader.header.info.sampling_seconds or 0.0 for reader in loader.readers.values() if reader.header]
    return max(*times, sum(times) / cores) or None


def _failure(folder: Path, status: int) -> ModelError:
    path = folder / stan_process.FAILURE
    said = path.read_text() if path.exists() else f"cmdstanpy ended unexpectedly, with status {status}."
    return ModelError(printable(said, lines=True), "target")
