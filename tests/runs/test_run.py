import os

import numpy as np
import pytest

from mcmc_tui.diagnostics import summarise
from mcmc_tui.runs.executors import Inline, Threads
from mcmc_tui.runs.processes import Processes
from mcmc_tui.runs.run import Run, sample_here
from mcmc_tui.runs.source import Phase
from mcmc_tui.runs.spec import plan
from tests.runs.watching import assert_same_rows, finished, wait_until, working

SPEC = plan("eight-schools-centered", seed=3, warmup=300, draws=300)


@pytest.mark.parametrize("make", [lambda: Threads(1), lambda: Threads(3), lambda: Processes(2)])
@pytest.mark.parametrize("spec", [SPEC, plan("normal", None, {"dim": 300, "correlation": 0.9}, seed=1, draws=50)])
def test_workers_change_no_draw(make, spec):
    with make() as workers:
        assert_same_rows(finished(Run(spec, workers)), sample_here(spec))


def test_chains_and_seeds_have_streams_of_their_own():
    runs = [sample_here(SPEC.changed({"seed": seed})) for seed in (1, 2)]
    assert len({chain.values[0, 0] for trace in runs for chain in trace.chains}) == 8


def test_pace_and_pauses_change_no_draw():
    run = Run(SPEC, Inline(), pace=100)
    with working(run) as thread:
        wait_until(lambda: run.progress().done > 10)
        run.paused = True
        assert run.progress().phase == Phase.PAUSED
        assert len({chain.rows for chain in run.trace.chains}) == 1
        assert not run.trace.info.complete
        run.pace, run.paused = None, False
        thread.join()
    assert run.progress().phase == Phase.DONE
    assert_same_rows(run.trace, sample_here(SPEC))


def test_an_extended_run_is_the_longer_run():
    run = Run(SPEC, Inline())
    assert finished(run).info.complete
    run.extend(700)
    assert_same_rows(finished(run), sample_here(SPEC.changed({"draws": 700})))


def test_chains_that_share_a_core_take_turns():
    with Threads(1) as workers, working(run := Run(SPEC.changed({"thin": 1000, "draws": 100_000}), workers)):
        wait_until(lambda: run.trace.draws > 0)
    assert run.progress().phase == Phase.STOPPED
    assert all(0 < chain.draws < 100_000 for chain in run.trace.chains)


def test_thinning_keeps_every_nth_draw_and_counts_all_gradients():
    whole, thinned = sample_here(SPEC), sample_here(SPEC.changed({"thin": 3, "draws": 100}))
    np.testing.assert_array_equal(thinned.parameter("mu"), np.array(whole.parameter("mu"))[:, 2::3])
    assert thinned.total("n_steps", warmup=True) == whole.total("n_steps", warmup=True)


def test_until_ess_stops_soon_after_every_parameter_has_enough():
    spec = plan("eight-schools-noncentered", seed=1, draws=100_000)
    trace = finished(Run(spec, Inline(), until_ess=3000))
    summary = summarise(trace)
    assert 3000 <= min(summary.ess_bulk.min(), summary.ess_tail.min()) < 6000
    assert trace.info.complete
    assert_same_rows(trace, sample_here(spec.changed({"draws": trace.draws})))


def test_until_ess_says_when_the_ceiling_comes_first():
    trace = finished(Run(SPEC, Inline(), until_ess=10**6))
    assert trace.draws == SPEC.draws
    assert "not reached" in trace.info.notes[-1]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs processor affinity")
def test_the_default_is_the_cores_that_this_process_may_use():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        with Threads() as workers:
            assert workers.cores == 1
    finally:
        os.sched_setaffinity(0, allowed)
