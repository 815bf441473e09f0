import signal
import subprocess

import numpy as np
import pytest

from mcmc_tui.formats import netcdf
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.saved import spec_of
from tests.cli.calling import PROGRAM, json_of
from tests.runs.watching import wait_until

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
