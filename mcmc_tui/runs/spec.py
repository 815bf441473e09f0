"""RunSpec: the small, checked, picklable value that describes a run."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from mcmc_tui import memory
from mcmc_tui.errors import InputError
from mcmc_tui.runs.options import RUN_OPTIONS
from mcmc_tui.samplers import SAMPLERS, find_sampler
from mcmc_tui.settings import Setting, Value, resolve
from mcmc_tui.targets import TARGETS, find_target
from mcmc_tui.targets.model import Model, Target
from mcmc_tui.text import counted
from mcmc_tui.trace import STATISTICS

_OPTION_NAMES = [option.name for option in RUN_OPTIONS]
_BYTES_A_NUMBER = 12  # a float64, and room for the diagnostics to work in


@dataclass(frozen=True)
class RunSpec:
    """Make one with `plan`."""

    target: Target
    sampler: str
    settings: Mapping[str, Value]  # of the target and of the sampler, all of them
    chains: int
    warmup: int
    draws: int
    thin: int
    seed: int
    engine: str
    data: str | None = None  # the data file of a Stan program

    @property
    def declared(self) -> tuple[Setting, ...]:
        return _declared(self.target, self.sampler)

    @property
    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _OPTION_NAMES}

    @property
    def rows(self) -> int:
        """Of each chain, warmup included."""
        return self.warmup + self.draws

    @property
    def is_built_in(self) -> bool:
        return TARGETS.get(self.target.name) == self.target

    def changed(self, changes: Mapping[str, Any]) -> RunSpec:
        """With another target, sampler, run option or setting. The user's other choices stay wherever they apply."""
        settings = dict(changes)
        target = _as_target(settings.pop("target", self.target))
        fitting = self.sampler if self.sampler in samplers_for(target) else samplers_for(target)[0]
        sampler = settings.pop("sampler", fitting)
        options = {name: settings.pop(name, value) for name, value in self.options.items()}
        carried = (*(target.settings if target.name == self.target.name else ()), *find_sampler(sampler).settings)
        chosen = {s.name for s in self.declared if self.settings[s.name] != s.default}
        kept = {s.name: self.settings[s.name] for s in carried if s.name in chosen}
        return plan(target, sampler, kept | settings, data=self.data if is_stan(target) else None, **options)

    def as_json(self) -> dict[str, Any]:
        path = Path(self.target.name)
        return {
            "target": self.target.name,
            "model_file": str(path.resolve()) if not self.is_built_in and path.is_file() else None,
            "fingerprint": self.target.fingerprint,
            "sampler": self.sampler,
            "settings": dict(self.settings),
            "data": self.data,
            **self.options,
        }

    def require_memory(self, parameters: int) -> None:
        size = self.chains * self.rows * (parameters + len(STATISTICS)) * _BYTES_A_NUMBER
        job = f"A run of {counted(self.chains, 'chain')} x {self.rows:,} rows x {counted(parameters, 'parameter')}"
        memory.require(size, job, "Keep fewer draws: thinning lets a chain run as long.", "draws")


def plan(
    target: str | Target,
    sampler: str | None = None,
    settings: Mapping[str, Any] = MappingProxyType({}),
    *,
    data: str | None = None,
    **run_options: Any,
) -> RunSpec:
    """Check all that can be checked without running a user's code. Values may be text."""
    target = _as_target(target)
    sampler = sampler or samplers_for(target)[0]
    if refusal := _refusal(target, sampler):
        raise InputError(refusal, "sampler")
    if data is not None and not is_stan(target):
        raise InputError("--data is for Stan programs. A Python model loads its own data.", "data")
    _refuse_misplaced(settings, target, sampler)
    options: dict[str, Any] = resolve(RUN_OPTIONS, run_options)
    if options["seed"] is None:
        options["seed"] = secrets.randbelow(1_000_000)
    spec = RunSpec(target, sampler, resolve(_declared(target, sampler), settings), data=data, **options)
    if spec.is_built_in:
        model = built_in_model(target, spec.settings)
        SAMPLERS[sampler].check(spec.settings, model.dimension)
        spec.require_memory(len(model.names))
    return spec


def samplers_for(target: Target) -> list[str]:
    """Those that can work on `target`, the default first."""
    return [name for name in SAMPLERS if not _refusal(target, name)]


def is_stan(target: Target) -> bool:
    return Path(target.name).suffix == ".stan"


def built_in_model(target: Target, settings: Mapping[str, Value]) -> Model:
    return _built(target, tuple((setting.name, settings[setting.name]) for setting in target.settings))


@lru_cache(maxsize=2)
def _built(target: Target, settings: tuple[tuple[str, Value], ...]) -> Model:
    return target.build(dict(settings), "numpy")


def _as_target(target: str | Target) -> Target:
    if isinstance(target, Target):
        return target
    if Path(target).suffix == ".stan":
        from mcmc_tui.runs.cmdstan import stan_target

        return stan_target(target)
    return find_target(target)


def _declared(target: Target, sampler: str) -> tuple[Setting, ...]:
    return (*target.settings, *SAMPLERS[sampler].settings)


def _refusal(target: Target, sampler: str) -> str | None:
    refusal = find_sampler(sampler).refusal(target)
    return (
        f"CmdStan runs a Stan program with NUTS, not {sampler}." if is_stan(target) and sampler != "nuts" else refusal
    )


def _refuse_misplaced(settings: Mapping[str, Any], target: Target, sampler: str) -> None:
    """A name that is right elsewhere deserves better than a guess at its spelling."""
    declared = [setting.name for setting in _declared(target, sampler)]
    owners: dict[str, Any] = {**TARGETS, **SAMPLERS}
    for name in settings:
        if name in _OPTION_NAMES:
            raise InputError(f"{name} is a run option, not a setting: use --{name}.", name)
        users = [owner for owner, thing in owners.items() if any(s.name == name for s in thing.settings)]
        if users and name not in declared:
            raise InputError(
                f"{name} is a setting of {', '.join(users)}. {sampler} on {target.name} takes: {', '.join(declared)}.",
                name,
            )
