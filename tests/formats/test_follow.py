import subprocess
import sys
import time

import emcee
import numpy as np
import psutil
import pytest

from mcmc_tui import formats
from mcmc_tui.formats.loader import Loader
from mcmc_tui.runs.follow import Follow
from mcmc_tui.runs.growth import Growth
from mcmc_tui.runs.source import Phase
from mcmc_tui.trace import RunInfo, Trace
from tests.cli.calling import PROGRAM
from tests.formats.writers import aged, append, assert_draws, normal, stan_head, stan_rows, stan_text, write_stan
from tests.runs.watching import assert_same_rows, wait_until, working

DRAWS = normal(20, 2)


def polled(follow):
    follow.poll()
    return follow.progress()


def test_a_run_is_followed_from_an_empty_folder_to_its_end(tmp_path):
    follow, path = Follow(tmp_path), tmp_path / "output_1.csv"
    assert polled(follow).phase is Phase.STARTING
    path.write_text(stan_head(warmup=5, draws=15, save_warmup="true") + stan_rows(DRAWS[:3]))
    assert polled(follow).phase is Phase.WARMUP
    trace = follow.trace
    append(path, stan_rows(DRAWS[3:8]))
    progress = polled(follow)
    assert (progress.phase, progress.done, progress.total) == (Phase.FOLLOWING, 8, 20)
    append(path, stan_rows(DRAWS[8:]))
    assert polled(follow).phase is Phase.DONE
    assert follow.trace is trace
    assert_draws(trace, [DRAWS[5:]])


def test_nothing_is_reported_while_nothing_changes(tmp_path):
    follow = Follow(write_stan(tmp_path, [DRAWS]))
    follow.poll()
    follow.on_change = lambda: pytest.fail("an idle app would redraw")
    assert polled(follow).phase is Phase.DONE


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts the bytes that a process reads")
def test_only_what_is_new_is_read(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(stan_head(draws=10**6) + stan_rows(normal(50_000, 2)))
    follow = Follow(path)
    follow.poll()
    append(path, stan_rows(DRAWS))
    before = psutil.Process().io_counters().read_chars
    follow.poll()
    assert psutil.Process().io_counters().read_chars - before < path.stat().st_size / 20
    assert follow.trace.draws == 50_020


def test_a_late_chain_takes_its_own_place(tmp_path):
    follow = Follow(tmp_path)
    for chain in (2, 1, 3):
        (tmp_path / f"output_{chain}.csv").write_text(stan_text(DRAWS + chain, chain=chain))
        follow.poll()
    assert_draws(follow.trace, [DRAWS + 1, DRAWS + 2, DRAWS + 3])


@pytest.mark.parametrize("later", [DRAWS[:7], DRAWS + 1, normal(40, 2, seed=1)], ids=["cut", "as long", "longer"])
@pytest.mark.parametrize("name", ["a.csv", "a.nc", "a.npy"])
def test_a_file_that_is_replaced_is_read_afresh(tmp_path, name, later):
    follow, path = Follow(tmp_path), tmp_path / name
    for draws in (DRAWS, later):
        if name == "a.csv":
            path.write_text(stan_head() + stan_rows(draws))
        elif name == "a.nc":
            formats.netcdf.save(Trace.from_arrays([draws]), path, overwrite=True)
        else:
            np.save(path, draws[None])
        follow.poll()
        assert_draws(follow.trace, [draws])


def test_a_rerun_that_replaces_one_file_at_a_time(tmp_path):
    follow = Follow(write_stan(tmp_path, [DRAWS, DRAWS]))
    follow.poll()
    write_stan(tmp_path, [DRAWS + 1], model="other")
    assert "different runs" in polled(follow).remark
    assert_draws(follow.trace, [DRAWS, DRAWS])
    write_stan(tmp_path, [DRAWS + 1, DRAWS + 2], model="other")
    assert polled(follow).phase is Phase.DONE
    assert_draws(follow.trace, [DRAWS + 1, DRAWS + 2])


def test_a_copy_saved_into_the_folder_changes_nothing(tmp_path):
    follow = Follow(write_stan(tmp_path, [DRAWS]))
    follow.poll()
    formats.netcdf.save(follow.trace, tmp_path / "copy.nc")
    assert polled(follow).phase is Phase.DONE


def test_a_checkpoint_adds_to_the_same_trace(tmp_path):
    follow, traces = Follow(tmp_path / "a.nc"), set()
    for rows in ((2, 0), (9, 3), (20, 20)):
        saved = Trace.from_arrays([DRAWS[: rows[0]], -DRAWS[: rows[1]]], warmup=5, info=RunInfo(complete=rows[1] == 20))
        formats.netcdf.save(saved, tmp_path / "a.nc", overwrite=True)
        follow.poll()
        assert_same_rows(follow.trace, saved)
        traces.add(follow.trace)
    assert (len(traces), follow.progress().phase) == (1, Phase.DONE)


def test_a_fault_in_the_first_reading_ends_the_work(tmp_path):
    (tmp_path / "a.csv").write_text(stan_head() + "1,2\n")
    follow = Follow(tmp_path)
    follow.work()
    assert (follow.progress().phase, "a.csv, line" in str(follow.error)) == (Phase.FAILED, True)


def test_a_large_file_is_read_in_pieces_and_can_be_left_halfway(tmp_path):
    loader = Loader(write_stan(tmp_path, normal(1, 50_000, 2)))
    counts = [loader.trace.rows for _ in loader.update()]
    assert max(np.diff(counts)) < 5000 < counts[-1]
    follow = Follow(tmp_path)
    follow.stop()
    follow.poll()
    assert follow.trace.rows < 50_000


def test_time_left_and_a_chain_that_has_gone_quiet(tmp_path):
    paths = [tmp_path / f"output_{chain}.csv" for chain in (1, 2)]
    for chain, path in enumerate(paths, 1):
        path.write_text(stan_head(chain=chain, draws=1000))
    loader, growth, start = Loader(tmp_path), Growth(), time.time()

    def after(seconds, growing):
        for path in growing:
            append(path, stan_rows(DRAWS))
        list(loader.update())
        growth.see(list(loader.readers.values()), start + seconds)
        return growth.progress(loader.trace, start + seconds)

    assert "the warmup is not saved" in after(0, []).remark
    after(10, paths)
    progress = after(20, paths)
    assert (progress.seconds_left, progress.remark) == (pytest.approx(960 / 2), "")
    progress = after(320, paths[:1])
    assert (progress.phase, progress.remark) == (Phase.FOLLOWING, "chain 2 has been quiet for 5 min")
    assert after(10_000, []).phase is Phase.STOPPED


def test_time_left_is_known_at_once_from_when_stan_began(tmp_path):
    began = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(time.time() - 3600))
    (tmp_path / "a.csv").write_text(stan_head(warmup=40, draws=50, started=began) + stan_rows(DRAWS))
    assert polled(Follow(tmp_path)).seconds_left == pytest.approx(1800, rel=0.05)


