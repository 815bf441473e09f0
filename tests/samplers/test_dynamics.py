import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui.runs.spec import plan
from mcmc_tui.runs.task import open_chain, program_for
from mcmc_tui.samplers.estimators import Window, fisher_dense, fisher_diagonal
from mcmc_tui.samplers.hamiltonian import leapfrog
from mcmc_tui.samplers.metric import as_matrix, new_metric
from tests.samplers.harness import sample


def first_chain(target, engine="numba", warmup=0, **settings):
    spec = plan(target, "nuts", settings, seed=1, warmup=warmup, engine=engine)
    return open_chain(program_for(spec, ""), spec, 0, None)


def test_leapfrog_follows_the_harmonic_oscillator():
    walker = first_chain("normal", "numpy", dim=1).walker
    point, start = walker.point, walker.point.position[0]
    point.momentum[0] = 0.7
    for _ in range(100):
        leapfrog(point, walker.density, walker.metric, 0.01)
    assert point.position[0] == pytest.approx(start * np.cos(1) + 0.7 * np.sin(1), abs=1e-4)


@given(st.integers(0, 2**32), st.integers(0, 2))
def test_leapfrog_is_reversible_under_any_metric(seed, rank):
    rng, walker = np.random.default_rng(seed), first_chain("banana", "numpy").walker
    directions = np.linalg.qr(rng.standard_normal((2, 2)))[0][:rank]
    metric = new_metric(rng.uniform(0.5, 2, 2), directions, rng.uniform(-0.5, 1, rank))
    point, start = walker.point, walker.point.position.copy()
    point.momentum[:] = rng.standard_normal(2)
    for step in [0.02] * 10 + [-0.02] * 10:
        leapfrog(point, walker.density, metric, step)
    np.testing.assert_allclose(point.position, start, atol=1e-10)


def test_a_rescaled_normal_with_its_metric_has_the_unit_depths():
    def depths(scale_ratio):
        chain = first_chain("normal", dim=10, scale_ratio=scale_ratio, step_size=0.3)
        scales = scale_ratio ** np.linspace(-0.5, 0.5, 10)
        chain.walker = chain.walker._replace(metric=new_metric(scales))
        chain.walker.point.position[:] = scales
        chain.walker.point.level.log_density = np.nan
        return chain.advance(200).statistics[:, chain.program.statistics.index("tree_depth")]

    np.testing.assert_array_equal(depths(10_000), depths(1))


@pytest.mark.parametrize("step_size", [0.098, 0.1, 0.105, 0.2, 0.21, 0.4, 0.42, 0.44])
def test_tree_depth_does_not_spike_where_a_doubling_is_a_whole_orbit(step_size):
    """Without the checks across subtrees, these step sizes run on for many orbits."""
    trace = sample("normal", dim=100, step_size=step_size, metric="unit", warmup=50, draws=100, chains=1)
    orbit = 2 * np.pi / step_size
    assert trace.statistic("n_steps")[0].max() < 2.2 * orbit


def test_a_given_step_size_or_scale_is_used_as_given():
    for sampler, setting in [("nuts", "step_size"), ("hmc", "step_size"), ("metropolis", "proposal_scale")]:
        trace = sample("normal", sampler, draws=50, **{setting: 0.37})
        assert set(np.ravel(trace.statistic("step_size", warmup=True))) == {0.37}


@pytest.mark.parametrize("wanted", [0.7, 0.8, 0.95])
def test_the_step_size_adapts_to_the_target_acceptance(wanted):
    trace = sample("normal", dim=50, scale_ratio=100, target_accept=wanted)
    assert np.mean(trace.statistic("acceptance_rate")) == pytest.approx(wanted, abs=0.06)


def test_divergences_keep_the_point_of_failure():
    trace = sample("eight-schools-centered", draws=3000)
    assert trace.total("diverging") > 0
    for chain, flags in zip(trace.chains, trace.statistic("diverging", warmup=True), strict=True):
        assert sorted(chain.failures) == np.flatnonzero(flags).tolist()
    log_tau = trace.columns["log_tau"]
    failures = [point[log_tau] for chain in trace.chains for row, point in chain.failures.items() if row >= 1000]
    assert np.median(failures) < np.quantile(trace.parameter("log_tau"), 0.2)


def test_the_fisher_metrics_are_exact_on_a_normal():
    root = np.random.default_rng(1).standard_normal((4, 4))
    draws = np.random.default_rng(2).standard_normal((50, 4)) @ root.T
    window = Window(draws, -draws @ np.linalg.inv(root @ root.T), 50)
    learnt = as_matrix(fisher_dense(window, new_metric(np.ones(4))), [0, 1, 2, 3])
    np.testing.assert_allclose(learnt @ learnt.T, root @ root.T, rtol=1e-3)


@np.errstate(divide="ignore")
def test_a_gradient_that_never_varies_leaves_a_finite_metric():
    draws = np.random.default_rng(1).uniform(0, 1, (100, 2))
    scale = fisher_diagonal(Window(draws, np.full((100, 2), -3.0), 100), new_metric(np.ones(2))).scale
    assert np.all((scale > 0.1) & (scale < 1))


def test_the_default_metric_adds_directions_only_where_they_help():
    def ranks(**settings):
        return {chain.tuning["metric_rank"] for chain in sample("normal", dim=30, draws=1, **settings).chains}

    assert ranks(scale_ratio=1000) == {0}
    assert ranks(correlation=0.9) == {1}


@pytest.mark.parametrize("metric", ["auto", "low-rank", "dense"])
def test_a_very_narrow_ridge_is_learnt(metric):
    trace = sample("normal", correlation=0.99999, metric=metric, chains=8)
    assert np.mean(trace.statistic("n_steps"), axis=1).max() < 10
