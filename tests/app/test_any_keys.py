"""Random keys, clicks and sizes while a run grows."""

import random

import pytest

from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.ui import keys
from mcmc_tui.ui.catalogue import TABS
from tests.app.driving import WIDE, driven, exploring, short

# Left out: quitting; lessons and sweeps, which sample for long.
KEYS = sorted(
    {name for group in keys.GROUPS.values() for key in group for name in key.keys.split(",")}
    - {"q", "ctrl+c", "L", "S"}
    | {binding.key for view in TABS.values() for binding in list(view.keys())}
    | {"backspace", "é", "["}
)
SIZES = [(1, 1), (7, 3), (30, 8), (80, 24), (116, 28), (200, 12), (40, 60), WIDE]
ACTS = 120


@pytest.mark.parametrize("seed", range(4))
@driven
async def test_the_app_survives_anything(seed, monkeypatch):
    changed = RunSpec.changed
    # Whatever is typed into the form, a run stays short and needs no compiling.
    monkeypatch.setattr(RunSpec, "changed", lambda spec, new: changed(spec, {**new, **small}))
    small = {"engine": "numpy", "warmup": 20, "draws": 60, "thin": 1}
    chance = random.Random(seed)
    async with exploring(short(["eight-schools-centered", "islands"][seed % 2], **small), pace=10) as user:
        for _ in range(ACTS):
            act, size = chance.random(), user.app.size
            if act < 0.08:
                await user.pilot.resize_terminal(*chance.choice(SIZES))
            elif act < 0.12:
                await user.pilot.click(offset=(chance.randrange(size.width), chance.randrange(size.height // 2 + 1)))
            elif act < 0.25:
                await user.press("escape")
            else:
                await user.press(chance.choice(KEYS))
            assert "Stopped by" not in str(user.job.source.error)
        await user.pilot.resize_terminal(*WIDE)
        await user.press(*["escape"] * 5, "1")
        await user.sees("Trace")
