import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui.runs.spec import plan, samplers_for
from mcmc_tui.targets import TARGETS
from mcmc_tui.ui.chrome.fields import Field, fields_of
from tests.app.driving import NARROW, WIDE, driven, exploring, short

SETTINGS = list(
    {
        field.setting: None
        for name, target in TARGETS.items()
        for sampler in samplers_for(target)
        for field in fields_of(plan(name, sampler))
        if field.setting
    }
)


@pytest.mark.parametrize("size", [WIDE, NARROW])
@driven
async def test_a_wrong_value_is_marked_in_place_and_the_run_stays(size):
    async with exploring(short(), size) as user:
        await user.do()
        job = user.job
        await user.go_to_setting("target_accept")
        await user.enter("7")
        await user.sees(r"target_accept +7 .*\n. ✗ target_accept must be a number")
        assert user.job is job
        await user.enter("0.9")
        assert user.job.spec.settings["target_accept"] == 0.9
        await user.until(lambda: "must be" not in user.text)


@driven
async def test_a_run_too_large_for_memory_is_refused_in_the_form():
    async with exploring(short()) as user:
        await user.go_to_setting("draws")
        await user.enter("1e12")
        await user.sees("memory")
        assert user.job.spec.draws == 100


@driven
async def test_keys_typed_ahead_land_in_the_form():
    async with exploring(short(), NARROW) as user:
        await user.do()
        for key in ("s", "up", "up", "4", "2", "enter", "escape", "3"):
            user.hit(key)
        await user.until(lambda: user.app.stage.view.slug == "pairs")
        assert user.job.spec.seed == 42


@driven
async def test_the_islands_are_offered_only_samplers_that_work_there():
    async with exploring(short()) as user:
        await user.press("s", "enter")
        await user.enter("islands")
        await user.sees("islands · Metropolis")
        await user.go_to_setting("sampler")
        await user.press("enter")
        await user.sees("▸ metropolis")
        assert "nuts" not in user.text.lower()


@driven
async def test_arrows_change_a_value_and_escape_drops_what_was_typed():
    async with exploring(short()) as user:
        await user.go_to_setting("chains")
        await user.press("left", "9", "escape")
        assert user.job.spec.chains == 3
        assert user.app.stage.form.active
        await user.press("escape")
        assert not user.app.stage.form.active


@given(st.sampled_from(SETTINGS), st.lists(st.sampled_from([-1, 1]), max_size=40))
def test_arrows_only_reach_values_that_the_setting_allows(setting, directions):
    value = setting.default
    for direction in directions:
        before, value = value, setting.parse(Field("", value, "", setting.choices, setting).nudged(direction))
        if isinstance(before, int | float):
            assert (value - before) * direction >= 0
