"""Pictures of the app, taken without a terminal."""

import asyncio
from collections.abc import Sequence
from copy import copy

from textual._context import visible_screen_stack
from textual.pilot import Pilot
from textual.strip import Strip

from mcmc_tui.ui.app import Explorer
from mcmc_tui.ui.svg import screen_svg


def _rows(app: Explorer) -> list[Strip]:
    """With the main screen behind any dialog."""
    visible_screen_stack.set(app._background_screens)
    return app.screen._compositor.render_strips()


def as_text(app: Explorer) -> str:
    return "".join(row.text.rstrip() + "\n" for row in _rows(app))


def as_svg(app: Explorer) -> str:
    theme, ground = copy(app.ansi_theme), app.stage.styles.background
    if ground.ansi is None:
        theme.background_color = ground.rich_color.get_truecolor()
    return screen_svg(_rows(app), app.size.width, theme, f"{app.TITLE}: {app.stage.view.label}")


async def drive(app: Explorer, pilot: Pilot[None], keys: Sequence[str] = ()) -> None:
    """Press each key once all that came before has ended and is on the screen."""
    for key in (None, *keys):
        if key:
            await pilot.press(key)
        await app.settled()


def capture(app: Explorer, size: tuple[int, int], keys: Sequence[str] = (), *, svg: bool = True) -> str:
    """The screen once the run has ended, at full speed, and `keys` have been pressed."""

    async def take() -> str:
        async with app.run_test(size=size) as pilot:
            await drive(app, pilot, keys)
            if error := app.sitting.job.source.error:
                raise error
            return as_svg(app) if svg else as_text(app)

    app.sitting.set_pace(None)
    try:
        return asyncio.run(take())
    finally:
        app.sitting.close()
