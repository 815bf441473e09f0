import re

import numpy as np
import pytest

from mcmc_tui.trace import RunInfo, Trace
from mcmc_tui.ui import keys
from mcmc_tui.ui.capture import as_svg
from mcmc_tui.ui.catalogue import TABS
from tests.app.driving import NARROW, WIDE, driven, exploring, stored

HOSTILE = ["[bold red]a[/]", "\x1b[2Jb", "均值", "c\nd", "[@click=quit]e", "$primary"]


def noise(names, **info):
    draws = np.random.default_rng(1).normal(size=(4, 60, len(names)))
    draws[0] += 3  # so that there are findings, which quote the names
    return Trace.from_arrays(draws, names, info=RunInfo(**info))


@pytest.mark.parametrize("size", [WIDE, NARROW])
@driven
async def test_finding_a_parameter_among_ten_thousand(size):
    async with exploring(noise([f"z[{index}]" for index in range(10_000)]), size) as user:
        await user.press("/", *"z[999")
        await user.sees(r"11 of 10,000 match")
        await user.press("down", "enter")
        await user.sees(r"Trace · z\[9990\]")
        await user.press("escape", "k")
        await user.sees(r"Trace · z\[9989\]")


@driven
async def test_the_pair_never_holds_one_parameter_twice():
    async with exploring(noise(["a", "b", "c"])) as user:
        pairs = []
        for key in "j]x[k":
            await user.press(key)
            pairs.append(user.app.scene.parameter + user.app.scene.partner)
        assert pairs == ["ba", "bc", "cb", "ca", "ba"]


@driven
async def test_chains_are_hidden_one_by_one_or_shown_alone():
    async with exploring(stored("centered")) as user:
        await user.press("c", "c")
        assert user.app.scene.chains == [1]
        await user.press("C")
        await user.enter("chain 4")
        await user.until(lambda: user.app.scene.chains == [1, 3])
        await user.press(*"ccccc")
        assert user.app.scene.chains == [0, 1, 2, 3]


@driven
async def test_a_maximised_pane_keeps_the_status_line_and_escape_restores_it():
    async with exploring(stored("centered")) as user:
        await user.do("tab", "z")
        await user.until(lambda: "Trace" not in user.text)
        assert "Histogram" in user.text and "divergences" in user.text and "Settings" not in user.text
        await user.do("escape")
        await user.sees("Settings")


@driven
async def test_the_sidebar_folds_away_in_a_narrow_terminal():
    async with exploring(stored("centered")) as user:
        await user.sees("Settings")
        await user.pilot.resize_terminal(*NARROW)
        await user.until(lambda: "Settings" not in user.text)
        await user.press("s")
        await user.sees("Settings")


@driven
async def test_the_mouse_reaches_tabs_parameters_settings_and_hints():
    async with exploring(stored("centered")) as user:

        async def click(words):
            await user.sees(re.escape(words))
            row, line = next((row, line) for row, line in enumerate(user.text.splitlines()) if words in line)
            await user.pilot.click(offset=(line.index(words), row))

        await click("theta[5]")
        await click("Mixing")
        await user.until(lambda: (user.app.stage.view.slug, user.app.scene.parameter) == ("mixing", "theta[5]"))
        await click("max_depth")
        await user.until(lambda: user.app.stage.form.active and user.app.stage.form.field.name == "max_depth")
        await click("help")
        await user.sees("─ Keys ─")


@driven
async def test_the_palette_runs_commands_of_the_app_and_of_the_view():
    async with exploring(stored("centered")) as user:
        await user.press(":")
        await user.enter("hide warmup")
        await user.until(lambda: not user.app.scene.show_warmup)
        await user.press("ctrl+p")
        await user.enter("zoom in")
        await user.until(lambda: user.app.stage.view.scene.controls.window)


@driven
async def test_help_lists_every_key():
    async with exploring(stored("islands"), (140, 300)) as user:
        await user.press("?")
        await user.sees("Keys")
        for rows in keys.every_key().values():
            assert rows and all(description in user.text for _, description in rows)


def test_no_key_is_bound_twice():
    names = [name for group in keys.GROUPS.values() for key in group for name in key.keys.split(",")]
    assert len(names) == len(set(names))


@driven
async def test_names_are_shown_as_text():
    async with exploring(noise(HOSTILE, title="[b]\x1b]0;title\x07", notes=["[i]note"])) as user:
        await user.do()
        for shown in ("[bold red]a[/]", r"\x1b[2Jb", "均值", r"c\nd", "[@click=quit]e", r"[b]\x1b]0;title\x07"):
            assert shown in user.text
        for key in (*map(str, range(1, len(TABS) + 1)), "F", "escape", "ctrl+s"):
            await user.do(key)
            assert not re.search("[\x00-\x09\x0b-\x1f]", user.text)
            assert key != "F" or "[i]note" in user.text


@pytest.mark.parametrize("size", [WIDE, NARROW])
@driven
async def test_with_ascii_glyphs_every_character_is_seven_bit(size):
    trace = stored("centered")
    trace.info.title = "école"
    async with exploring(trace, size, glyphs="ascii") as user:
        dialogs = [press for key in "F?h:TS" for press in (key, "escape")]
        for key in (*map(str, range(1, len(TABS) + 1)), "1", *dialogs, "s", "enter"):
            await user.do(key)
            assert user.text.isascii(), user.text


@driven
async def test_glyphs_switch_while_it_runs():
    async with exploring(stored("centered")) as user:
        await user.do()
        await user.do("g", "g")
        await user.until(lambda: user.text.isascii())
        await user.do("g")
        await user.sees("╭.*\n.*[⠁-⣿]")


@driven
async def test_themes_change_the_plots_too():
    async with exploring(stored("centered")) as user:
        await user.do()
        dark = user.app.scene.look.palette
        await user.do("t")
        light = user.app.scene.look.palette
        assert light is not dark and light.draws in as_svg(user.app) and dark.draws not in as_svg(user.app)
        await user.press("T")
        await user.enter("nord")
        await user.until(lambda: user.app.theme == "nord" and user.app.scene.look.palette is dark)


@driven
async def test_a_view_is_arranged_before_its_first_frame():
    async with exploring(noise(["a", "b"]), NARROW) as user:
        await user.do()
        user.app.show_view("summary")
        assert [pane.display for pane in user.app.stage.view.panes] == [True, False, False, False]


@driven
async def test_maximising_a_pane_after_a_resize_does_not_fold_its_view():
    async with exploring(noise(["a", "b"]), NARROW) as user:
        await user.do()
        await user.do("2")
        await user.pilot.resize_terminal(*WIDE)
        await user.do()
        await user.do("z")
        assert user.app.stage.maximized and not user.app.stage.view.has_class("-folded")
