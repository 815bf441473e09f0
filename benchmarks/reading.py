"""`mcmc-tui summary` on four Stan CSV files, beside stansummary and cmdstanpy with ArviZ.

    python benchmarks/reading.py [--megabytes 50] [--parameters 1000] [--peers PYTHON] [--alone]

Each program runs as a process of its own, from launch to printed summary, on files that are in the page cache.
stansummary is found through CMDSTAN.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from tables import print_table

CHAINS = 4
PEER = """
import sys, arviz, cmdstanpy
files = sys.argv[1:]
fit = cmdstanpy.from_output_files(files + [file.removesuffix(".csv") + "_config.json" for file in files])
print(arviz.summary(arviz.from_cmdstanpy(fit)))
"""
HEADER = """\
# stan_version_major = 2
# stan_version_minor = 39
# stan_version_patch = 0
# model = wide_model
# method = sample (Default)
#   sample
#     num_samples = {draws}
#     num_warmup = 1000 (Default)
#     save_warmup = false (Default)
#     thin = 1 (Default)
#     adapt
#       engaged = true (Default)
#     algorithm = hmc (Default)
#       hmc
#         engine = nuts (Default)
#           nuts
#             max_depth = 10 (Default)
#         metric = diag_e (Default)
# id = {chain}
# random
#   seed = 1
lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,{names}
# Adaptation terminated
# Step size = 0.3
# Diagonal elements of inverse mass matrix:
# {metric}
"""
FOOTER = """\
#\x20
#  Elapsed Time: 10 seconds (Warm-up)
#                10 seconds (Sampling)
#                20 seconds (Total)
#\x20
"""


def write_chain(path, chain, draws, parameters):
    """Normal draws, correlated from one to the next, with CmdStan's eight digits."""
    rng = np.random.default_rng(chain)
    names = ",".join(f"beta.{index + 1}" for index in range(parameters))
    row_format = "%.8g,%.8g,0.3,4,15,0,%.8g" + ",%.8g" * parameters + "\n"
    position = rng.normal(size=parameters)
    with path.open("w") as file:
        file.write(HEADER.format(draws=draws, chain=chain, names=names, metric=", ".join(["1"] * parameters)))
        for _ in range(draws):
            position = 0.3 * position + np.sqrt(1 - 0.3**2) * rng.normal(size=parameters)
            lp = -position @ position / 2
            file.write(row_format % (lp, rng.beta(8, 1), rng.gamma(parameters / 2) - lp, *position.tolist()))
        file.write(FOOTER)


def write_config(path, chain, draws):
    """What cmdstanpy reads in place of the comments."""
    hmc = {"engine": {"value": "nuts", "nuts": {"max_depth": 10}}, "metric": {"value": "diag_e"}}
    sample = {"num_samples": draws, "num_warmup": 1000, "save_warmup": False, "thin": 1, "num_chains": 1}
    config = {
        "stan_major_version": "2",
        "stan_minor_version": "39",
        "stan_patch_version": "0",
        "model_name": "wide_model",
        "method": {"value": "sample", "sample": sample | {"algorithm": {"value": "hmc", "hmc": hmc}}},
        "id": chain,
        "output": {"file": path.name},
    }
    path.with_name(f"{path.stem}_config.json").write_text(json.dumps(config))


def measured(command):
    """Wall seconds, CPU seconds, and the peak resident megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=float, default=50, help="of each file")
    parser.add_argument("--parameters", type=int, default=1000)
    parser.add_argument("--peers", default=sys.executable, help="a Python that has cmdstanpy 2 and ArviZ")
    parser.add_argument("--alone", action="store_true", help="leave the other programs out")
    options = parser.parse_args()
    draws = round(options.megabytes * 1e6 / (11.2 * options.parameters + 42))
    ours = [sys.executable, "-m", "mcmc_tui", "summary"]
    with tempfile.TemporaryDirectory() as folder:
        tiny, files = Path(folder, "tiny.csv"), [Path(folder, f"output_{chain + 1}.csv") for chain in range(CHAINS)]
        write_chain(tiny, 1, 100, 1)
        for chain, path in enumerate(files, 1):
            write_chain(path, chain, draws, options.parameters)
            write_config(path, chain, draws)
        programs = {"mcmc-tui summary": ours}
        if not options.alone:
            programs["stansummary"] = [Path(os.environ["CMDSTAN"], "bin", "stansummary")]
            programs["cmdstanpy with ArviZ"] = [options.peers, "-W", "ignore", "-c", PEER]
        print(f"{CHAINS} files of {files[0].stat().st_size / 1e6:.0f} MB: {draws:,} draws x {options.parameters:,}\n")
        interpreter = measured([*ours, tiny])[2]
        results = {name: measured([*command, *files]) for name, command in programs.items()}
    _, our_cpu, our_peak = results["mcmc-tui summary"]
    rows = [(name, wall, cpu, cpu / our_cpu, peak) for name, (wall, cpu, peak) in results.items()]
    print_table(["Program", "Wall s", "CPU s", "CPU, times ours", "Peak MB"], rows)
    held = CHAINS * draws * options.parameters * 8 / 1e6
    print(
        f"\nThe draws are {held:,.0f} MB as float64, and the interpreter takes {interpreter:.0f} MB. "
        f"Above that, our peak is {(our_peak - interpreter) / held:.2f} times the draws."
    )


if __name__ == "__main__":
    main()
