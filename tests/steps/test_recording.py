import numpy as np
import pytest
from scipy import stats

from mcmc_tui.runs import recording
from mcmc_tui.runs.recording import Cue
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.samplers.tape import Event
from tests.steps.taking import takes, transitions

XY = ("x[1]", "x[2]")


@pytest.mark.parametrize("stride", [1, 8])
@pytest.mark.parametrize("engine", ["numba", "numpy"])
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_recording_changes_no_draw(sampler, engine, stride):
    warmup = 104 if engine == "numba" else 16
    spec = plan("banana", sampler, chains=2, warmup=warmup, draws=16, seed=3, engine=engine)
    made = takes(spec, spec.rows // stride, stride=stride, cue=Cue(spec, "", 1))
    trace = sample_here(spec)
    assert np.array_equal(np.vstack([take.draws for take in made]), trace.chains[1].values)
    assert all(np.array_equal(take.transition.points[-1], take.draws[-1]) for take in made)
    spent = trace.statistic("n_steps", warmup=True) or trace.statistic("n_evaluations", warmup=True)
    assert sum(take.evaluations for take in made) == spent[1].sum()


def test_a_thinned_run_is_shown_an_iteration_at_a_time():
    spec = plan("banana", "hmc", chains=1, warmup=20, draws=5, thin=3, seed=1)
    draws = np.vstack([take.draws for take in takes(spec, 15)])
    assert np.array_equal(draws[2::3], sample_here(spec).chains[0].values[20:])


def test_the_ratio_and_the_random_number_are_those_that_decided():
    density = stats.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]])
    outcomes = set()
    for transition in transitions(plan("normal", "metropolis", {"correlation": 0.7}, seed=1), 40):
        start, proposed, _, end = transition.points
        _, ratio, number, _ = transition.events[2]
        assert ratio == pytest.approx(density.pdf(proposed) / density.pdf(start))
        assert np.array_equal(end, proposed if number < ratio else start)
        outcomes.add(number < ratio)
    assert outcomes == {True, False}


def test_the_ring_is_one_standard_deviation_of_the_proposals():
    made = transitions(plan("normal", "adaptive-metropolis", {"correlation": 0.9, "dim": 3}, seed=1), 1500, pair=XY)
    jumps = np.array([transition.points[1] - transition.points[0] for transition in made])
    ring = made[0].spread[:-1] - made[0].points[0]
    assert 2 * np.cov(ring.T, ddof=0) == pytest.approx(np.cov(jumps.T), rel=0.15)


def test_the_ring_of_mala_leans_up_the_gradient():
    (transition,) = transitions(plan("normal", "mala", {"step_size": 0.8, "metric": "unit"}, seed=1), 1)
    middle = transition.points[0] * (1 - 0.8**2 / 2)
    assert np.hypot(*(transition.spread - middle).T) == pytest.approx(0.8)


def test_gibbs_shows_the_conditional_of_the_real_density():
    (transition,) = transitions(plan("normal", "gibbs", {"correlation": 0.99}, seed=1), 1)
    for axis, (row, (name, section)) in enumerate(transition.conditionals.items()):
        law = stats.norm(0.99 * transition.points[row, 1 - axis], np.sqrt(1 - 0.99**2))
        assert name == XY[axis]
        assert np.ptp(section[:, 2] - law.logpdf(section[:, axis])) < 1e-9
        assert np.diff(law.cdf(section[[0, -1], axis])) > 0.999
        assert len(section) > 30
    assert axis == 1


def test_an_update_is_named_for_its_own_parameter():
    spec = plan("eight-schools-noncentered", "gibbs", seed=1)
    (transition,) = transitions(spec, 1, pair=("theta[2]", "log_tau"))
    assert [name for name, _ in transition.conditionals.values()] == ["mu", "log_tau", "theta[2]"]


@pytest.mark.parametrize(("steps", "is_cut"), [(1000, False), (recording.MOST_EVENTS, True)])
def test_a_long_transition_is_kept_whole_up_to_a_limit(steps, is_cut):
    spec = plan("normal", "hmc", {"steps": steps}, chains=1, warmup=0, draws=2, seed=1)
    made = transitions(spec, 2)
    assert np.array_equal([transition.points[-1] for transition in made], sample_here(spec).chains[0].values)
    assert made[1].is_cut == is_cut
    assert len(made[1].rows(Event.LEAPFROG)) == steps - 3 * is_cut
