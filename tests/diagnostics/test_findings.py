import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mcmc_tui.diagnostics import analyse, diagnose
from mcmc_tui.diagnostics.report import as_json
from mcmc_tui.plots.look import BRAILLE, Look
from mcmc_tui.plots.printed import PALETTE, Page, report_lines
from mcmc_tui.trace import STATISTICS, RunInfo, Trace
from tests.diagnostics.synthetic import autoregressive, findings_of, independent, ours, problems


def always(value, draws=1000):
    return np.full((4, draws), value)


def shifted(*shifts, parameters=2):
    """With the last parameter moved by so much in each chain."""
    draws = independent(len(shifts), parameters=parameters)
    draws[..., -1] += np.array(shifts)[:, None]
    return draws


def ridge(correlation, rho):
    draws = autoregressive(rho, parameters=3)
    draws[..., 2] = correlation * draws[..., 0] + np.sqrt(1 - correlation**2) * draws[..., 2]
    return draws


def test_a_healthy_run_has_no_findings():
    statistics = {"acceptance_rate": always(0.85), "tree_depth": always(3), "n_steps": always(7)}
    draws = independent(parameters=5)
    assert not findings_of(draws, energy=draws[..., 0], diverging=always(0), left_support=always(0), **statistics)


def test_a_constant_raises_no_alarm():
    assert not findings_of(np.concatenate([independent(), always(3.0)[..., None]], axis=2))


def test_rhat_names_the_parameter_whose_chains_disagree():
    finding = findings_of(shifted(0, 0, 0.5, 0.5))["rhat"]
    assert finding.is_problem and finding.parameters == ("x[2]",) and "modes" not in finding.headline


def test_one_chain_that_drifts_disagrees_with_itself():
    assert "halves of the chain" in findings_of(np.arange(100.0)[None, :, None])["rhat"].headline


def test_chains_in_different_modes_are_sent_to_tempering():
    finding = findings_of(shifted(0, 10, 0, 10), info=ours())["rhat"]
    assert "different modes" in finding.headline and "in chains 2 and 4" in finding.evidence
    assert finding.remedy.changes == {"sampler": "tempering"}


def test_chains_that_are_still_travelling_are_not_in_modes():
    draws = autoregressive(0.999) + np.array([0, 20, 0, 20])[:, None, None]
    assert "modes" not in findings_of(draws)["rhat"].message


def test_low_ess_asks_for_enough_draws():
    finding = findings_of(autoregressive(0.9), info=ours())["ess"]
    assert finding.is_problem
    assert not findings_of(autoregressive(0.9, draws=finding.remedy.changes["draws"], seed=1))


def test_a_slow_tail_is_found_though_the_bulk_mixes():
    draws = independent()
    draws[:, 400:440] = 3 + np.abs(draws[:, 400:440])
    draws[:, :400:2] = -draws[:, 1:400:2]  # antithetic, which the bulk gains by
    assert "tail ESS" in findings_of(draws)["ess"].headline


@pytest.mark.parametrize(
    ("info", "changes", "words"),
    [
        (ours(warmup=10), {"warmup": 1000}, "Warm up"),
        (ours("gibbs", centering=1.0), {"centering": 0}, "non-centered"),
        (ours(metric="unit"), {"metric": "auto"}, "metric"),
        (ours("metropolis"), {"sampler": "nuts"}, "NUTS"),
    ],
)
def test_the_advice_on_slow_mixing_is_what_the_remedy_does(info, changes, words):
    findings = findings_of(autoregressive(0.998, parameters=2), info=info)
    for code in ("rhat", "ess"):
        assert findings[code].remedy.changes == changes and words in findings[code].advice


@pytest.mark.parametrize("seed", range(5))
def test_among_many_parameters_chance_raises_no_alarm(seed):
    """Each has an ESS near 700, at which a few of so many pass the limit on R-hat."""
    findings = findings_of(autoregressive(0.7, parameters=300, seed=seed))
    assert findings["rhat"].severity == "note" and not problems(findings)


def test_one_bad_parameter_is_found_among_many():
    draws = autoregressive(0.7, parameters=300)
    draws[..., 122] = autoregressive(0.99)[..., 0]
    findings = findings_of(draws)
    for code in ("rhat", "ess"):
        assert findings[code].is_problem and findings[code].parameters[0] == "x[123]"


def test_a_chain_that_never_moves_is_named():
    draws = independent(parameters=2)
    draws[2] = 0.5
    finding = findings_of(draws)["stuck-chain"]
    assert finding.is_problem and finding.headline == "Chain 3 is stuck."


def test_chains_each_stuck_at_their_own_value_are_named():
    finding = findings_of((always(0.0) + np.arange(4)[:, None])[..., None])["stuck-chain"]
    assert finding.is_problem and finding.headline == "Chains 1, 2, 3 and 4 are stuck."


