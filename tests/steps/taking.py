"""Record in the calling thread."""

from mcmc_tui.runs.recording import Cue, record
from mcmc_tui.runs.spec import built_in_model

MODEL = """
import numpy as np
from mcmc_tui import Positive, Real

parameters = {"level": Real(), "width": Positive()}

def log_prob(level, width):
    return -((level - 100) ** 2) / 2 + 2 * np.log(width) - width
"""


def pair_of(spec):
    names = built_in_model(spec.target, spec.settings).names
    return names[0], names[-1]


def takes(spec, count, *, pair=None, stride=1, cue=None):
    """From the end of warmup, unless there is a `cue`."""
    cue, made = cue or Cue(spec, "", 0, row=spec.warmup), []
    while len(made) < count:
        batch = record(cue, pair or pair_of(spec), count - len(made), stride)
        cue, made = cue._replace(state=batch.state), made + batch.takes
    return made


def transitions(spec, count, **options):
    return [take.transition for take in takes(spec, count, **options)]
