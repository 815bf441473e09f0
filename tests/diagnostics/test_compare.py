import math
from dataclasses import replace

import numpy as np
import pytest

from mcmc_tui.diagnostics import summarise
from mcmc_tui.diagnostics.compare import Score, score
from mcmc_tui.diagnostics.scan import Point, Scan
from mcmc_tui.diagnostics.verdict import judged
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan
from mcmc_tui.trace import RunInfo, Trace
from tests.diagnostics.synthetic import autoregressive, independent

SOUND = Score(4000, 0, 0.5, 0.9, 1.0, 2000, 1e4, 0.1, 0.1, "tau", mean=1.0, mcse=0.1, exact=1.0)


def scored(trace, parameter=None):
    return score(trace, summarise(trace), parameter)


def test_costs_include_warmup_and_divergences_do_not():
    draws = np.concatenate([independent(), autoregressive(0.8, seed=1)], axis=2)
    statistics = {"n_steps": np.full((4, 1000), 5), "diverging": np.tile(np.arange(1000) % 100 == 0, (4, 1))}
    trace = Trace.from_arrays(draws, None, statistics, warmup=200, info=RunInfo(sampling_seconds=2.0))
    result, ess = scored(trace), summarise(trace).ess_bulk[1]
    assert (result.draws, result.divergences, result.parameter) == (3200, 32, "x[2]")
    assert (result.ess, result.ess_per_second, result.ess_per_gradient) == (ess, ess / 2, ess / 20_000)


def test_the_error_is_in_mcse_against_the_exact_mean():
    trace = sample_here(plan("poisson", "metropolis", seed=1))
    result, summary = scored(trace, "rate"), summarise(trace)
    assert result.error == pytest.approx((summary.mean[0] - 2.35) / summary.mcse_mean[0], abs=1e-3)
    assert result.divergences is None and math.isnan(result.ess_per_gradient) and result.ess_per_evaluation > 0


@pytest.mark.parametrize(("draws", "parameter"), [(1000, "x[1]"), (1000, "absent"), (0, None)])
def test_what_is_unknown_is_nan(draws, parameter):
    result = scored(Trace.from_arrays(independent(draws=draws)), parameter)
    assert np.isnan([result.error, result.ess_per_second, result.ess_per_evaluation, result.step_size]).all()


def point(value, *problems, **figures):
    return Point(value, [replace(SOUND, **figures)] * 3, [problems] * 3, [])


@pytest.mark.parametrize(
    ("name", "counts", "words", "is_problem"),
    [
        ("target_accept", {0.8: 0, 0.99: 0}, "No run diverged", False),
        ("target_accept", {0.99: 0, 0.8: 9, 0.9: 0}, "false alarms, and 0.9 is enough", False),
        ("target_accept", {0.8: 200, 0.99: 50}, "they mean bias", True),
        ("target_accept", {0.6: 200, 0.8: 50}, "Go on to 0.99", False),
        ("step_size", {0.1: 0, 0.3: 0, 1: 50}, "vanish as step_size falls", False),
    ],
)
def test_divergences_vanish_or_persist_as_steps_shorten(name, counts, words, is_problem):
    scan = judged(Scan(name, "tau", [point(value, divergences=count) for value, count in counts.items()]))
    assert words in scan.verdict and scan.is_problem == is_problem


def test_bias_is_placed_and_a_quick_but_unsound_value_does_not_win():
    points = [point(0, divergences=2), point(1, "divergences", divergences=90, mean=1.5, ess_per_evaluation=1.0)]
    verdict = judged(Scan("centering", "tau", points)).verdict
    assert "Divergences are a problem at centering = 1," in verdict
    assert "At centering = 1, the mean of tau is over 3 MCSE from the exact 1.00: it is 1.50." in verdict
    assert "centering = 0 gives the most ESS" in verdict


def test_a_scan_with_no_results_has_no_verdict():
    assert not judged(Scan("draws", None, [Point(10, [], [], ["failed"])])).verdict
