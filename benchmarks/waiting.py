"""Seconds from launch to the printed summary of eight schools, and to `--help` and `list`."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from tables import print_table

DATA = "import numpy as np; y, s = np.array([28., 8, -3, 7, -1, 1, 18, 12]), np.array([15., 10, 16, 11, 9, 11, 10, 18])"
NUMPYRO = f"""{DATA}
import jax, numpyro
from numpyro.distributions import HalfCauchy, Normal
numpyro.enable_x64()
def model():
    mu, tau = numpyro.sample("mu", Normal(0, 5)), numpyro.sample("tau", HalfCauchy(5))
    numpyro.sample("y", Normal(mu + tau * numpyro.sample("z", Normal(np.zeros(8))), s), obs=y)
run = numpyro.infer.MCMC(numpyro.infer.NUTS(model), num_warmup=1000, num_samples=1000, num_chains=4,
                         chain_method="vectorized", progress_bar=False)
run.run(jax.random.PRNGKey(1))
run.print_summary()
"""
NUTPIE = f"""{DATA}
import arviz_stats, nutpie, pymc
with pymc.Model() as model:
    theta = pymc.Normal("mu", 0, 5) + pymc.HalfCauchy("tau", 5) * pymc.Normal("z", shape=8)
    pymc.Normal("y", theta, s, observed=y)
print(arviz_stats.summary(nutpie.sample(nutpie.compile_pymc_model(model), tune=1000, chains=4, progress_bar=False)))
"""


def seconds(command, cache):
    environment = {**os.environ, "MCMC_TUI_CACHE": cache, "PYTENSOR_FLAGS": f"base_compiledir={cache}"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    started = time.perf_counter()
    subprocess.run(command, env=environment, capture_output=True, check=True)
    return time.perf_counter() - started


def first_and_later(command, repeats):
    timings = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as cache:
            timings.append((seconds(command, cache), seconds(command, cache)))
    return [statistics.median(column) for column in zip(*timings, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="an interpreter that has the peers; see peers.py")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    lines = ("--help", "list", "run eight-schools-noncentered")
    commands = {f"`mcmc-tui {line}`": [sys.executable, "-m", "mcmc_tui", *line.split()] for line in lines}
    if arguments.peers:
        commands |= {"NumPyro": [arguments.peers, "-c", NUMPYRO], "nutpie": [arguments.peers, "-c", NUTPIE]}
    rows = ([name, *first_and_later(command, arguments.repeats)] for name, command in commands.items())
    print_table(["Seconds", "Empty cache", "Warm cache"], rows)


if __name__ == "__main__":
    main()
