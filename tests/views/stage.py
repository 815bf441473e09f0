"""A bare app that shows one view."""

from contextlib import asynccontextmanager
from dataclasses import replace

from textual.app import App

from mcmc_tui.ui.views import VIEWS


class Stage(App):
    def __init__(self, slug, scene):
        super().__init__()
        self.view, self.scene, self.replays = VIEWS[slug](), scene, []

    @classmethod
    @asynccontextmanager
    async def showing(cls, slug, scene, size):
        stage = cls(slug, scene)
        async with stage.run_test(size=size) as stage.pilot:
            await stage.change()
            yield stage

    def compose(self):
        yield self.view

    def show(self, **changes):
        self.scene = replace(self.scene, **changes)
        self.view.show(self.scene)

    async def change(self, **changes):
        self.show(**changes)
        await self.press()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()
        await self.view.settled()
        await self.pilot.pause()

    def text(self):
        return "\n".join(strip.text for strip in self.screen._compositor.render_strips())

    def on_chosen(self, chosen):
        self.show(parameter=chosen.parameter, partner=chosen.partner or self.scene.partner)

    def on_replay(self, replay):
        self.replays.append((replay.chain, replay.row))