@pytest.mark.parametrize(("length", "is_stuck"), [(20, False), (300, True)])
def test_a_long_stall_is_named_with_its_place(length, is_stuck):
    draws = independent(parameters=2)
    draws[1, 200 : 200 + length] = 0.1, -2.0
    finding = findings_of(draws).get("stuck-chain")
    assert bool(finding) == is_stuck
    assert not finding or "From draw 201, chain 2 stood at x[2] = -2" in finding.evidence


def test_a_rare_event_that_one_chain_misses_is_no_stuck_chain():
    draws = independent(parameters=2)
    draws[..., 1] = 0
    draws[:3, [100, 700], 1] = 1
    assert not problems(findings_of(draws))


@pytest.mark.parametrize(("shift", "words"), [(10, "another mode"), (1, "slow to enter")])
def test_a_stray_chain_is_named_and_not_to_be_dropped(shift, words):
    finding = findings_of(shifted(0, 0, 0, shift), info=ours())["stuck-chain"]
    assert finding.headline == "Chain 4 strays from the others in x[2]."
    assert words in finding.advice and "drop" in finding.advice and finding.remedy


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rho", [0.9, 0.98, 0.997])
def test_slow_chains_are_not_taken_for_strays(rho, seed):
    assert "stuck-chain" not in findings_of(autoregressive(rho, parameters=50, seed=seed))


def test_low_bfmi_names_the_chain_and_what_the_energy_moves_with():
    draws = independent(parameters=3)
    draws[1, :, 2] = autoregressive(0.95)[0, :, 0]  # E-BFMI is 2 (1 - rho)
    finding = findings_of(draws, energy=draws[..., 2])["bfmi"]
    assert finding.is_problem and "in chain 2" in finding.headline and finding.parameters == ("x[3]",)
    assert "bfmi" not in findings_of(draws, energy=autoregressive(0.7)[..., 0])


@pytest.mark.parametrize(("rho", "severity"), [(0, "note"), (0.95, "problem")])
def test_saturated_trees_are_a_problem_only_if_mixing_suffers(rho, severity):
    finding = findings_of(autoregressive(rho), info=ours(max_depth=6), tree_depth=always(6))["tree-depth"]
    assert finding.severity == severity and finding.remedy.changes == {"max_depth": 10}


def test_trees_are_held_to_the_runs_own_limit():
    assert not findings_of(independent(), info=ours(max_depth=12), tree_depth=always(10))
    assert "tree-depth" in findings_of(independent(), tree_depth=always(10))


@pytest.mark.parametrize(("rate", "advice"), [(0.02, "Lower proposal_scale"), (0.98, "Raise proposal_scale")])
def test_acceptance_far_from_useful_is_what_the_symptoms_point_to(rate, advice):
    info = ours("metropolis", proposal_scale=1.0)
    findings = findings_of(autoregressive(0.97), info=info, acceptance_rate=always(rate))
    assert findings["acceptance"].is_problem and advice in findings["acceptance"].advice
    assert "acceptance rate first" in findings["ess"].advice
    assert findings["ess"].remedy.changes == findings["acceptance"].remedy.changes == {"proposal_scale": None}


def test_short_steps_that_mix_well_are_not_said_to_crawl():
    statistics = {"acceptance_rate": always(0.999), "n_steps": always(15)}
    assert not findings_of(independent(), info=ours("hmc", step_size=0.1), **statistics)
    findings = findings_of(independent(), info=ours(step_size=0.1), tree_depth=always(4), **statistics)
    assert not problems(findings) and "shorter than they need be" in findings["acceptance"].headline


def test_gibbs_may_accept_everything():
    assert "acceptance" not in findings_of(autoregressive(0.97), info=ours("gibbs"), acceptance_rate=always(1))


@pytest.mark.parametrize(("df", "severity"), [(0.7, "problem"), (1.6, "note"), (6, None)])
def test_heavy_tails(df, severity):
    draws = independent(parameters=2)
    draws[..., 1] = np.random.default_rng(0).standard_t(df, (4, 1000))
    finding = findings_of(draws).get("heavy-tails")
    assert (finding and (finding.severity, *finding.parameters)) == (severity and (severity, "x[2]"))


def test_many_skewed_parameters_have_no_heavy_tails_by_chance():
    assert not findings_of(np.random.default_rng(0).exponential(size=(4, 1000, 300)))


def test_correlation_is_named_where_it_slows_a_run():
    finding = findings_of(ridge(0.99, 0.7), info=ours(metric="diagonal"), n_steps=always(31))["correlation"]
    assert set(finding.pair) == {"x[1]", "x[3]"} and finding.remedy.changes == {"metric": "dense"}


@pytest.mark.parametrize(
    ("draws", "metric", "steps"),
    [(ridge(0.99, 0), "diagonal", 3), (ridge(0.3, 0.7), "diagonal", 31), (ridge(0.99, 0.7), "dense", 31)],
    ids=["quick", "round", "already learnt"],
)
def test_correlation_is_not_blamed_otherwise(draws, metric, steps):
    assert "correlation" not in findings_of(draws, info=ours(metric=metric), n_steps=always(steps))


