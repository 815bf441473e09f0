"""Names for the runs of a sitting, which say what sets each apart."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mcmc_tui.settings import shown
from mcmc_tui.ui.sitting.job import Job

_MOST_WORDS = 3

Description = dict[tuple[str, str], Any]  # by whose setting it is, and its name


def labels(jobs: Sequence[Job], sitting: Sequence[Job]) -> list[str]:
    """The versions of an edited model are numbered over the whole `sitting`."""
    titles = [Path(job.spec.target.name).name if job.spec else job.trace.info.title or "draws" for job in jobs]
    described = [_described(job, sitting) for job in jobs]
    differing = {key for own in described for other in described for key in own if other.get(key, own[key]) != own[key]}
    # What the titles share is left out, as in "centered" and "noncentered".
    shared = os.path.commonprefix(titles).rfind("-") + 1  # noqa: RUF071 (these are not paths)
    several = len(set(titles)) > 1
    return [
        " ".join(([title[shared:]] * several + _words(own, differing))[:_MOST_WORDS]) or title
        for title, own in zip(titles, described, strict=True)
    ]


def _described(job: Job, sitting: Sequence[Job]) -> Description:
    if not (spec := job.spec):
        return {}
    owners = {setting.name: spec.target.name for setting in spec.target.settings}
    models = [other.spec.target for other in sitting if other.spec and other.model_file]
    versions = list(dict.fromkeys(model.fingerprint for model in models))
    edit = {"version": versions.index(spec.target.fingerprint) + 1} if job.model_file else {}
    values = {**edit, "sampler": spec.sampler, **spec.settings, **spec.options}
    return {(owners.get(name, ""), name): value for name, value in values.items()}


def _words(own: Description, differing: set[tuple[str, str]]) -> list[str]:
    told = {key[1]: value for key, value in own.items() if key in differing}
    return [value if name == "sampler" else f"{name}={shown(value)}" for name, value in told.items()]
