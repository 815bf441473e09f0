import gc
import weakref

from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.source import Phase
from mcmc_tui.runs.spec import plan
from mcmc_tui.ui.sitting import pace
from mcmc_tui.ui.sitting.sitting import MOST_KEPT
from tests.app.driving import NARROW, driven, exploring, same_draws, short, stored


@driven
async def test_pausing_and_changing_pace_change_no_draw():
    async with exploring(short(draws=400), pace=10) as user:
        await user.until(lambda: user.job.trace.rows)
        await user.press("space")
        await user.sees("paused")
        assert user.job.source.progress().phase is Phase.PAUSED
        await user.press("-", "space", *"++++++")
        await user.sees("Pace: full speed")
        await user.do()
        await user.sees("done +400 draws a chain")
        assert same_draws(user.job.trace, sample_here(short(draws=400)))


@driven
async def test_rerun_repeats_the_draws_and_a_new_seed_does_not():
    async with exploring(short()) as user:
        await user.do()
        first = user.job.trace
        await user.do("r")
        assert user.job.trace is not first and same_draws(user.job.trace, first)
        await user.do("n")
        await user.sees("seed 2")
        assert not same_draws(user.job.trace, first)
        assert [run.label for run in user.app.scene.runs] == ["seed=1", "seed=2"]


@driven
async def test_extending_gives_the_draws_of_a_longer_run():
    async with exploring(short()) as user:
        await user.do()
        await user.do("e", "e")
        await user.sees("done +400 draws a chain")
        assert same_draws(user.job.trace, sample_here(short(draws=400)))
        assert user.app.scene.analysis.summary.draws == 400


@driven
async def test_only_the_latest_runs_are_kept():
    async with exploring(short("poisson", sampler="nuts"), NARROW) as user:
        for _ in range(MOST_KEPT + 3):
            await user.do()
            await user.press("n")
        assert [job.spec.seed for job in user.app.sitting.kept] == list(range(4, MOST_KEPT + 4))


def test_the_first_pace_makes_a_run_last_ten_seconds():
    for spec in (plan("normal"), plan("normal", draws=100_000)):
        assert spec.rows / pace.watchable(spec) == 10


@driven
async def test_the_remedy_runs_the_non_centered_form_and_compares():
    async with exploring(stored("centered")) as user:
        await user.sees("divergences.*gathered where (log_)?tau is low")
        await user.sees("f try the non-centered form")
        await user.do("f")
        assert user.job.spec.target.name == "eight-schools-noncentered"
        assert user.app.stage.view.slug == "compare"
        assert [run.label.split()[0] for run in user.app.scene.runs] == ["centered", "noncentered"]
        await user.sees("error/MCSE")


@driven
async def test_one_key_opens_the_telling_pair():
    async with exploring(stored("centered"), NARROW) as user:
        await user.do()
        x, y = user.app.scene.analysis.findings[0].pair
        await user.do("j", "j", "p")
        assert (user.app.stage.view.slug, user.app.scene.partner, user.app.scene.parameter) == ("pairs", x, y)
        assert f"{y} against {x}" in user.text


@driven
async def test_the_findings_panel_acts_on_the_finding_in_hand():
    async with exploring(stored("centered")) as user:
        await user.do()
        findings = user.app.scene.analysis.findings
        place = max(place for place, finding in enumerate(findings) if finding.remedy)
        await user.press("F")
        await user.sees(findings[0].headline[:12])
        await user.do(*["down"] * place, "f")
        await user.until(lambda: user.app.sitting.run)
        values = user.job.spec.settings | user.job.spec.options
        assert place and findings[place].remedy.changes.items() <= values.items()


@driven
async def test_a_clean_run_has_nothing_to_fix():
    async with exploring(stored("noncentered")) as user:
        await user.sees("No problems found")
        await user.press("f")
        await user.sees("No finding has a remedy")
        assert not user.app.sitting.run


@driven
async def test_a_sweep_starts_from_its_dialog_which_refuses_a_wrong_value():
    async with exploring(short()) as user:
        await user.do("S")
        await user.enter("target_accept")
        await user.enter("0.8,2")
        await user.sees("target_accept must be a number above 0 and below 1")
        assert user.app.sitting.sweep is None
        await user.press("backspace", *"0.9", "tab")
        await user.enter("2")
        await user.do()
        sweep = user.app.sitting.sweep
        assert (sweep.values, sweep.done, user.app.stage.view.slug) == ([0.8, 0.9], 4, "sweep")


@driven
async def test_the_draws_of_a_dropped_run_are_freed_without_the_collector():
    async with exploring(short()) as user:
        await user.do()
        draws = weakref.ref(user.job.trace)
        gc.disable()
        try:
            for _ in range(MOST_KEPT + 4):
                await user.do("n")
            assert draws() is None
        finally:
            gc.enable()
