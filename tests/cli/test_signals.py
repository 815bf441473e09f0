import os
import signal
import subprocess

import numpy as np
import pytest

from mcmc_tui.formats import netcdf
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.saved import spec_of
from tests.cli.calling import PROGRAM, json_of
from tests.runs.watching import model_file, wait_until

ENDLESS = ["run", "eight-schools-noncentered", "--seed", "1", "--draws", "1000000", "--thin", "2000", "--cores", "1"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signalled_run_can_be_resumed_to_the_same_draws(tmp_path, number):
    path = tmp_path / "my run.nc"
    with subprocess.Popen([*PROGRAM, *ENDLESS, "--output", path], stderr=subprocess.PIPE, text=True) as process:
        wait_until(path.exists)
        process.send_signal(number)
        said = process.communicate()[1]
    if number != signal.SIGKILL:
        assert process.returncode == 128 + number
        assert f"mcmc-tui resume '{path}'" in said
    saved = netcdf.read(path)
    draws = max(chain.draws for chain in saved.chains) + 5
    assert json_of("resume", path, "--draws", draws)["draws"] == draws
    unbroken = sample_here(spec_of(saved).changed({"draws": draws}))
    np.testing.assert_array_equal(netcdf.read(path).parameter("mu"), unbroken.parameter("mu"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_from_the_terminal_reaches_the_workers_too_and_the_run_ends_quietly(tmp_path, number):
    path = tmp_path / "run.nc"
    model = model_file(tmp_path, "")
    command = [*PROGRAM, "run", model, "--engine", "numpy", "--draws", "1000000", "--output", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        wait_until(path.exists)
        os.killpg(process.pid, number)
        said = process.communicate()[1]
    assert "and saved" in said.splitlines()[-1]
    assert "Traceback" not in said
