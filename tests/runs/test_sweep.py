import pytest

from mcmc_tui.diagnostics.scan import outcome_of
from mcmc_tui.errors import InputError
from mcmc_tui.runs.executors import Inline, Threads
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan, samplers_for
from mcmc_tui.runs.sweep import Sweep, parse_vary, suggested_values, variables
from mcmc_tui.targets import TARGETS

ACCEPTS = [0.8, 0.85, 0.9, 0.95, 0.99]


def swept(spec, name, values, repeats=2):
    sweep = Sweep(spec, name, values, repeats)
    with Threads(2) as workers:
        sweep.work(workers)
    return sweep


def test_each_cell_is_the_run_of_its_value_and_seed():
    spec = plan("funnel", seed=7, draws=200)
    sweep = swept(spec, "target_accept", ["0.8", "0.95"])
    assert [(cell.value, cell.seed) for cell in sweep.cells] == [(0.8, 7), (0.95, 7), (0.8, 8), (0.95, 8)]
    for cell in sweep.cells:
        alone = outcome_of(sample_here(spec.changed({"target_accept": cell.value, "seed": cell.seed})))
        assert cell.outcome.estimates == alone.estimates


def test_on_centered_schools_divergences_persist_and_mean_bias():
    scan = swept(plan("eight-schools-centered", seed=1, draws=10_000, chains=1), "target_accept", ACCEPTS, 5).scan()
    assert scan.is_problem and "persist" in scan.verdict and scan.parameter == "log_tau"
    assert scan.points[0].median("step_size") > 2 * scan.points[-1].median("step_size")
    assert scan.points[0].median("bias") > 0.1


def test_on_non_centered_schools_they_were_false_alarms():
    scan = swept(plan("eight-schools-noncentered", seed=1), "target_accept", [0.7, 0.99], 5).scan("mu")
    assert not scan.is_problem and "false alarms" in scan.verdict and scan.parameter == "mu"


def test_a_sampler_that_cannot_work_fails_alone():
    nuts, metropolis = swept(plan("islands", seed=1), "sampler", ["nuts", "metropolis"]).scan().points
    assert not nuts.scores and len(nuts.errors) == 2 and "no gradient" in nuts.errors[0]
    assert len(metropolis.scores) == 2 and not metropolis.errors


def test_a_stopped_sweep_keeps_its_results_across_all_values():
    sweep = Sweep(plan("normal", seed=1, draws=100), "dim", [1, 2, 3], 4)
    sweep.on_change = lambda: sweep.done == 3 and sweep.stop()
    sweep.work(Inline())
    assert sweep.finished and (sweep.done, sweep.total) == (3, 12)
    assert [len(point.scores) for point in sweep.scan().points] == [1, 1, 1]


@pytest.mark.parametrize(
    ("vary", "repeats", "message"),
    [
        ("target_accept", 1, "NAME=V1,V2"),
        ("target_acept=0.9", 1, "target_accept"),
        ("target_accept=0.9,1.5", 1, "1.5"),
        ("sampler=nuts,nutz", 1, "nutz"),
        ("proposal_scale=1,2", 1, "It belongs to: metropolis"),
        ("seed=1,2", 1, "more repeats"),
        ("dim=1,2", 0, "repeats"),
        ("dim=1,2", 9000, "10,000 runs"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_run(vary, repeats, message):
    with pytest.raises(InputError, match=message):
        Sweep(plan("normal"), *parse_vary(vary), repeats)


@pytest.mark.parametrize("target", TARGETS)
def test_every_suggestion_can_be_swept(target):
    for sampler in samplers_for(TARGETS[target]):
        spec = plan(target, sampler)
        for name in variables(spec):
            assert Sweep(spec, *parse_vary(f"{name}={suggested_values(spec, name)}")).values
