import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mcmc_tui.diagnostics import summarise
from mcmc_tui.diagnostics.summary import CONSTANT, NOT_FINITE, TOO_FEW
from mcmc_tui.trace import RunInfo, Trace
from tests.diagnostics.synthetic import autoregressive, independent

SHAPES = {
    "normal": lambda draws: draws,
    "skewed": lambda draws: np.exp(2 * draws),
    "rounded": lambda draws: np.round(draws, 1),
    "discrete": np.round,
    "offset": lambda draws: 1e6 + draws,
    "apart": lambda draws: draws + np.arange(len(draws))[:, None, None],
    "drifting": lambda draws: draws + np.linspace(0, 3, draws.shape[1])[:, None],
}


def summary_of(draws, **info):
    return summarise(Trace.from_arrays(draws, info=RunInfo(**info)))


def assert_agrees_with_arviz(draws):
    arviz = pytest.importorskip("arviz_stats.base").array_stats
    summary, theirs = summary_of(draws), np.moveaxis(draws, 2, 0)
    expected = {
        "mean": theirs.mean(axis=(1, 2)),
        "sd": theirs.std(axis=(1, 2), ddof=1),
        "ess_bulk": arviz.ess(theirs, method="bulk"),
        "ess_tail": arviz.ess(theirs, method="tail", prob=(0.05, 0.95)),
        "mcse_mean": arviz.mcse(theirs, method="mean"),
    }
    # Releases of arviz-stats differ on the MCSE of the sd. This is the delta method of the later ones.
    squares = (theirs - theirs.mean(axis=(1, 2), keepdims=True)) ** 2
    expected["mcse_sd"] = np.sqrt(
        squares.var(axis=(1, 2)) / arviz.ess(squares, method="mean") / squares.mean(axis=(1, 2)) / 4
    )
    if len(draws) > 1:
        expected["rhat"] = arviz.rhat(theirs, method="rank")
    for figure, values in expected.items():
        np.testing.assert_allclose(getattr(summary, figure), values, rtol=1e-6, atol=1e-12, err_msg=figure)
    for probability, values in summary.quantiles.items():
        np.testing.assert_allclose(values, np.quantile(theirs, probability, axis=(1, 2)), rtol=1e-9, atol=1e-12)


@given(
    rho=st.sampled_from([-0.9, -0.4, 0.0, 0.5, 0.9, 0.995]),
    chains=st.integers(1, 6),
    draws=st.integers(30, 3000),
    seed=st.integers(0, 1000),
)
@pytest.mark.parametrize("shape", SHAPES)
def test_agrees_with_arviz(shape, rho, chains, draws, seed):
    values = SHAPES[shape](autoregressive(rho, chains, draws, 3, seed))
    values = values[:, :, (np.ptp(values, axis=1) > 0).all(axis=0)]  # stuck chains have tests of their own
    if values.size:
        assert_agrees_with_arviz(values)


@pytest.mark.parametrize("draws", range(4, 22))
def test_agrees_with_arviz_on_the_shortest_chains(draws):
    assert_agrees_with_arviz(independent(3, draws, 40))


@pytest.mark.parametrize("rho", [0.5, 0.99, 0.9995])
def test_agrees_with_arviz_on_long_chains(rho):
    assert_agrees_with_arviz(autoregressive(rho, 2, 70_001, 2))


def test_a_constant_is_labelled_and_has_no_diagnostics():
    summary = summary_of(np.full((4, 100, 1), 0.1))
    assert (summary.undefined, summary.mean[0], summary.sd[0]) == ([CONSTANT], 0.1, 0)
    assert np.isnan([summary.rhat, summary.ess_bulk, summary.ess_tail, summary.mcse_mean]).all()


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_one_bad_draw_undefines_its_parameter_alone(bad):
    draws = independent(parameters=2)
    draws[2, 17, 0] = bad
    summary = summary_of(draws)
    assert summary.undefined == [NOT_FINITE, ""]
    assert np.isnan([summary.mean[0], summary.rhat[0], summary.ess_bulk[0]]).all()
    assert summary.ess_bulk[1] > 3000
    assert summary.worst_first().tolist() == [0, 1]


@pytest.mark.parametrize("draws", range(4))
def test_under_four_draws_are_too_few(draws):
    summary = summary_of(np.random.default_rng(0).normal(size=(4, draws, 2)))
    assert summary.undefined == [TOO_FEW] * 2
    assert not summary.defined.size


def test_one_chain_is_split():
    assert summary_of(np.arange(1.0, 101).reshape(1, 100, 1)).rhat[0] > 2


def test_chains_far_apart_are_worth_a_draw_each():
    assert 4 < summary_of(independent() + 10 * np.arange(4)[:, None, None]).ess_bulk[0] < 6


def test_antithetic_ess_is_capped():
    assert summary_of(autoregressive(-0.95)).ess_bulk[0] == pytest.approx(4000 * np.log10(4000))


def test_chains_of_different_lengths_are_cut_to_the_shortest():
    long, short = independent(2, 100)
    summary = summary_of([long, short[:80]])
    assert summary.draws == 80
    assert summary.rhat == summary_of([long[:80], short[:80]]).rhat


def test_a_chain_that_has_not_begun_is_left_out():
    first, second = independent(2, 100)
    summary = summary_of([first, np.empty((0, 1)), second])
    assert (summary.chains, summary.draws) == ((0, 2), 100)


def test_warmup_is_left_out():
    draws = independent()
    draws[:, :200] += 100
    assert abs(summarise(Trace.from_arrays(draws, warmup=200)).mean[0]) < 0.1


@pytest.mark.parametrize("scale", [1e-300, 1e-20, 1e300])
def test_diagnostics_do_not_depend_on_the_unit(scale):
    draws = autoregressive(0.5)
    plain, scaled = summary_of(draws), summary_of(draws * scale)
    assert scaled.ess_bulk == pytest.approx(plain.ess_bulk)
    assert scaled.mcse_mean / scale == pytest.approx(plain.mcse_mean)
    assert scaled.mcse_sd / scale == pytest.approx(plain.mcse_sd)


def test_walkers_get_emcees_autocorrelation_time_and_no_rhat():
    autocorr = pytest.importorskip("emcee").autocorr
    draws = autoregressive(0.9, 16, 2000, 2)
    summary = summary_of(draws, dependent_chains=True)
    assert np.isnan(summary.rhat).all()
    np.testing.assert_allclose(summary.autocorrelation_time, autocorr.integrated_time(draws.swapaxes(0, 1)), rtol=1e-6)


@pytest.mark.parametrize("df", [1, 2, 5])
def test_pareto_k_is_near_one_over_the_degrees_of_freedom(df):
    draws = np.random.default_rng(0).standard_t(df, size=(4, 25_000, 10))
    assert np.median(summary_of(draws).pareto_k) == pytest.approx(1 / df, abs=0.08)


@pytest.mark.filterwarnings("error")
@given(arrays(float, st.tuples(st.integers(1, 3), st.integers(0, 12), st.integers(1, 3))))
def test_any_floats_give_figures_or_a_reason(draws):
    summary = summary_of(draws)
    assert [not reason for reason in summary.undefined] == (summary.ess_bulk > 0).tolist()
