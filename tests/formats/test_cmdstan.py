import os
from pathlib import Path

import psutil
import pytest

from mcmc_tui import formats
from mcmc_tui.diagnostics import summarise
from mcmc_tui.errors import InputError
from mcmc_tui.runs.cmdstan import CmdStanRun, sample_arguments
from mcmc_tui.runs.source import Phase
from mcmc_tui.runs.spec import plan
from tests.runs.watching import assert_same_rows, finished, wait_until, working

PROGRAM = Path(__file__).parents[2] / "examples" / "eight_schools.stan"
DATA = str(PROGRAM.with_suffix(".json"))


@pytest.fixture
def cmdstan():
    pytest.importorskip("cmdstanpy")
    if "CMDSTAN" not in os.environ:
        pytest.skip("needs CmdStan: set CMDSTAN")


def schools(settings=None, **options):
    return plan(str(PROGRAM), None, settings or {}, **{"data": DATA, "seed": 1} | options)


def test_a_step_size_that_is_given_is_used_as_given():
    arguments = sample_arguments(schools({"step_size": 0.1}), 2)
    assert (arguments["step_size"], arguments["adapt_engaged"]) == (0.1, False)


@pytest.mark.parametrize(
    ("options", "field"),
    [({"settings": {"metric": "low-rank"}}, "metric"), ({"seed": 2**40}, "seed"), ({"data": "no"}, "data")],
)
def test_what_cmdstan_cannot_do_is_refused_before_it_starts(options, field):
    with pytest.raises(InputError) as caught:
        CmdStanRun(schools(**options), 2)
    assert caught.value.field == field


def test_the_example_gives_the_exact_means_and_is_saved(cmdstan, tmp_path):
    settings = {"target_accept": 0.95, "max_depth": 9, "metric": "dense"}
    trace = finished(CmdStanRun(schools(settings, thin=2, chains=3), 2, output=tmp_path / "a.nc"))
    assert (len(trace.chains), trace.draws, trace.info.complete, trace.info.settings) == (3, 1000, True, settings)
    summary = summarise(trace)
    for name, exact in {"mu": 4.39682, "tau": 3.59771, "theta[1]": 6.21188}.items():
        assert abs(summary.mean[trace.columns[name]] - exact) < 5 * summary.mcse_mean[trace.columns[name]]
    assert_same_rows(formats.read(tmp_path / "a.nc"), trace)


def test_a_running_cmdstan_is_followed_and_a_stop_ends_it_and_keeps_the_draws(cmdstan, tmp_path):
    run = CmdStanRun(schools(draws=10**6, thin=50, chains=2), 1, output=tmp_path / "a.nc")
    with working(run):
        first = wait_until(lambda: run.error or (run.progress().phase is Phase.SAMPLING and run.trace.rows), 900)
        assert run.error is None
        wait_until(lambda: run.trace.rows > first)
        assert run.progress().seconds_left > 0
        samplers = [child for child in psutil.Process().children(recursive=True) if child.name() == "sampler"]
    assert (len(samplers), run.error, run.progress().phase) == (1, None, Phase.STOPPED)
    wait_until(lambda: not psutil.pid_exists(samplers[0].pid) or samplers[0].status() == psutil.STATUS_ZOMBIE)
    assert_same_rows(formats.read(tmp_path / "a.nc"), run.trace)


def test_wrong_data_and_wrong_syntax_get_stans_own_words(cmdstan, tmp_path):
    (tmp_path / "a.json").write_text('{"J": 8}')
    (tmp_path / "a.stan").write_text("parameters { real a; }\nmodel { a ~ normal(b, 1); }\n")
    for spec, said in [
        (schools(data=str(tmp_path / "a.json")), "variable name=y"),
        (plan(str(tmp_path / "a.stan")), "line 2"),
    ]:
        run = CmdStanRun(spec, 1)
        run.work()
        assert said in str(run.error)
