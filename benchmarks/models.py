"""Users' own models on one core: non-centered eight schools from examples/, beside CmdStan and nutpie."""

import argparse
import functools
import json
import math
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from cases import CASES, CHAINS, WARMUP, ess_a_second, use_one_core
from tables import print_table
from waiting import seconds

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
NUMPY_FILE, PYMC_FILE = EXAMPLES / "eight_schools.py", EXAMPLES / "eight_schools_pymc.py"
DRAWS = CASES["schools_nc"].draws
VARIABLES = ("mu", "tau", "z", "theta")
DIMENSION = 10
PARTS = ("sampling", "overhead", "launch")


def joined(fit):
    import numpy as np

    return np.concatenate([np.atleast_3d(fit[name]) for name in VARIABLES], axis=2)


def ours(path, workers):
    """The clock covers all that `mcmc-tui run` does after building the model, which the peers are spared too."""
    from mcmc_tui import Fit
    from mcmc_tui.runs.run import Run
    from mcmc_tui.runs.spec import plan

    def sample(seed):
        spec = plan(str(path), chains=CHAINS, warmup=WARMUP, draws=DRAWS, seed=seed)
        started = time.perf_counter()
        (run := Run(spec, workers, build=path.name)).work()
        elapsed = time.perf_counter() - started
        return joined(Fit(run.trace)), elapsed

    return sample


def cmdstan(folder):
    """The clock covers CmdStan's processes, and not the reading of what they wrote."""
    import cmdstanpy

    cmdstanpy.disable_logging()
    model = cmdstanpy.CmdStanModel(stan_file=shutil.copy(EXAMPLES / "eight_schools.stan", folder))
    options = {"chains": CHAINS, "parallel_chains": 1, "iter_warmup": WARMUP, "iter_sampling": DRAWS}

    def sample(seed):
        started = time.perf_counter()
        fit = model.sample(EXAMPLES / "eight_schools.json", seed=seed, show_progress=False, refresh=DRAWS, **options)
        elapsed = time.perf_counter() - started
        return fit.draws()[:, :, len(fit.metadata.method_vars) :].swapaxes(0, 1), elapsed

    return sample


def nutpie():
    import nutpie

    compiled = nutpie.compile_pymc_model(runpy.run_path(str(PYMC_FILE))["model"], backend="numba")

    def sample(seed):
        started = time.perf_counter()
        fit = nutpie.sample(compiled, tune=WARMUP, draws=DRAWS, chains=CHAINS, cores=1, seed=seed, progress_bar=False)
        elapsed = time.perf_counter() - started
        return joined(fit.posterior), elapsed

    return sample


def sampling_rows(arguments):
    from mcmc_tui.runs.processes import Processes

    def row(title, path, peer, theirs):
        with Processes(1, silent=False) as workers:
            own = ess_a_second(ours(path, workers), arguments.repeats)
        return [title, own, peer, *([theirs, own / theirs] if theirs else ["not run", ""])]

    with tempfile.TemporaryDirectory() as folder:
        rate = None if arguments.no_cmdstan else ess_a_second(cmdstan(folder), arguments.repeats)
    yield row("NumPy file, no gradient", NUMPY_FILE, "CmdStan", rate)
    command = [arguments.peers, __file__, "--as-nutpie", "--repeats", str(arguments.repeats)]
    rate = arguments.peers and json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    yield row("PyMC model", PYMC_FILE, "nutpie", rate)


def overhead_row(title, sampler, log_prob, arguments, definitions, repeats):
    """All the processor time of a run, the sampler's own work included, less that of as many bare calls."""
    from mcmc_tui.runs.run import sample_here
    from mcmc_tui.runs.spec import plan
    from mcmc_tui.targets.user import function_target

    target = function_target(log_prob, **definitions)
    draws, calls_each = (1000, 1 + 2 * DIMENSION) if sampler == "nuts" else (100_000, 1)

    def microseconds(seed):
        spec = plan(target, sampler, chains=1, draws=draws, seed=seed)
        started = time.process_time()
        trace = sample_here(spec, build=title)
        elapsed = time.process_time() - started
        assert "runs as Python" in trace.info.notes[0]
        column = next(index for index, name in enumerate(trace.statistic_names) if name.startswith("n_"))
        return 1e6 * elapsed / (calls_each * float(trace.chains[0].statistics[:, column].sum()))

    microseconds(0)
    whole = statistics.median(map(microseconds, range(1, repeats + 1)))
    bare = 10 * timeit.timeit(functools.partial(log_prob, *arguments), timer=time.process_time, number=100_000)
    return [title, sampler, whole, bare, whole - bare]


def overhead_rows(repeats):
    import numpy as np

    from mcmc_tui import Positive, Real

    def flat(x):
        return -0.5 * math.hypot(*x.tolist()) ** 2  # Numba has no hypot of many numbers

    def named(mu, tau, z):
        return -0.5 * math.hypot(mu, tau, *z.tolist()) ** 2

    x = np.ones(DIMENSION)
    parameters = {"mu": Real(), "tau": Positive(), "z": Real(DIMENSION - 2)}
    for sampler in ("nuts", "metropolis"):
        yield overhead_row("one vector", sampler, flat, [x], {"ndim": DIMENSION}, repeats)
        yield overhead_row("named parameters", sampler, named, [*x[:2], x[2:]], {"parameters": parameters}, repeats)


def launch_rows():
    """Each is run twice from an empty cache. The second run finds the sampler compiled, but not the model."""
    for path in (NUMPY_FILE, PYMC_FILE):
        command = [sys.executable, "-m", "mcmc_tui", "run", str(path)]
        with tempfile.TemporaryDirectory() as cache:
            yield [f"`mcmc-tui run examples/{path.name}`", seconds(command, cache), seconds(command, cache)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--peers", metavar="PYTHON", help="an interpreter that has nutpie; see peers.py")
    parser.add_argument("--no-cmdstan", action="store_true", help="leave out CmdStan")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--as-nutpie", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    use_one_core()
    if arguments.as_nutpie:
        print(ess_a_second(nutpie(), arguments.repeats))
        return
    tables = {
        "sampling": (["ESS a second", "mcmc-tui", "Peer", "Its figure", "Ratio"], sampling_rows(arguments)),
        "overhead": (["µs a call", "Sampler", "In a run", "Bare", "Overhead"], overhead_rows(arguments.repeats)),
        "launch": (["Seconds to the summary", "First time", "Second time"], launch_rows()),
    }
    for part in arguments.parts:
        print_table(*tables[part])
        print()


if __name__ == "__main__":
    main()
