"""Drive the real app with keys, with no terminal."""

import asyncio
import functools
import re
import time
from contextlib import asynccontextmanager
from pathlib import Path

import numpy as np
from textual import events
from textual.keys import _character_to_key

from mcmc_tui.formats import netcdf
from mcmc_tui.runs.executors import Threads
from mcmc_tui.runs.saved import attach_exact
from mcmc_tui.runs.spec import plan
from mcmc_tui.ui.app import Explorer
from mcmc_tui.ui.capture import as_text

STORED = Path(__file__).parent / "stored"
WIDE, NARROW = (160, 48), (80, 24)
PATIENCE = 180  # seconds; a first start compiles, on a machine that may be busy


def stored(name):
    """Draws that are the same on every processor."""
    trace = netcdf.read(STORED / f"{name}.nc")
    attach_exact(trace)
    return trace


def short(target="eight-schools-centered", **options):
    return plan(target, **{"seed": 1, "warmup": 100, "draws": 100} | options)


def same_draws(one, other):
    return all(np.array_equal(a.values, b.values) for a, b in zip(one.chains, other.chains, strict=True))


def driven(test):
    """Run an async test."""

    @functools.wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(test(*arguments, **keywords))

    return run


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def text(self):
        return as_text(self.app)

    @property
    def job(self):
        return self.app.sitting.job

    def hit(self, key):
        """Press a key, and wait for nothing."""
        character = key if len(key) == 1 else " " if key == "space" else None
        self.app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))

    async def press(self, *keys):
        for key in keys:
            self.hit(key)
            await self.pilot.pause(0)

    async def enter(self, text):
        await self.press(*text, "enter")

    async def do(self, *keys):
        """Press keys, and wait for the run that follows to end."""
        await self.press(*keys)
        await asyncio.wait_for(self.app.settled(), PATIENCE)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline and self.app.is_running, self.text
            await asyncio.sleep(0.02)

    async def sees(self, pattern):
        await self.until(lambda: re.search(pattern, self.text))

    async def go_to_setting(self, name):
        await self.press("s")
        for _ in range(30):
            if self.app.stage.form.field.name == name:
                return
            await self.press("down")
        raise AssertionError(f"The form has no {name}")


@asynccontextmanager
async def exploring(opening, size=WIDE, *, pace=None, workers=None, **options):
    with workers or Threads(1) as pool:
        app = Explorer(opening, pool, **{"colours": 256} | options)
        app.sitting.set_pace(pace)
        try:
            async with app.run_test(size=size) as pilot:
                app.redraw()  # a key pressed before the first frame would find nothing to act on
                yield User(app, pilot)
        finally:
            app.sitting.close()
