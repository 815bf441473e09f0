import re

import numpy as np
import pytest

from mcmc_tui.formats import netcdf
from mcmc_tui.runs.processes import Processes
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.spec import plan
from mcmc_tui.trace import Trace
from tests.app.driving import NARROW, WIDE, driven, exploring
from tests.steps.taking import MODEL


def steppers(user):
    return [reel.stepper for reel in user.app.stage.view.player.reels]


def stepping(opening, size=NARROW, **options):
    return exploring(opening, size, view="steps", **options)


def walk(target="banana", sampler="metropolis", **given):
    return plan(target, sampler, given, chains=2, warmup=200, draws=300, seed=1)


def diverging():
    return plan("eight-schools-centered", None, {"target_accept": 0.5}, chains=2, warmup=200, draws=300, seed=1)


@driven
async def test_stepping_shows_the_very_draws_of_the_run():
    async with stepping(walk()) as user:
        await user.do()
        await user.do("right")
        assert "Proposal" in user.text and "chance to move" in user.text
        await user.do("right")
        assert re.search("Accepted|Rejected", user.text)
        await user.do("left")
        assert "chance to move" in user.text
        await user.do(*["enter"] * 9)
        assert re.search(r"draws +10\b", user.text)
        assert np.array_equal(steppers(user)[0].draws(), user.job.trace.chains[0].values[200:210])
        await user.do("home")
        assert "warmup" in user.text.split("\n")[2]
        assert np.array_equal(steppers(user)[0].draws(), user.job.trace.chains[0].values[:1])


@driven
async def test_playing_at_any_pace_and_changing_the_pair_lose_no_draw():
    async with stepping(walk("normal", "nuts", dim=3)) as user:
        await user.do()
        await user.press("space", *"++++")
        await user.until(lambda: steppers(user)[0].iterations > 30)
        await user.press("j", "-")
        await user.until(lambda: steppers(user)[0].iterations > 60)
        await user.do("space", "j")
        stepper, scene = steppers(user)[0], user.app.scene
        kept = np.column_stack([scene.trace.parameter(name)[0] for name in (scene.partner, scene.parameter)])
        assert np.array_equal(stepper.draws()[:300], kept[: stepper.iterations])
        assert np.array_equal(stepper.take.transition.points[-1], stepper.draws()[-1])
        assert "paused" in user.text and "2 of 3 dimensions" in user.text


@driven
async def test_tuning_takes_effect_from_the_next_transition_and_leaves_the_walker_where_it_is():
    async with stepping(walk("normal", "hmc", step_size=0.1)) as user:
        await user.do()
        await user.do("enter")
        here = steppers(user)[0].draws()[-1]
        await user.do(">", ">", "}")
        assert "steps is 15" in user.text
        await user.do("enter")
        transition = steppers(user)[0].take.transition
        assert np.array_equal(transition.points[0], here)
        assert (transition.events[0, 2], transition.evaluations) == (0.2, 15)
        assert user.job.spec.settings["step_size"] == 0.1


@driven
async def test_exact_gibbs_has_nothing_to_tune():
    async with stepping(walk("normal", "gibbs")) as user:
        await user.do()
        await user.do(">")
        assert "an exact draw from a conditional" in user.text


@pytest.mark.parametrize("size", [NARROW, WIDE])
@driven
async def test_two_samplers_spend_an_equal_budget(size):
    def gap():
        return abs(steppers(user)[0].evaluations - steppers(user)[1].evaluations)

    async with stepping(walk("normal", "hmc", steps=10), size) as user:
        await user.do()
        await user.press("b")
        await user.enter("metropolis")
        await user.sees("Metropolis · ")
        await user.do()
        await user.do(*["enter"] * 5)
        assert [stepper.evaluations for stepper in steppers(user)] == [60, 60]
        assert user.text.count("evaluations 60") == 2
        await user.press("space", *"++++")
        await user.until(lambda: gap() > 200 or steppers(user)[0].evaluations > 1500)
        assert gap() <= 200
        await user.do("space", "b")
        await user.enter("none")
        await user.until(lambda: "Metropolis · " not in user.text and len(steppers(user)) == 1)


@driven
async def test_a_marker_of_the_overview_replays_its_divergence_in_a_worker_process():
    async with exploring(diverging(), workers=Processes(1)) as user:
        await user.do()
        await user.do("w", "d", "d")
        chain, row = user.app.stage.view.scene.controls.cursor
        await user.do("enter")
        await user.sees(f"replay of chain {chain + 1}, draw {row - 199} (?s:.*)× Divergence")
        await user.do("enter")
        assert "replay" not in user.text


@driven
async def test_a_saved_run_replays_unless_its_draws_cannot_be_made_again(tmp_path):
    netcdf.save(sample_here(diverging()), tmp_path / "run.nc")
    trace = netcdf.read(tmp_path / "run.nc")
    async with stepping(trace) as user:
        await user.do()
        await user.do("d")
        assert "× Divergence" in user.text
        for chain in trace.chains:
            chain.values[:] += 1e-6
        await user.do("d")
        assert "cannot be replayed" in user.text and "Divergence" not in user.text


@driven
async def test_draws_of_another_program_have_no_steps():
    async with stepping(Trace.from_arrays(np.random.default_rng(0).normal(size=(2, 50, 2)))) as user:
        await user.do()
        await user.do("space", "right", ">", "b", "0", "d")
        assert "recorded from mcmc-tui's own samplers" in user.text


@driven
async def test_a_saved_run_of_a_model_file_is_stepped_only_with_consent(tmp_path):
    model, sign = tmp_path / "model.py", tmp_path / "ran"
    model.write_text(f"open({str(sign)!r}, 'w').close()\n{MODEL}")
    trace = sample_here(plan(str(model), "metropolis", chains=1, warmup=500, draws=100, seed=1, engine="numpy"))
    sign.unlink()
    async with stepping(trace) as user:
        await user.do()
        await user.press("enter")
        await user.sees("Do you trust it")
        assert not sign.exists()
        await user.press("y")
        await user.sees("Accepted|Rejected")
        assert "shade: the density" in user.text
