"""Files as the real programs lay them out, holding numbers that the tests know."""

import os
import time

import numpy as np
import pytest

from mcmc_tui import formats
from mcmc_tui.errors import InputError

STAN_COLUMNS = "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__"
STAN_FOOTER = "# \n#  Elapsed Time: 0.5 seconds (Warm-up)\n#   1 seconds (Sampling)\n#   1.5 seconds (Total)\n# \n"


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def stan_head(names=("mu", "tau"), *, chain=1, draws=20, warmup=10, save_warmup="false (Default)", thin=1, **others):
    others = {"model": "thinking_model", "seed": 7, "data": "data.json", "started": "2024-05-01 10:00:00"} | others
    return (
        f"# stan_version_major = 2\n# model = {others['model']}\n# start_datetime = {others['started']} UTC\n"
        f"# method = sample (Default)\n#   sample\n#     num_samples = {draws}\n#     num_warmup = {warmup}\n"
        f"#     save_warmup = {save_warmup}\n#     thin = {thin}\n#     adapt\n#       engaged = true (Default)\n"
        "#       delta = 0.9\n#     algorithm = hmc (Default)\n#       hmc\n#         engine = nuts (Default)\n"
        "#           nuts\n#             max_depth = 10 (Default)\n#         metric = diag_e (Default)\n"
        f"# id = {chain}\n# data\n#   file = {others['data']}\n# random\n#   seed = {others['seed']}\n"
        f"# output\n#   file = output_{chain}.csv\n#   diagnostic_file = {others.get('diagnostics', ' (Default)')}\n"
        f"{STAN_COLUMNS},{','.join(names)}\n"
    )


def stan_rows(values, divergent=0):
    return "".join(f"-1.5,0.9,0.25,3,7,{divergent},2.5,{','.join(map(repr, row))}\n" for row in values.tolist())


def stan_text(values, warmup_values=None, **head):
    """Every row of warmup diverges, and no draw does."""
    warmup = "" if warmup_values is None else stan_rows(warmup_values, divergent=1)
    adaptation = "# Adaptation terminated\n# Step size = 0.25\n# Diagonal elements of inverse mass matrix:\n# 1, 1\n"
    return stan_head(**{"draws": len(values)} | head) + warmup + adaptation + stan_rows(values) + STAN_FOOTER


def write_stan(folder, chains, **head):
    for number, values in enumerate(chains, 1):
        (folder / f"output_{number}.csv").write_text(stan_text(values, chain=number, **head))
    return folder


def write_coda(folder, chains, names, thin=2):
    draws = chains.shape[1]
    index = [f"{name} {column * draws + 1} {(column + 1) * draws}\n" for column, name in enumerate(names)]
    (folder / "CODAindex.txt").write_text("".join(index))
    for number, chain in enumerate(chains, 1):
        lines = [f"{501 + thin * row}  {value!r}\n" for column in chain.T.tolist() for row, value in enumerate(column)]
        (folder / f"CODAchain{number}.txt").write_text("".join(lines))
    return folder


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def aged(path, seconds=3600):
    """No writer is at work on an old file, so a reader does not wait for its damage to heal."""
    os.utime(path, (time.time() - seconds,) * 2)
    return path


def draws_of(trace):
    return [chain.values[chain.warmup :] for chain in trace.chains]


def assert_draws(trace, expected):
    for chain, values in zip(draws_of(trace), expected, strict=True):
        np.testing.assert_array_equal(chain, values, strict=True)


def refusal(paths, parameters=None):
    with pytest.raises(InputError) as caught:
        formats.read(paths, parameters)
    return str(caught.value)
