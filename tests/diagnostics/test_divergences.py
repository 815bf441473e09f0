import numpy as np
import pytest

from mcmc_tui.trace import RunInfo
from tests.diagnostics.synthetic import autoregressive, findings_of, funnel, independent, ours, problems

NAMES = ["other", "x", "scale"]


def flagged(count, where=True, shape=(4, 1000), seed=1):
    """`count` divergences, at random among the draws `where`."""
    flags = np.zeros(shape)
    places = np.flatnonzero(np.broadcast_to(where, shape))
    flags.flat[np.random.default_rng(seed).choice(places, count, replace=False)] = 1
    return flags


def in_the_neck(info=None, count=30, rho=0.0, names=NAMES):
    draws = funnel(rho)
    return findings_of(draws, names, info, diverging=flagged(count, draws[..., 2] < -1))["divergences"]


def test_a_run_that_never_diverges_has_no_finding():
    assert not findings_of(independent(), diverging=flagged(0))


def test_a_cluster_is_a_problem_with_its_parameter_first_and_its_pair():
    finding = in_the_neck()
    assert finding.is_problem and "30 divergences (0.8%), gathered where scale is low" in finding.headline
    assert finding.parameters[0] == "scale" and finding.pair == ("x", "scale")
    assert "funnel" in finding.evidence and "non-centered" in finding.advice


def test_names_make_no_difference():
    misled = RunInfo(title="eight-schools-noncentered")
    finding = in_the_neck(misled, names=["tau", "log_tau", "third"])
    assert finding.message == in_the_neck().message.replace("scale is", "third is").replace(" x ", " log_tau ")


def test_the_scale_is_named_even_where_what_it_squeezes_stands_out_more():
    draws = funnel()
    finding = findings_of(draws, NAMES, diverging=flagged(60, np.abs(draws[..., 1]) < 0.05))["divergences"]
    assert "gathered where scale is low" in finding.headline and finding.pair == ("x", "scale")


@pytest.mark.parametrize(
    ("place", "is_there"), [("high", lambda x: x > 1), ("low", lambda x: x < -1), ("far out", lambda x: abs(x) > 2)]
)
def test_a_cluster_with_no_funnel_is_not_called_one(place, is_there):
    draws = independent(parameters=3)
    flags = flagged(30, is_there(draws[..., 1]))
    finding = findings_of(draws, None, ours(target_accept=0.8, centering=1.0), diverging=flags)["divergences"]
    assert finding.is_problem and f"gathered where x[2] is {place}" in finding.headline
    assert "funnel" not in finding.message and finding.remedy.changes == {"target_accept": 0.95}


@pytest.mark.parametrize(("count", "severity"), [(1, "note"), (9, "note"), (30, "note"), (200, "problem")])
def test_a_scatter_advises_shorter_steps_and_is_a_problem_only_if_thick(count, severity):
    finding = findings_of(funnel(), NAMES, ours(target_accept=0.8), diverging=flagged(count))["divergences"]
    assert finding.severity == severity and ("scattered" in finding.headline) == (count >= 10)
    assert "Raise target_accept" in finding.advice and finding.remedy.changes == {"target_accept": 0.95}


def test_a_handful_is_never_gathered_but_counts_once_the_chains_mix_badly():
    assert in_the_neck(count=4).severity == "note"
    slow = in_the_neck(count=4, rho=0.95)
    assert slow.is_problem and "mostly where scale is low" in slow.headline
    assert "too few to show a pattern" in in_the_neck(count=1, rho=0.95).headline


def test_a_stray_divergence_is_not_blamed_for_slow_mixing():
    findings = findings_of(autoregressive(0.95), diverging=flagged(1))
    assert "Sample for longer" in findings["ess"].advice


def test_one_burst_is_one_piece_of_evidence():
    draws, flags = independent(parameters=3), flagged(0)
    draws[2, 500:520, 0], flags[2, 500:520] = -2.5, 1
    finding = findings_of(draws, diverging=flags)["divergences"]
    assert "gathered" not in finding.headline and "All of them are in chain 3" in finding.evidence


@pytest.mark.parametrize("seed", range(5))
def test_among_many_parameters_chance_makes_no_cluster(seed):
    draws = independent(2, 500, 400, seed)
    assert not problems(findings_of(draws, diverging=flagged(10, shape=(2, 500), seed=seed)))


@pytest.mark.parametrize(
    ("info", "changes"),
    [
        (ours(target_accept=0.8, centering=1.0), {"centering": 0, "target_accept": 0.95}),
        (ours(target_accept=0.8), {"sampler": "walnuts"}),
        (ours("walnuts", target_accept=0.95), {"target_accept": 0.99}),
        (ours("walnuts", target_accept=0.99), None),
        (RunInfo(software="PyMC", settings={"target_accept": 0.8}), None),
    ],
)
def test_the_remedy_for_a_neck_is_the_best_that_the_run_allows(info, changes):
    remedy = in_the_neck(info).remedy
    assert (remedy and remedy.changes) == changes


def test_stan_users_are_told_stans_name_for_the_setting():
    assert "adapt_delta" in in_the_neck(RunInfo(software="CmdStan")).advice


def test_a_fixed_step_is_blamed_and_not_target_accept():
    info = ours(target_accept=0.8, step_size=2.0)
    finding = findings_of(independent(), None, info, diverging=flagged(200))["divergences"]
    assert "Lower step_size" in finding.advice and finding.remedy.changes == {"step_size": None}


def test_divergences_at_an_undeclared_bound_get_no_talk_of_reparameterising():
    draws = np.abs(independent())
    flags = flagged(30, draws[..., 0] < 0.2)
    finding = findings_of(draws, None, ours(target_accept=0.8), diverging=flags, left_support=flags)["divergences"]
    assert "declare the bound" in finding.advice and not finding.remedy
