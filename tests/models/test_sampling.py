"""Draws from users' models are right."""

import numpy as np
import pytest

from mcmc_tui import ModelError
from mcmc_tui.samplers import SAMPLERS
from tests.models.building import assert_means, build, fit

GAMMA = """
    parameters = {"rate": Positive(), "mu": Real()}
    def log_prob(rate, mu): return 2 * np.log(rate) - rate - (mu - 1) ** 2 / 2
    def derived(rate, mu): return {"both": np.array([[rate, mu]]), "is_positive": mu > 0}
"""
EXACT = {"rate": 3, "mu": 1, "both[1,2]": 1, "is_positive": 0.841345}
IN_PYTHON = "    plain = log_prob\n    def log_prob(**values): return plain(**values)\n"


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_takes_a_model_file(tmp_path_factory, sampler):
    assert_means(fit(tmp_path_factory.getbasetemp(), GAMMA, sampler, draws=2000), EXACT)


@pytest.mark.parametrize("engine", ["numba", "numpy"])
def test_a_model_in_python_gives_right_draws(tmp_path, engine):
    result = fit(tmp_path, GAMMA + IN_PYTHON, engine=engine, chains=2, warmup=200, draws=500)
    assert "runs as Python" in result.notes[0]
    assert_means(result, EXACT)


def test_functions_that_change_their_arguments_do_no_harm(tmp_path):
    source = """
        import json
        ndim = 2
        def spoil(x): json.dumps(1); x[:] = 99.0
        def log_prob(x): value = -x @ x / 2; spoil(x); return value
        def grad_log_prob(x): slope = -x; spoil(x); return slope
        def derived(x): total = x.sum(); spoil(x); return {"total": total}
    """
    result = fit(tmp_path, source)
    assert_means(result, {"x[1]": 0, "x[2]": 0})
    np.testing.assert_allclose(result["total"], result["x"].sum(axis=2))


def test_a_bound_written_as_minus_infinity_gives_right_draws_and_advice(tmp_path):
    result = fit(tmp_path, "ndim = 1\ndef log_prob(x): return -x[0] ** 2 / 2 if x[0] > 0 else -np.inf", draws=4000)
    assert_means(result, {"x[1]": (2 / np.pi) ** 0.5})
    codes = [finding.code for finding in result.findings()]
    assert "support" in codes and "divergences" not in codes


def test_nan_rejects_and_is_counted(tmp_path):
    result = fit(tmp_path, "ndim = 1\ndef log_prob(x): return np.log(x[0]) - x[0]", "metropolis", draws=4000)
    assert_means(result, {"x[1]": 2})
    assert "non-finite" in [finding.code for finding in result.findings()]


def test_differences_cope_with_very_different_scales(tmp_path):
    source = """
        centre, scale = np.array([3e-9, 2455000.5, -4e7]), np.array([1e-10, 1e-3, 1e6])
        initial = centre + scale
        def log_prob(x): return -np.sum(((x - centre) / scale) ** 2) / 2
    """
    result = fit(tmp_path, source)
    assert_means(result, {"x[1]": 3e-9, "x[2]": 2455000.5, "x[3]": -4e7})
    np.testing.assert_allclose(result["x"].std(axis=(0, 1)), [1e-10, 1e-3, 1e6], rtol=0.1)


def test_chains_start_apart_on_the_hill_that_initial_chose(tmp_path):
    source = """
        initial = [1000.0]
        def log_prob(x): return 200 * np.cos(2 * np.pi * x[0])
    """
    model, rng = build(tmp_path, source, "numpy"), np.random.default_rng(1)
    starts = np.hstack([model.start(rng, 1, 0) for _ in range(100)])
    assert len(set(starts)) == 100 and np.all(np.abs(starts - 1000) < 0.1)


def test_a_support_far_from_the_origin_is_found(tmp_path):
    source = "ndim = 1\ndef log_prob(x): return 0.0 if 100 < x[0] < 300 else -np.inf"
    assert_means(fit(tmp_path, source, "gibbs", engine="numpy", warmup=100, draws=300), {"x[1]": 200})


def test_an_exception_in_a_run_shows_its_line_and_values(tmp_path):
    source = """
        parameters = {"mu": Real()}
        def log_prob(mu):
            if mu > 30: raise ValueError(f"too far: {mu:.1f}")
            return -(mu - 50) ** 2
    """
    with pytest.raises(
        ModelError, match=r"model.py, line 4, in log_prob: ValueError: too far.*\n.*if mu.*\nat mu = \d"
    ):
        fit(tmp_path, source)
