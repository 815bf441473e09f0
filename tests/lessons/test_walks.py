import re

import pytest

from mcmc_tui.lessons import BUILT_IN
from mcmc_tui.lessons.figures import UNKNOWN
from mcmc_tui.ui.lessons.choosing import panel_for
from tests.app.driving import NARROW, WIDE, driven, exploring, short
from tests.steps.taking import MODEL


def words(text):
    return " ".join(text.split())


def teaching(tmp_path, step):
    (tmp_path / "mine.toml").write_text(f"title = 'Mine'\n[[step]]\n{step}", "utf-8")
    return exploring(None, WIDE, panel=panel_for(str(tmp_path / "mine.toml")))


@pytest.mark.parametrize("name", BUILT_IN)
@driven
async def test_each_lesson_can_be_walked_to_its_end_on_a_small_screen(name):
    panel = panel_for(name)
    async with exploring(None, NARROW, panel=panel) as user:
        for number, step in enumerate(panel.lesson.steps, 1):
            await user.sees(re.escape(f"{number} of {len(panel.lesson.steps)} · {step.title}"))
            await user.do()
            await user.until(lambda: UNKNOWN not in panel.render().plain)
            await user.until(lambda: words(panel.render().plain) in words(user.text))
            view = user.app.stage.view
            assert "Try: " in user.text, "this run is an exception to the text"
            assert user.job.spec == step.run.spec()
            assert view.slug == step.view
            if step.pane:  # maximised, so the view around it is not laid out
                assert view.current_pane.label == step.pane and view.current_pane.size.height >= 11
            else:
                assert view.size.height >= 12
            if step.view == "steps":
                await user.sees("replay of chain(?s:.*)× Divergence" if step.replay else "paused")
                assert len(view.player.reels) == 1 + bool(step.beside)
            await user.press(".")
        await user.sees("Lessons")


@driven
async def test_the_palette_opens_a_lesson_whose_figures_follow_the_run():
    def acceptance():
        return int(re.search(r"tiny: (\d+)%", words(user.text))[1])

    async with exploring(short()) as user:
        await user.press(":")
        await user.enter("lesson")
        await user.sees("A Poisson rate")
        await user.enter("poisson")
        await user.sees("Too small")
        await user.do()
        assert acceptance() > 90
        user.app.change({"proposal_scale": 0.35})
        await user.sees("your own run")
        await user.do()
        assert acceptance() < 50
        await user.do("R")
        assert acceptance() > 90 and "Try: " in user.text
        await user.do(".")
        await user.do(",")
        assert "Too small" in user.text
        await user.do("X")
        await user.until(lambda: "Too small" not in user.text)


@driven
async def test_with_no_lesson_named_the_list_opens():
    async with exploring(None, panel=panel_for(None)) as user:
        await user.sees("Can I trust it")


@driven
async def test_text_stays_text_and_an_exception_is_owned_up_to(tmp_path):
    step = """
title = '[red]a[/red]'
text = "[b]bold[/b] \\u001b[31m {{draws}} is {draws} [@click=app.quit]x"
run = { target = 'donut', draws = 25 }
expect = { draws = [0, 99] }
"""
    async with teaching(tmp_path, step) as user:
        await user.sees("This run is an exception: draws is 100")
        assert "[red]a[/red]" in user.text
        assert r"[b]bold[/b] \x1b[31m {draws} is 100 [@click=app.quit]x" in user.text


@driven
async def test_a_model_file_is_run_only_with_consent(tmp_path):
    sign = tmp_path / "ran"
    (tmp_path / "model.py").write_text(f"open({str(sign)!r}, 'w').close()\n{MODEL}")
    run = "{ target = 'model.py', sampler = 'metropolis', chains = 1, engine = 'numpy' }"
    async with teaching(tmp_path, f"title = 'a'\ntext = 'The level is {{mean:level}}.'\nrun = {run}") as user:
        await user.sees("Do you trust it")
        await user.press("n")
        await user.sees("has not been started")
        await user.do()
        assert not sign.exists()
        await user.press("R")
        await user.sees("Do you trust it")
        await user.press("y")
        await user.sees(r"The level is (99|100)")
