"""Models from source text, and their densities as a kernel sees them."""

import textwrap

import numpy as np

from mcmc_tui import Fit
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.samplers.chain import Chain
from mcmc_tui.samplers.program import Program
from mcmc_tui.settings import resolve
from mcmc_tui.targets.user import file_target

HEADER = "import math; import numpy as np; from mcmc_tui import Interval, Ordered, Positive, Real, Simplex\n"


def write(folder, source, name="model.py"):
    """The source's first line, after the opening quotes, is line 2 of the file."""
    path = folder / name
    path.write_text(HEADER + textwrap.dedent(source).lstrip("\n"))
    return path


def build(folder, source, engine="numba"):
    return file_target(write(folder, source)).build({}, engine)


def fit(folder, source, sampler=None, **options):
    return Fit(sample_here(plan(str(write(folder, source)), sampler, **{"seed": 1, **options})))


def evaluate(model, position, engine="numba"):
    """The log density and gradient at a position, through the kernel. Raises what a run would."""
    nuts = SAMPLERS["nuts"]
    chain = Chain(Program(model, nuts, resolve(nuts.settings, {}), engine), 0, 0, 0, 1)
    point = chain.walker.point
    point.position[:], point.level.log_density = position, np.nan
    chain._run(chain.program.new_rows(0))
    if chain.fault:
        raise chain.fault
    return float(point.level.log_density), point.gradient.copy()


def is_compiled(model):
    return "was compiled" in model.notes[0]


def assert_means(fit, expected):
    summary = fit.summary()
    for name, mean in expected.items():
        assert summary[name]["ess_bulk"] > 100, name
        assert abs(summary[name]["mean"] - mean) < 4 * summary[name]["mcse_mean"], name
