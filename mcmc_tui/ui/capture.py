"""Pictures of the app, taken without a terminal."""

import asyncio
from collections.abc import Sequence
from copy import copy

from textual.pilot import Pilot

from mcmc_tui.ui.app import Explorer
from mcmc_tui.ui.svg import screen_svg


def as_text(app: Explorer) -> str:
    strips = app.screen._compositor.render_strips()
    return "".join(strip.text.rstrip() + "\n" for strip in strips)


def as_svg(app: Explorer) -> str:
    strips, theme = app.screen._compositor.render_strips(), copy(app.ansi_theme)
    if not (ground := app.stage.styles.background).is_transparent and ground.ansi is None:
        theme.background_color = ground.rich_color.get_truecolor()
    return screen_svg(strips, app.size.width, theme, f"{app.TITLE}: {app.stage.view.label}")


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