def test_a_scale_and_its_logarithm_are_no_ridge():
    draws = autoregressive(0.7, parameters=3)
    draws[..., 2] = np.exp(draws[..., 0])
    assert "correlation" not in findings_of(draws, n_steps=always(31))


def test_an_undeclared_bound_is_located():
    draws = independent(parameters=2)
    draws[..., 1] = 2 + np.abs(draws[..., 1])
    findings = findings_of(draws, left_support=draws[..., 1] < 2.3)
    assert not problems(findings) and findings["support"].parameters == ("x[2]",)
    assert "x[2] stop sharply near 2." in findings["support"].evidence


@pytest.mark.parametrize(("count", "severity"), [(1, "note"), (100, "problem")])
def test_nan_densities_are_counted(count, severity):
    finding = findings_of(independent(), non_finite=always(1) * (np.arange(1000) < count))["non-finite"]
    assert finding.severity == severity and finding.headline.startswith(f"{4 * count} proposals")


@pytest.mark.parametrize(("rows", "severity"), [(np.s_[7], "problem"), (np.s_[:], "note")])
def test_draws_that_are_sometimes_nan_are_worse_than_a_quantity_never_set(rows, severity):
    draws = independent(parameters=2)
    draws[:, rows, 1] = np.nan
    finding = findings_of(draws)["non-finite"]
    assert (finding.severity, finding.parameters) == (severity, ("x[2]",))


@pytest.mark.parametrize(("rates", "is_found"), [([0.5, 0.4], False), ([0.5, 0.01], True)])
def test_a_gap_in_the_ladder_of_temperatures(rates, is_found):
    trace = Trace.from_arrays(independent(), info=ours("tempering", temperatures=3))
    for chain in trace.chains:
        chain.tuning["swap_rates"] = rates
    found = [(finding.headline[:20], finding.remedy.changes) for finding in diagnose(trace)]
    assert found == [("Temperatures 2 and 3", {"temperatures": 6})] * is_found


@pytest.mark.parametrize("draws", [0, 3])
def test_too_few_draws_are_a_problem_once_the_run_has_ended(draws):
    assert problems(findings_of(independent(draws=draws))) == {"too-few-draws"}
    assert not problems(findings_of(independent(draws=draws), growing=True))


def test_chains_of_different_lengths_say_which_length_was_used():
    first, second = independent(2)
    finding = findings_of([first, second[:800]])["incomplete"]
    assert not finding.is_problem and "800 to 1,000" in finding.headline and "first 800 draws" in finding.evidence


def test_an_interrupted_run_is_noted_and_a_growing_one_is_not():
    info = RunInfo(complete=False, planned_draws=2000)
    assert "1,000 of 2,000" in findings_of(independent(), info=info)["incomplete"].headline
    assert not findings_of(independent(), info=info, growing=True)


def test_a_growing_run_says_which_chain_it_cannot_judge_yet():
    first, second = independent(2)
    finding = findings_of([first, second[:2]], info=RunInfo(complete=False), growing=True)["incomplete"]
    assert "lag" in finding.headline and "leaving out chain 2" in finding.evidence


def test_a_growing_run_is_excused_only_what_more_draws_will_mend():
    info = RunInfo(complete=False, planned_draws=1000)
    healthy = autoregressive(0.5, parameters=10)
    for draws in range(20, 1000, 40):
        assert not problems(findings_of(healthy[:, :draws], info=info, growing=True))
    assert "ess" in problems(findings_of(healthy[:, :150], info=info))
    assert "rhat" in problems(findings_of(shifted(0, 0, 3, 3)[:, :150], info=info, growing=True))


@pytest.mark.parametrize(("draws", "is_short"), [(200, True), (5000, False)])
def test_walkers_are_judged_by_autocorrelation_time(draws, is_short):
    findings = findings_of(autoregressive(0.9, 16, draws), info=RunInfo(dependent_chains=True))
    assert problems(findings) == ({"ess"} if is_short else set())
    assert ("at least" in findings["dependent-chains"].evidence) == is_short


@given(st.data(), st.booleans(), st.booleans(), st.sets(st.sampled_from(list(STATISTICS))))
def test_any_run_can_be_judged_printed_and_written_as_json(data, growing, are_walkers, names):
    shape = data.draw(array_shapes(min_dims=3, max_dims=3, max_side=12))
    draws = data.draw(arrays(float, shape, elements=st.floats() | st.floats(-3, 3)))
    counts = arrays(float, shape[:2], elements=st.sampled_from([0, 1, 10, np.nan]))
    info = ours(target_accept=0.8)
    info.dependent_chains = are_walkers
    trace = Trace.from_arrays(draws, None, {name: data.draw(counts) for name in sorted(names)}, info=info)
    analysis = analyse(trace, growing=growing)
    severities = [finding.severity for finding in analysis.findings]
    assert severities == sorted(severities, reverse=True)
    assert all(finding.headline and finding.evidence and finding.advice for finding in analysis.findings)
    json.dumps(as_json(trace, analysis), allow_nan=False)
    assert list(report_lines(trace, analysis, Page(80, Look(BRAILLE, PALETTE), True)))
