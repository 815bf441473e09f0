import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from mcmc_tui.runs import run as run_module
from mcmc_tui.runs.executors import WorkerLost
from mcmc_tui.runs.processes import Processes
from mcmc_tui.runs.run import Run, sample_here
from mcmc_tui.runs.spec import plan
from tests.runs.watching import assert_same_rows, model_file, wait_until, working


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def spec_for(folder, trouble):
    """A model that goes wrong once a file exists."""
    body = f"    if os.path.exists({str(folder / 'now')!r}):\n        {trouble}"
    return plan(str(model_file(folder, body, "import ctypes, os, time")), engine="numpy", draws=10**6, seed=1, chains=2)


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ("ctypes.string_at(0)", "(SIGSEGV) at model.py, line"),
        ("os._exit(3)", "exit status 3"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_model_that_fails_is_reported_and_the_draws_stay(tmp_path, trouble, words):
    with Processes(1) as workers, working(run := Run(spec_for(tmp_path, trouble), workers)) as thread:
        rows = wait_until(lambda: run.trace.rows)
        (tmp_path / "now").touch()
        thread.join()
        assert workers.submit(abs, -1).result() == 1
    assert words in str(run.error)
    assert run.trace.rows >= rows


def test_a_hang_is_reported_and_its_worker_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(run_module, "_QUIET", 1.0)
    with Processes(1) as workers:
        worker = workers.submit(os.getpid).result()
        with working(run := Run(spec_for(tmp_path, "time.sleep(10**4)"), workers)):
            wait_until(lambda: run.trace.rows)
            (tmp_path / "now").touch()
            wait_until(lambda: "hanging" in run.progress().remark)
        wait_until(lambda: is_gone(worker))
        assert run.error is None
        assert workers.submit(os.getpid).result() != worker


def test_a_worker_killed_from_outside_loses_nothing():
    spec = plan("banana", seed=1, draws=500)
    with Processes(1) as workers:
        worker = workers.submit(os.getpid).result()
        with working(run := Run(spec, workers, pace=200)) as thread:
            wait_until(lambda: run.trace.rows)
            os.kill(worker, signal.SIGKILL)
            run.pace = None
            thread.join()
    assert_same_rows(run.trace, sample_here(spec))


def test_a_task_that_always_kills_its_worker_fails_alone():
    with Processes(2) as workers:
        innocent, guilty = workers.submit(time.sleep, 1), workers.submit(os._exit, 1)
        assert isinstance(guilty.exception(), WorkerLost)
        assert innocent.result() is None


def test_workers_die_with_their_parent():
    script = (
        "import os, re; from mcmc_tui.runs.processes import Processes; workers = Processes(1);"
        "print(workers.submit(os.getpid).result(), flush=True); workers.submit(re.match, '(a+)+b', 'a' * 99).result()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = int(parent.stdout.readline())
        parent.kill()
    wait_until(lambda: is_gone(worker), 30)