def test_a_run_that_died_long_ago_says_so_at_once(tmp_path):
    began = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(time.time() - 3700))
    (tmp_path / "a.csv").write_text(stan_head(draws=50, started=began) + stan_rows(DRAWS))
    progress = polled(Follow(aged(tmp_path / "a.csv")))
    assert (progress.phase, progress.remark) == (Phase.STOPPED, "chain 1 has been quiet for 60 min")


EMCEE = """
import pathlib, sys
import emcee, numpy as np

path = pathlib.Path(sys.argv[1])
sampler = emcee.EnsembleSampler(8, 2, lambda x: -x @ x / 2, backend=emcee.backends.HDFBackend(path))
for step, _ in enumerate(sampler.sample(np.random.default_rng(0).normal(size=(8, 2)), iterations=100_000)):
    if step == 0:
        print("writing", flush=True)
    if path.with_suffix(".enough").exists():
        break
"""


def test_a_running_emcee_is_followed_and_survives(tmp_path):
    path, seen = tmp_path / "a.h5", set()
    follow = Follow(path)
    with subprocess.Popen([sys.executable, "-c", EMCEE, path], stdout=subprocess.PIPE) as writer:
        try:
            writer.stdout.readline()
            wait_until(lambda: follow.poll() or seen.add(follow.trace.draws) or len(seen) > 30 or writer.poll())
        finally:
            path.with_suffix(".enough").touch()
    assert writer.returncode == 0
    follow.poll()
    assert_draws(follow.trace, emcee.backends.HDFBackend(path, read_only=True).get_chain().swapaxes(0, 1))


def test_a_headless_run_is_followed_from_another_process(tmp_path):
    path = tmp_path / "a.nc"
    words = [
        "run",
        "poisson",
        "--engine",
        "numpy",
        "--warmup",
        "50",
        "--draws",
        "1000000",
        "--chains",
        "2",
        "--cores",
        "1",
    ]
    with subprocess.Popen([*PROGRAM, *words, "--output", path], stderr=subprocess.DEVNULL) as writer:
        try:
            wait_until(path.exists)
            with working(follow := Follow(path)):
                first = wait_until(lambda: follow.trace.rows)
                wait_until(lambda: follow.trace.rows > first)
                writer.terminate()
                writer.wait()
                saved = formats.read(path)
                wait_until(lambda: follow.trace.rows == saved.rows)
        finally:
            writer.kill()
    assert_same_rows(follow.trace, saved)
    assert follow.trace.exact("rate").mean == pytest.approx(2.35)
