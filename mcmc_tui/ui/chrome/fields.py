"""The rows of the form, made from the declared settings, and how an arrow key changes each."""

import math
from dataclasses import dataclass

from mcmc_tui.runs.options import RUN_OPTIONS
from mcmc_tui.runs.spec import RunSpec, is_stan, samplers_for
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.settings import Setting, Value, shown
from mcmc_tui.targets import TARGETS
from mcmc_tui.trace import Trace

_ROUND_NUMBERS = [float(f"{digit}e{power}") for power in range(-6, 10) for digit in (1, 2, 5)]
_SHARES = [*(tenth / 10 for tenth in range(-9, 10)), -0.99, -0.95, 0.85, 0.95, 0.99, 0.999, 1]


@dataclass(frozen=True)
class Field:
    name: str
    value: Value
    about: str = ""
    choices: tuple[str, ...] = ()
    setting: Setting | None = None
    inset: bool = False  # a setting of the target or sampler above it

    @property
    def editable(self) -> bool:
        return bool(self.choices or self.setting)

    def nudged(self, direction: int) -> Value:
        """The next value up (1) or down (-1). Choices go round; numbers stop at their limits."""
        if self.choices:
            place = self.choices.index(str(self.value)) + direction if self.value in self.choices else 0
            return self.choices[place % len(self.choices)]
        assert self.setting
        steps = sorted(filter(self.setting.holds, _steps(self.setting, self.value)), reverse=direction < 0)
        if not isinstance(self.value, int | float):
            return min(steps, key=lambda step: abs(step - 0.5))
        return next((step for step in steps if (step - self.value) * direction > 0), self.value)


def _steps(setting: Setting, value: Value) -> list[float]:
    if setting.name == "seed" and isinstance(value, int):
        return [value - 1, value + 1]
    if setting.kind is int:
        return [*range(21 if setting.high <= 50 else 11), *(int(step) for step in _ROUND_NUMBERS if step > 10)]
    if setting.high <= 1:
        return _SHARES
    return [0, 3, 4, *_ROUND_NUMBERS, *filter(math.isfinite, (setting.low, setting.high))]


def fields_of(spec: RunSpec) -> list[Field]:
    target, sampler = spec.target, SAMPLERS[spec.sampler]
    options = [option for option in RUN_OPTIONS if not (option.name == "engine" and is_stan(target))]
    return [
        Field("target", target.name, target.teaches, tuple(TARGETS)),
        *(_declared(setting, spec.settings[setting.name], inset=True) for setting in target.settings),
        Field("sampler", sampler.name, sampler.about, tuple(samplers_for(target))),
        *(
            _declared(each, spec.settings[each.name], inset=True)
            for each in spec.declared
            if each not in target.settings
        ),
        *(_declared(option, getattr(spec, option.name)) for option in options),
    ]


def facts_of(trace: Trace) -> list[Field]:
    """For draws that were sampled elsewhere: what their files say, and the way to a run of our own."""
    info = trace.info
    known = {"software": info.software, "sampler": info.sampler, "chains": len(trace.chains)}
    known |= {"warmup": info.planned_warmup, "draws": info.planned_draws, "thin": info.thin, "seed": info.seed}
    facts = [Field(name, value) for name, value in known.items() if value not in (None, "")]
    settings = [Field(name, shown(value)) for name, value in info.settings.items()]
    return [Field("target", info.title or "none", "Choose a target to sample here.", tuple(TARGETS)), *facts, *settings]


def _declared(setting: Setting, value: Value, *, inset: bool = False) -> Field:
    about = f"{setting.help} {setting.extremes}".strip()
    return Field(setting.name, value, about, setting.choices, setting, inset)
