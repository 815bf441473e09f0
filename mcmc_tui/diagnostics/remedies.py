"""Changes that may mend a run. Each is None unless the run is ours to repeat and has the setting to change."""

import math

from mcmc_tui.diagnostics.finding import Remedy
from mcmc_tui.settings import Value, shown
from mcmc_tui.trace import RunInfo

_CAUTIOUS_ACCEPTS = (0.95, 0.99)
_MOST_DRAWS = 1_000_000
_USUAL_WARMUP = 1000
_DEEPEST = 15
_MOST_TEMPERATURES = 100
_MOST_DENSE = 50  # parameters, beyond which warmup is too short to learn every correlation
_IN_STAN = {"target_accept": "adapt_delta", "max_depth": "max_treedepth"}


def spelled(info: RunInfo, setting: str) -> str:
    """The name of a setting as the user knows it."""
    return _IN_STAN.get(setting, setting) if "stan" in info.software.lower() and not info.spec else setting


def number(info: RunInfo, setting: str) -> float | None:
    value = info.settings.get(setting)
    return value if isinstance(value, int | float) else None


def non_centered(info: RunInfo) -> Remedy | None:
    """With short steps too, since the non-centered form has a few false alarms of its own at long ones."""
    if not number(info, "centering"):
        return None
    changes: dict[str, Value] = {"centering": 0.0}
    if (accept := number(info, "target_accept")) and accept < _CAUTIOUS_ACCEPTS[0] and info.sampler != "mala":
        changes["target_accept"] = _CAUTIOUS_ACCEPTS[0]
    return _change(info, "try the non-centered form", changes)


def shorter_steps(info: RunInfo) -> Remedy | None:
    accept = number(info, "target_accept") or 1.0
    higher = next((value for value in _CAUTIOUS_ACCEPTS if value > accept), None)
    raised = _change(info, f"raise target_accept to {shown(higher)}", {"target_accept": higher}) if higher else None
    return adapted_step(info) or longer_warmup(info) or raised


def fixed_step(info: RunInfo) -> str | None:
    """The setting by which the user fixed the length of a step, if they did."""
    fixed = (name for name in ("step_size", "proposal_scale") if number(info, name))
    return next(fixed, None) if info.software == "mcmc-tui" else None


def adapted_step(info: RunInfo) -> Remedy | None:
    name = fixed_step(info)
    if name is None:
        return None
    warmup = longer_warmup(info)
    return _change(info, f"let warmup choose {name}", {name: None, **(warmup.changes if warmup else {})})


def longer_warmup(info: RunInfo) -> Remedy | None:
    if not info.spec or info.spec.get("warmup", _USUAL_WARMUP) >= _USUAL_WARMUP / 5:
        return None
    return Remedy(f"warm up for {_USUAL_WARMUP:,} iterations", {"warmup": _USUAL_WARMUP})


def deeper_trees(info: RunInfo, depth: int) -> Remedy | None:
    deeper = max(depth + 2, 10)
    return _change(info, f"raise max_depth to {deeper}", {"max_depth": deeper}) if deeper <= _DEEPEST else None


def learnt_metric(info: RunInfo) -> Remedy | None:
    return (
        _change(info, "let warmup learn the metric", {"metric": "auto"})
        if info.settings.get("metric") == "unit"
        else None
    )


def richer_metric(info: RunInfo, parameters: int) -> Remedy | None:
    metric = "dense" if parameters <= _MOST_DENSE or info.software != "mcmc-tui" else "low-rank"
    return _change(info, f"try metric={metric}", {"metric": metric})


def more_temperatures(info: RunInfo) -> Remedy | None:
    more = 2 * int(number(info, "temperatures") or 0)
    return _change(info, f"use {more} temperatures", {"temperatures": more}) if more <= _MOST_TEMPERATURES else None


def other_sampler(info: RunInfo, sampler: str, title: str) -> Remedy | None:
    if not info.spec or info.software != "mcmc-tui" or info.sampler == sampler:
        return None
    return Remedy(f"try {title}", {"sampler": sampler})


def tempering(info: RunInfo) -> Remedy | None:
    return other_sampler(info, "tempering", "parallel tempering")


def more_draws(info: RunInfo, wanted: float) -> Remedy | None:
    """At least `wanted` draws a chain, as a round number."""
    if not info.spec or wanted > _MOST_DRAWS:
        return None
    draws = round_up(wanted)
    return Remedy(f"take {draws:,} draws a chain", {"draws": draws})


def round_up(count: float) -> int:
    power = 10 ** math.floor(math.log10(max(count, 1)))
    return int(next(digit * power for digit in (1, 2, 5, 10) if digit * power >= count))


def _change(info: RunInfo, label: str, changes: dict[str, Value]) -> Remedy | None:
    return Remedy(label, changes) if info.spec and next(iter(changes)) in info.settings else None
