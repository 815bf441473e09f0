"""A bare app that shows one view, for tests and benchmarks of the views alone."""

from dataclasses import replace

from textual.app import App

from mcmc_tui.ui.views import VIEWS


class Stage(App):
    def __init__(self, slug, scene):
        super().__init__()
        self.view, self.scene, self.replays = VIEWS[slug](), scene, []

    def compose(self):
        yield self.view

    def on_mount(self):
        self.change()

    def change(self, **changes):
        self.scene = replace(self.scene, **changes)
        self.view.show(self.scene)

    def on_chosen(self, chosen):
        self.change(parameter=chosen.parameter, partner=chosen.partner or self.scene.partner)

    def on_replay(self, replay):
        self.replays.append((replay.chain, replay.row))

    async def settle(self, pilot, *keys):
        await pilot.press(*keys)
        await pilot.pause()
        await self.view.settled()
        await pilot.pause()

    def text(self):
        return "\n".join(strip.text for strip in self.screen._compositor.render_strips())
