"""Sweep: one run for each value of a setting and each of several seeds, spread over the workers."""

import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from mcmc_tui.diagnostics.scan import Outcome, Point, Scan, outcome_of
from mcmc_tui.diagnostics.verdict import judged
from mcmc_tui.errors import InputError, unknown_name
from mcmc_tui.runs.executors import Inline, Workers
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.source import Phase, Progress
from mcmc_tui.runs.spec import RunSpec, is_stan, samplers_for
from mcmc_tui.runs.start import start
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.settings import Setting, Value, shown

REPEATS = 5
MOST_CELLS = 10_000

_REPEATS = Setting("repeats", int, REPEATS, "Runs at each value.", low=1, high=MOST_CELLS)
_RUN_OPTIONS = ("sampler", "draws", "warmup", "chains", "thin", "engine")
_SUGGESTIONS = {
    "target_accept": "0.8,0.85,0.9,0.95,0.99",
    "step_size": "0.03,0.1,0.3,1",
    "proposal_scale": "0.03,0.1,0.3,1,3,10",
    "centering": "0,0.25,0.5,0.75,1",
    "correlation": "0,0.5,0.9,0.99",
    "max_depth": "2,4,6,10",
    "draws": "100,1000,10000",
    "warmup": "10,100,1000",
    "chains": "1,2,4,8",
    "thin": "1,2,5,10",
    "engine": "numba,numpy",
}
_POLL_SECONDS = 0.05  # how soon a stop is noticed


@dataclass
class Cell:
    """One run. It is pending until it has an outcome or an error."""

    value: Value
    seed: int
    outcome: Outcome | None = None
    error: str | None = None

    @property
    def is_done(self) -> bool:
        return self.outcome is not None or self.error is not None


class Sweep:
    """One thread calls `work`, and any may read. Repeat r of every value has the seed of `spec` plus r."""

    def __init__(self, spec: RunSpec, name: str, values: Iterable[object], repeats: object = REPEATS) -> None:
        if name not in variables(spec):
            raise _unknown_variable(spec, name)
        self.spec, self.name = spec, name
        self.repeats = int(_REPEATS.parse(repeats) or 0)
        given = list(values)
        if not 0 < len(given) * self.repeats <= MOST_CELLS:
            count = len(given) * self.repeats
            raise InputError(f"A sweep takes from 1 to {MOST_CELLS:,} runs, and this one has {count:,}.", "vary")
        self._variants = dict(_variant(spec, name, value) for value in given)
        self.values = list(self._variants)
        # A repeat at a time, so that an unfinished sweep already spans all values.
        self.cells = [Cell(value, spec.seed + repeat) for repeat in range(self.repeats) for value in self.values]
        self.on_change: Callable[[], None] = lambda: None
        self.finished = False
        self.seconds = 0.0
        self._stopping = threading.Event()
        self._build = uuid.uuid4().hex  # so that each worker builds a user's model once

    @property
    def total(self) -> int:
        return len(self.cells)

    @property
    def done(self) -> int:
        return sum(cell.is_done for cell in self.cells)

    def work(self, workers: Workers) -> None:
        """Run the pending cells. It returns when all are done, or soon after `stop`."""
        began = time.perf_counter()
        waiting = deque(cell for cell in self.cells if not cell.is_done)
        running: dict[Future[Outcome], Cell] = {}
        try:
            while (waiting or running) and not self._stopping.is_set():
                # The first run of a Stan program builds it, and two builds would write the same files.
                room = 1 if is_stan(self.spec.target) and not self.done else workers.cores
                while waiting and len(running) < room:
                    cell = waiting.popleft()
                    running[workers.submit(_run_cell, self._variants[cell.value], cell.seed, self._build)] = cell
                for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    _settle(running.pop(future), future)
                    self.seconds = time.perf_counter() - began
                    self.on_change()
        finally:
            for future in running:
                workers.abandon(future)
            self.finished = True
            self.on_change()

    def progress(self) -> Progress:
        done = self.done
        return Progress(Phase.SAMPLING, done, self.total, self.seconds * (self.total / done - 1) if done else None)

    def stop(self) -> None:
        self._stopping.set()

    def scan(self, parameter: str | None = None) -> Scan:
        """The results so far, with the bias of `parameter` if the runs have it."""
        outcomes = [cell.outcome for cell in self.cells if cell.outcome]
        if not any(parameter in outcome.estimates for outcome in outcomes):
            votes = Counter(outcome.score.parameter for outcome in outcomes)
            parameter = max(votes, key=votes.__getitem__, default=None)
        step = len(self.values)
        points = [_point(value, self.cells[place::step], parameter) for place, value in enumerate(self.values)]
        return judged(Scan(self.name, parameter, points))


