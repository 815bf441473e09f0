import json
import socket
import subprocess
import sys

import pytest

from mcmc_tui.errors import InputError
from mcmc_tui.runs import cluster
from mcmc_tui.runs.cluster import Cluster
from mcmc_tui.runs.run import Run, sample_here
from mcmc_tui.runs.spec import plan
from tests.cli.calling import json_of
from tests.runs.watching import assert_same_rows, finished, model_file, wait_until, working

distributed = pytest.importorskip("distributed", reason='needs the "dask" extra')


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """(its address, a function that starts a worker), all on loopback, with two workers started."""
    folder, processes = tmp_path_factory.mktemp("dask"), []

    def launch(*words):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *common, "--scheduler-file", "scheduler.json"]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
        return processes[-1]

    def add_worker():
        return launch("worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder))

    try:
        launch("scheduler", "--port", "0")
        add_worker(), add_worker()
        with distributed.Client(scheduler_file=str(folder / "scheduler.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads((folder / "scheduler.json").read_text())["address"], add_worker, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_draws_equal_a_local_runs(scheduler):
    words = "run", "eight-schools-centered", "--seed", "4"
    assert json_of(*words, "--scheduler", scheduler[0])["parameters"] == json_of(*words)["parameters"]


def test_a_model_file_and_its_helper_module_reach_the_workers(scheduler, tmp_path):
    (helper := tmp_path / "shifts.py").write_text("CENTRE = 3.0\n")
    model = model_file(tmp_path, "    x = x - CENTRE", "from shifts import CENTRE")
    spec = plan(str(model), seed=1, warmup=200, draws=200)
    local = sample_here(spec)
    model.unlink(), helper.unlink()
    with Cluster(scheduler[0]) as workers:
        assert_same_rows(finished(Run(spec, workers)), local)


def test_a_killed_worker_loses_no_draw(scheduler, monkeypatch):
    monkeypatch.setattr(Cluster, "slice_seconds", 0.05)  # or a quick machine ends each chain in one slice
    address, add_worker, processes = scheduler
    spec = plan("eight-schools-noncentered", seed=1, draws=1000, thin=1000)
    with Cluster(address) as workers, working(run := Run(spec, workers)) as thread:
        wait_until(lambda: run.trace.draws)
        assert not run.trace.info.complete
        processes[-1].kill()
        add_worker()
        thread.join()
    assert_same_rows(run.trace, sample_here(spec))


def test_a_sweep_gives_the_local_figures(scheduler):
    words = "sweep", "funnel", "--seed", "1", "--vary", "target_accept=0.8,0.95", "--repeats", "2"
    remote, local = json_of(*words, "--scheduler", scheduler[0]), json_of(*words)
    assert [cell["divergences"] for cell in remote["cells"]] == [cell["divergences"] for cell in local["cells"]]


def test_an_address_with_no_scheduler_gets_one_message(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            Cluster(f"tcp://127.0.0.1:{closed.getsockname()[1]}")
