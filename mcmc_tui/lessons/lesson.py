"""A lesson and its steps, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcmc_tui.lessons.figures import Figure
from mcmc_tui.runs.options import RUN_OPTIONS
from mcmc_tui.runs.spec import RunSpec, plan
from mcmc_tui.targets import TARGETS

_SEED = 1  # unless one is given, so that a whole class sees the same run


@dataclass(frozen=True)
class Experiment:
    """The run that a step sets up."""

    target: str  # a built-in name, or the absolute path of a model file
    sampler: str | None
    values: Mapping[str, Any]  # run options and settings

    @property
    def model_file(self) -> Path | None:
        return None if self.target in TARGETS else Path(self.target)

    def spec(self) -> RunSpec:
        """With a model file, ask the user before starting this."""
        settings = {"seed": _SEED, **self.values}
        options = {option.name: settings.pop(option.name) for option in RUN_OPTIONS if option.name in settings}
        return plan(self.target, self.sampler, settings, **options)


@dataclass(frozen=True)
class Scan:
    """The sweep that a step starts."""

    vary: str
    values: list[Any]
    repeats: int


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    invitation: str
    run: Experiment  # its own, or else that of the step before
    sweep: Scan | None
    view: str
    pane: str | None  # the label of the one to look at
    choices: Mapping[str, Any]  # of parameter, partner, log_scale and show_warmup
    beside: str | None  # a second sampler in the Steps view
    pace: int  # of the Steps view, from 0
    replay: bool  # whether to replay the run's first divergence
    expected: Mapping[Figure, tuple[float, float]]  # what the text takes for granted


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: list[Step]
