"""The full summary of 4 x 1000 draws x 1000 parameters, beside arviz.summary.

    python benchmarks/summary.py [--draws 1000] [--parameters 1000] [--peers PYTHON]

Both get the same draws, in memory, on one thread. Each time is the least of three calls, with imports left out.
"""

import argparse
import json
import os
import subprocess
import sys
import time

import numpy as np
from tables import print_table

CHAINS, CALLS = 4, 3
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def chains(draws, parameters):
    """Normal draws, whose correlation from one to the next runs from 0 to 0.9 over the parameters."""
    values = np.random.default_rng(1).normal(size=(CHAINS, draws, parameters))
    memory = np.linspace(0, 0.9, parameters)
    for draw in range(1, draws):
        values[:, draw] = memory * values[:, draw - 1] + np.sqrt(1 - memory**2) * values[:, draw]
    return values


def ours(values):
    from mcmc_tui.diagnostics import analyse
    from mcmc_tui.trace import Trace

    trace = Trace.from_arrays(values)
    return lambda: analyse(trace).summary.ess_bulk


def theirs(values):
    import arviz

    data = arviz.from_dict({"posterior": {"x": values}})
    return lambda: arviz.summary(data, round_to="none")["ess_bulk"].to_numpy(float)


PROGRAMS = {"mcmc-tui, with findings": ours, "arviz.summary": theirs}


def timed(summarise):
    """Wall seconds, CPU seconds, and the mean bulk ESS, which shows that both did the same work."""
    wall, cpu = time.perf_counter(), time.process_time()
    ess = summarise()
    return time.perf_counter() - wall, time.process_time() - cpu, float(ess.mean())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--parameters", type=int, default=1000)
    parser.add_argument("--peers", default=sys.executable, help="a Python that has ArviZ")
    parser.add_argument("--only", choices=PROGRAMS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.only:
        summarise = PROGRAMS[options.only](chains(options.draws, options.parameters))
        print(json.dumps(min(timed(summarise) for _ in range(CALLS))))
        return
    rows = []
    for name, python in zip(PROGRAMS, (sys.executable, options.peers), strict=True):
        command = [python, "-W", "ignore", __file__, *sys.argv[1:], "--only", name]
        rows.append([name, *json.loads(subprocess.check_output(command, env=os.environ | ONE_THREAD))])
    print(f"{CHAINS} chains x {options.draws:,} draws x {options.parameters:,} parameters\n")
    print_table(
        ["Program", "Wall s", "CPU s", "CPU, times ours", "Mean bulk ESS"],
        [(name, wall, cpu, cpu / rows[0][2], f"{ess:,.3f}") for name, wall, cpu, ess in rows],
    )


if __name__ == "__main__":
    main()
