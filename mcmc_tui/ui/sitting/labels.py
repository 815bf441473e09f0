"""Names for the runs of a sitting, which say what sets each apart."""

from collections.abc import Sequence
from typing import Any

from mcmc_tui.settings import shown
from mcmc_tui.ui.sitting.job import Job

_BARE = ("target", "sampler")  # their values speak for themselves
_MOST_WORDS = 3


def labels(jobs: Sequence[Job]) -> list[str]:
    described = [_described(job) for job in jobs]
    differing = {name for own in described for other in described for name in own if _differ(name, own, other)}
    if "target" in differing:
        differing.discard("centering")  # the names of the two forms already say it
    return [f"#{job.number} {_words(own, differing)}" for job, own in zip(jobs, described, strict=True)]


def _differ(name: str, own: dict[str, Any], other: dict[str, Any]) -> bool:
    return name in other and own[name] != other[name]


def _described(job: Job) -> dict[str, Any]:
    if job.spec is None:
        return {"target": job.trace.info.title or "draws"}
    spec = job.spec
    return {"target": spec.target.name, "sampler": spec.sampler, **spec.settings, **spec.options}


def _words(own: dict[str, Any], differing: set[str]) -> str:
    words = [value if name in _BARE else f"{name}={shown(value)}" for name, value in own.items() if name in differing]
    return " ".join(words[:_MOST_WORDS]) or own["target"]
