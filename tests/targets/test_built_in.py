import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from mcmc_tui.errors import InputError
from mcmc_tui.settings import resolve
from mcmc_tui.targets import TARGETS, conjugate, find_target, logistic
from mcmc_tui.targets.decay import decay


def build(name, **given):
    return TARGETS[name].build(resolve(TARGETS[name].settings, given), "numpy")


def log_density(model, position):
    return model.with_gradient(np.asarray(position, float), np.empty(model.dimension), model.data)


CASES = [(name, {}) for name, target in TARGETS.items() if not target.discrete and name != "logistic"] + [
    ("eight-schools-centered", {"centering": 0.3}),
    ("normal", {"dim": 5, "correlation": -0.2, "scale_ratio": 30}),
    ("logistic", {"rows": 130, "coefficients": 6}),
    ("funnel", {"dim": 4}),
    ("multimodal", {"separation": 4}),
    ("student-t", {"dim": 3, "df": 1}),
]


@pytest.mark.parametrize(("name", "given_settings"), CASES)
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32))
def test_gradients_agree_with_differences(name, given_settings, seed):
    model = build(name, **given_settings)
    position, gradient = np.random.default_rng(seed).uniform(-2, 2, model.dimension), np.empty(model.dimension)
    model.with_gradient(position, gradient, model.data)
    steps = 1e-6 * np.eye(model.dimension)
    differences = [(log_density(model, position + step) - log_density(model, position - step)) / 2e-6 for step in steps]
    np.testing.assert_allclose(gradient, differences, rtol=1e-5, atol=1e-4)


@pytest.mark.parametrize(
    ("target", "name", "mean", "sd"),
    [
        ("islands", "island", 5, 1.73205),
        ("poisson", "rate", 2.35, 0.34278),
        ("normal-precision", "mu", 15, 0.32773),
        ("normal-precision", "tau", 0.33333, 0.08754),
        ("normal-scale", "mu", 6.49, 0.34527),
        ("normal-scale", "sigma", 3.44374, 0.24885),
        ("eight-schools-centered", "mu", 4.39682, 3.31770),
        ("eight-schools-centered", "tau", 3.59771, 3.21996),
        ("eight-schools-noncentered", "log_tau", 0.80214, 1.17123),
        ("eight-schools-noncentered", "theta[1]", 6.21188, 5.59313),
        ("normal", "x[2]", 0, 1),
        ("funnel", "v", 0, 3),
        ("funnel", "x[1]", 0, 9.48774),
        ("banana", "x", 0, 2),
        ("banana", "y", 0.4, 1.23693),
        ("donut", "y", 0, 1.84520),
        ("multimodal", "x", -0.66667, 1.75752),
        ("multimodal", "y", 0.66667, 1.75752),
        ("squiggle", "x", 0, 1.41421),
        ("squiggle", "y", 0, 1.0),
        ("student-t", "x[1]", 0, 1.73205),
    ],
)
def test_exact_marginals(target, name, mean, sd):
    marginal = build(target).exact(name)
    assert (marginal.mean, marginal.sd) == pytest.approx((mean, sd), abs=2e-5)
    mass = marginal.density.sum() if marginal.discrete else np.trapezoid(marginal.density, marginal.grid)
    assert mass == pytest.approx(1, abs=2e-4)


def test_quantiles_agree_with_closed_forms():
    shares = [0.01, 0.3, 0.975]
    np.testing.assert_allclose(
        build("poisson").exact("rate").quantile(shares), stats.gamma(47, 0, 0.05).ppf(shares), 1e-4
    )
    np.testing.assert_allclose(build("student-t", df=1).exact("x[1]").quantile(shares), stats.cauchy.ppf(shares), 1e-3)
    assert build("funnel").exact("v").cdf(-5) == pytest.approx(0.04779, abs=1e-5)
    assert np.isnan(build("student-t", df=2).exact("x[1]").sd)


def _regression(position):
    (alpha, beta, log_sigma), (x, y) = position, conjugate.regression_data()
    sigma = np.exp(log_sigma)
    prior = stats.norm(0, 10 * sigma).logpdf([alpha, beta]).sum() + stats.gamma(2).logpdf(sigma**-2) - 2 * log_sigma
    return prior + stats.norm(alpha + beta * x, sigma).logpdf(y).sum()


def _schools(position):
    mu, tau, theta = position[0], np.exp(position[1]), position[2:]
    prior = stats.norm(0, 5).logpdf(mu) + stats.halfcauchy(0, 5).logpdf(tau) + position[1]
    data = stats.norm(theta, [15, 10, 16, 11, 9, 11, 10, 18]).logpdf([28, 8, -3, 7, -1, 1, 18, 12])
    return prior + stats.norm(mu, tau).logpdf(theta).sum() + data.sum()


def _logistic(beta):
    predictors, outcomes = logistic.observations(1000, 25)
    return np.sum(special.log_expit((2 * outcomes - 1) * (predictors @ beta))) - beta @ beta / 2


DEFINITIONS = {
    "linear-regression": _regression,
    "eight-schools-centered": _schools,
    "logistic": _logistic,
    "banana": lambda p: stats.multivariate_normal([0, 4], [[1, 0.5], [0.5, 1]]).logpdf(
        [p[0] / 2, 2 * p[1] + 0.4 * (p[0] ** 2 + 4)]
    ),
    "squiggle": lambda p: stats.multivariate_normal([0, 0], [[2, 0.25], [0.25, 0.5]]).logpdf(
        [p[0], p[1] + np.sin(5 * p[0])]
    ),
    "student-t": stats.multivariate_t([0, 0], df=3).logpdf,
}


@pytest.mark.parametrize("name", DEFINITIONS)
def test_densities_match_their_definitions_up_to_a_constant(name):
    model = build(name)
    points = np.random.default_rng(3).uniform(-2, 2, (3, model.dimension))
    gaps = [log_density(model, point) - DEFINITIONS[name](point) for point in points]
    assert np.ptp(gaps) < 1e-8


def test_the_donut_marginal_integrates_its_density():
    model = build("donut")
    heights = [integrate.quad(lambda y, x=x: np.exp(log_density(model, [x, y])), 0, 4)[0] for x in (0.5, 2.5)]
    assert np.divide(*model.exact("x").pdf([0.5, 2.5])) == pytest.approx(heights[0] / heights[1], rel=1e-4)


@settings(max_examples=300)
@given(st.floats(0, 700))
def test_decay_is_the_exponential(x):
    assert decay(x) == pytest.approx(np.exp(-x), rel=1e-15 * (1 + x), abs=0)


def test_an_unknown_target_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'banana'"):
        find_target("bananna")
