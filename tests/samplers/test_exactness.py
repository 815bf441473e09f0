import numpy as np
import pytest

from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.targets import exact
from tests.samplers.harness import TOLERANCE, assert_exact, draws_of, errors_of, sample, standard_errors

SLOW_MIXERS = {"metropolis": 40, "adaptive-metropolis": 10, "de-mcz": 20, "mala": 4}
CORRELATED = {"scale_ratio": 2, "correlation": 0.75}


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("target", ["poisson", "normal-precision", "normal-scale", "linear-regression", "multimodal"])
def test_every_sampler_is_exact(target, sampler):
    assert_exact(sample(target, sampler, draws=10_000, thin=SLOW_MIXERS.get(sampler, 1)))


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_variances_and_correlation_hold_over_a_long_run(sampler):
    """A wrong subtree boundary or weight shows only here."""
    trace = sample("normal", sampler, draws=100_000, **CORRELATED)
    assert_exact(trace)
    assert abs(standard_errors(draws_of(trace, "x[1]") * draws_of(trace, "x[2]"), 0.75)) < TOLERANCE


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_is_exact_on_noncentered_schools(sampler):
    thin = 3 * SLOW_MIXERS.get(sampler, 1)
    trace = sample("eight-schools-noncentered", sampler, warmup=5000, draws=5000, thin=thin)
    assert_exact(trace, ["mu", "tau", "log_tau", "theta[1]", "theta[7]"])


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_the_numpy_engine_is_exact(sampler):
    light = {"tempering": {"sweeps": 1, "temperatures": 3}, "hmc": {"steps": 3}}.get(sampler, {})
    thin = 4 if sampler in (*SLOW_MIXERS, "tempering") else 1
    assert_exact(sample("poisson", sampler, engine="numpy", warmup=200, draws=600, thin=thin, **light))


@pytest.mark.parametrize("metric", ["auto", "diagonal", "stan", "dense", "low-rank", "unit"])
@pytest.mark.parametrize("sampler", ["nuts", "hmc"])
def test_every_metric_is_exact(sampler, metric):
    assert_exact(sample("normal", sampler, draws=10_000, dim=5, correlation=0.8, scale_ratio=10, metric=metric))


def test_metropolis_visits_the_islands_in_proportion():
    assert_exact(sample("islands", draws=50_000))
    assert_exact(sample("islands", draws=50_000, proposal_scale=3))


@pytest.mark.parametrize("centering", [0.0, 0.4, 1.0])
def test_gibbs_is_exact_at_any_centering(centering):
    assert_exact(sample("eight-schools-centered", "gibbs", centering=centering, draws=20_000, thin=20))


@pytest.mark.parametrize("target", ["banana", "donut", "squiggle"])
@pytest.mark.parametrize("sampler", ["walnuts", "gibbs"])
def test_curved_targets(target, sampler):
    assert_exact(sample(target, sampler, draws=20_000, thin=5))


def test_heavy_tails_have_the_right_quantiles():
    assert_exact(sample("student-t", draws=20_000), moments=False)


def test_logistic_agrees_between_samplers_with_and_without_gradients():
    small = {"rows": 200, "coefficients": 5, "draws": 5000}
    nuts, gibbs = sample("logistic", **small), sample("logistic", "gibbs", **small)
    for name in nuts.names:
        assert abs(standard_errors(draws_of(nuts, name) - draws_of(gibbs, name), 0.0)) < TOLERANCE


def test_walnuts_removes_the_bias_of_the_centered_schools():
    def mean_log_tau(sampler):
        runs = (sample("eight-schools-centered", sampler, draws=25_000, seed=seed) for seed in range(1, 8))
        return np.median([draws_of(trace, "log_tau").mean() for trace in runs])

    assert mean_log_tau("walnuts") == pytest.approx(0.802, abs=0.06)
    assert mean_log_tau("nuts") > 0.802 + 0.1


def test_walnuts_reaches_the_neck_of_the_funnel():
    v = draws_of(sample("funnel", "walnuts", draws=100_000), "v")
    assert abs(standard_errors((v < -5).astype(float), 0.04779)) < TOLERANCE


def test_tempering_finds_distant_modes_in_proportion():
    trace = sample("multimodal", "tempering", separation=4, draws=5000)
    x, y = draws_of(trace, "x"), draws_of(trace, "y")
    for in_mode in (y < 0, x > 0, (x < 0) & (y > 0)):
        assert abs(standard_errors(in_mode.astype(float), 1 / 3)) < TOLERANCE
    for chain in trace.chains:
        assert np.ptp(chain.tuning["swap_rates"]) < 0.15


def test_the_harness_notices_a_missing_jacobian():
    """Without it, the posterior of the rate would be Gamma(46, 20)."""
    draws = draws_of(sample("poisson", "metropolis", draws=10_000, thin=4), "rate")
    assert abs(errors_of(draws, exact.gamma_power(46, 20, 1))["mean"]) > TOLERANCE
