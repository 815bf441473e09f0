"""Waiting on runs, and comparing them."""

import contextlib
import threading
import time

import numpy as np


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return result


@contextlib.contextmanager
def working(run):
    thread = threading.Thread(target=run.work)
    thread.start()
    try:
        yield thread
    finally:
        run.stop()
        thread.join()


def finished(run):
    run.work()
    assert run.error is None
    return run.trace


def assert_same_rows(trace, other):
    assert (trace.names, trace.statistic_names) == (other.names, other.statistic_names)
    for chain, twin in zip(trace.chains, other.chains, strict=True):
        assert chain.warmup == twin.warmup
        np.testing.assert_array_equal(chain.values, twin.values)
        np.testing.assert_array_equal(chain.statistics, twin.statistics)
        assert sorted(chain.failures) == sorted(twin.failures)


def model_file(folder, body, head="", name="model.py"):
    path = folder / name
    path.write_text(f"import numpy as np\n{head}\nndim = 2\n\ndef log_prob(x):\n{body}\n    return -0.5 * x @ x\n")
    return path
