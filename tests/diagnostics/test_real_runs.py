"""The findings on real runs, and where their remedies lead. benchmarks/findings.py measures the rates."""

import numpy as np
import pytest

from mcmc_tui.diagnostics import diagnose
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan
from mcmc_tui.trace import RunInfo, Trace

SEEDS = range(1, 11)


def problems_of(spec):
    return [finding for finding in diagnose(sample_here(spec)) if finding.is_problem]


def test_centered_schools_are_flagged_at_tau_and_the_remedy_ends_in_a_clean_run():
    specs = [plan("eight-schools-centered", seed=seed) for seed in SEEDS]
    firsts = [problems_of(spec)[0] for spec in specs]
    assert sum(first.code == "divergences" and first.parameters[0] in ("tau", "log_tau") for first in firsts) >= 9
    assert (
        sum(not problems_of(spec.changed(first.remedy.changes)) for spec, first in zip(specs, firsts, strict=True)) >= 9
    )


@pytest.mark.parametrize(("target", "settings"), [("eight-schools-noncentered", {}), ("normal", {"dim": 100})])
def test_healthy_runs_seldom_have_a_problem(target, settings):
    assert sum(bool(problems_of(plan(target, settings=settings, seed=seed))) for seed in SEEDS) <= 1


def test_the_same_draws_from_another_sampler_get_the_same_verdict():
    trace = sample_here(plan("eight-schools-centered", seed=1))
    statistics = {name: trace.statistic(name) for name in trace.statistic_names}
    foreign = Trace.from_arrays([chain.values[chain.warmup :] for chain in trace.chains], None, statistics)
    foreign.info = RunInfo(title="normal")

    def verdict(trace):
        return [
            (each.code, each.severity, [trace.columns[name] for name in each.parameters]) for each in diagnose(trace)
        ]

    assert verdict(foreign) == verdict(trace) != []


@pytest.mark.parametrize("sampler", ["nuts", "hmc"])
def test_the_funnel_is_found_at_v_and_sent_to_walnuts(sampler):
    firsts = [problems_of(plan("funnel", sampler, seed=seed))[0] for seed in SEEDS]
    assert sum("where v is low" in first.headline and "WALNUTS" in first.remedy.label for first in firsts) >= 8


def test_nuts_chains_in_different_modes_are_flagged_and_tempering_mends_them():
    spec = plan("multimodal", settings={"separation": 4}, chains=8, seed=1)
    assert np.ptp(np.mean(sample_here(spec).parameter("x"), axis=1)) > 5
    first = problems_of(spec)[0]
    assert first.remedy.changes == {"sampler": "tempering"}
    mended = sample_here(spec.changed({**first.remedy.changes, "draws": 5000}))
    assert not any(finding.is_problem for finding in diagnose(mended))
    assert np.mean(np.array(mended.parameter("y")) < 0) == pytest.approx(1 / 3, abs=0.03)


def test_a_thin_archive_is_not_mistaken_for_modes():
    findings = problems_of(plan("logistic", "de-mcz", seed=1))
    assert not any("different modes" in finding.message for finding in findings)
    assert findings[0].remedy.changes == {"sampler": "nuts"}


@pytest.mark.parametrize(
    ("code", "target", "sampler", "settings"),
    [
        ("acceptance", "poisson", "metropolis", {"proposal_scale": 0.01}),
        ("acceptance", "poisson", "metropolis", {"proposal_scale": 30}),
        ("divergences", "normal", "nuts", {"step_size": 5}),
        ("correlation", "normal", "nuts", {"correlation": 0.99, "metric": "diagonal"}),
        ("correlation", "normal", "nuts", {"dim": 60, "correlation": 0.95, "metric": "diagonal"}),
        ("correlation", "normal", "gibbs", {"correlation": 0.99}),
        ("correlation", "normal", "metropolis", {"correlation": 0.99}),
        ("tree-depth", "normal", "nuts", {"scale_ratio": 10_000, "metric": "unit"}),
        ("tree-depth", "normal", "nuts", {"dim": 100, "max_depth": 1}),
    ],
)
def test_a_remedy_removes_its_finding(code, target, sampler, settings):
    spec = plan(target, sampler, settings, seed=1)
    finding = next(finding for finding in diagnose(sample_here(spec)) if finding.code == code)
    after = diagnose(sample_here(spec.changed(finding.remedy.changes)))
    assert code not in [finding.code for finding in after]