def _run_cell(variant: RunSpec | str, seed: int, build: str) -> Outcome:
    if isinstance(variant, str):
        raise InputError(variant)
    spec = variant.changed({"seed": seed})
    if not is_stan(spec.target):
        return outcome_of(sample_here(spec, build))
    source = start(spec, Inline())
    source.work()
    if source.error:
        raise source.error
    return outcome_of(source.trace)


def _settle(cell: Cell, future: Future[Outcome]) -> None:
    try:
        cell.outcome = future.result()
    except Exception as error:  # one cell's fault must not cost the others
        cell.error = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def _point(value: Value, cells: list[Cell], parameter: str | None) -> Point:
    outcomes = [cell.outcome for cell in cells if cell.outcome]
    scores, problems = [o.score_for(parameter) for o in outcomes], [o.problems for o in outcomes]
    return Point(value, scores, problems, [cell.error for cell in cells if cell.error])


def _variant(spec: RunSpec, name: str, given: object) -> tuple[Value, RunSpec | str]:
    """The checked value and its run or, for a sampler that cannot work here, the reason: only its own cells fail."""
    try:
        changed = spec.changed({name: given})
    except InputError as error:
        if name == "sampler" and isinstance(given, str) and given in SAMPLERS:
            return given, str(error)
        raise InputError(str(error), "vary") from None
    return (getattr(changed, name) if name in _RUN_OPTIONS else changed.settings[name]), changed


def parse_vary(text: str) -> tuple[str, list[str]]:
    name, _, listed = text.partition("=")
    values = [value.strip() for value in listed.split(",") if value.strip()]
    if not (name.strip() and values):
        raise InputError(f"--vary takes NAME=V1,V2,..., such as target_accept=0.8,0.9,0.99, not {text!r}.", "vary")
    return name.strip().replace("-", "_"), values


def variables(spec: RunSpec) -> list[str]:
    """What a sweep of `spec` can vary, the sampler's settings first."""
    names = [setting.name for setting in (*SAMPLERS[spec.sampler].settings, *spec.declared)]
    return list(dict.fromkeys([*(name for name in names if name in spec.settings), *_RUN_OPTIONS]))


def suggested_values(spec: RunSpec, name: str) -> str:
    """Values worth trying, as `--vary` takes them."""
    if name == "sampler":
        return ",".join(samplers_for(spec.target))
    if name in _SUGGESTIONS:
        return _SUGGESTIONS[name]
    setting = next(setting for setting in spec.declared if setting.name == name)
    middle = spec.settings[name] or 1
    if isinstance(middle, str):
        return ",".join(setting.choices)
    around = dict.fromkeys(setting.kind(middle * factor) for factor in (0.5, 1, 2, 4))
    return ",".join(shown(value) for value in around if value == middle or setting.low < float(value) < setting.high)


def _unknown_variable(spec: RunSpec, name: str) -> InputError:
    if name == "seed":
        return InputError("Each repeat of a sweep has its own seed: ask for more repeats instead.", "vary")
    owners = [sampler.name for sampler in SAMPLERS.values() if any(s.name == name for s in sampler.settings)]
    if owners:
        return InputError(f"{spec.sampler} has no setting {name}. It belongs to: {', '.join(owners)}.", "vary")
    return unknown_name("setting", name, variables(spec), "vary")
