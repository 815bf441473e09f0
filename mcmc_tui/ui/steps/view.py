"""StepsView: the keys and the clock of the Player."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar, cast

import numpy as np
from textual.binding import Binding, BindingType
from textual.message import Message

from mcmc_tui.errors import InputError
from mcmc_tui.runs.saved import spec_of
from mcmc_tui.runs.spec import RunSpec, is_stan, samplers_for
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.ui.actions import running
from mcmc_tui.ui.dialogs.picker import Choice, Picker
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.steps.pane import StepsPane
from mcmc_tui.ui.steps.player import Player
from mcmc_tui.ui.views.view import Rows, View

if TYPE_CHECKING:
    from mcmc_tui.ui.app import Explorer

_ALONE = "none"
_ZOOMS = range(-3, 13)
_NOT_OURS = "Steps are recorded from mcmc-tui's own samplers, and another program made these draws. s starts a run."


class Arrived(Message, bubble=False):
    """A worker has finished something."""


class Tick(Message, bubble=False):
    """It is time for the next frame."""


class StepsView(View):
    slug = "steps"
    label = "Steps"
    hint: ClassVar[list[tuple[str, str]]] = [("space", "play"), ("right", "step"), ("+/-", "pace"), ("b", "beside")]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "Play, or pause", show=False),
        Binding("right", "step(False)", "Go on by one beat", show=False),
        Binding("left", "step_back", "Go back a beat within the transition", show=False),
        Binding("enter", "step(True)", "Go on by a whole transition", show=False),
        Binding("plus,equals_sign", "pace(1)", "Play faster", show=False),
        Binding("minus", "pace(-1)", "Play more slowly", show=False),
        Binding("greater_than_sign", "turn(0, 1)", "Lengthen the step or the proposal", show=False),
        Binding("less_than_sign", "turn(0, -1)", "Shorten the step or the proposal", show=False),
        Binding("right_curly_bracket", "turn(1, 1)", "Raise steps, max_depth, max_error or sweeps", show=False),
        Binding("left_curly_bracket", "turn(1, -1)", "Lower steps, max_depth, max_error or sweeps", show=False),
        Binding("b", "pick_rival", "Run another sampler beside this one", show=False),
        Binding("d", "divergence(1)", "Replay the run's next divergence", show=False),
        Binding("D", "divergence(-1)", "Replay the divergence before", show=False),
        Binding("i", "zoom(1)", "Zoom in on the walker", show=False),
        Binding("o", "zoom(-1)", "Zoom out", show=False),
        Binding("0", "restart(False)", "Start again at the first draw", show=False),
        Binding("home", "restart(True)", "Start again at the beginning of warmup", show=False),
    ]

    def __init__(self) -> None:
        self._sides = [StepsPane(0), StepsPane(1)]
        super().__init__()
        self.rival: str | None = None  # the sampler beside the run's own
        self._run: object = None  # the `columns` of the Trace, which stand for the run
        self._spec: RunSpec | None = None
        self._followed: object = None
        self._last_replayed: tuple[int, int] | None = None
        self._clock: asyncio.TimerHandle | None = None

    @property
    def explorer(self) -> Explorer:
        return cast("Explorer", self.app)

    def make_panes(self) -> list[Pane]:
        return list(self._sides)

    def pages(self) -> dict[str, Rows]:
        player = self._sides[0].player
        return {self.label: [self.panes[: max(len(player.reels), 1) if player else 1]]}

    def on_mount(self) -> None:
        self.player = Player(self.explorer.workers_pool, lambda: self.post_message(Arrived()))
        self.player.is_playing = not self.app.is_headless  # a screenshot must hold still
        for pane in self._sides:
            pane.player = self.player

    def on_unmount(self) -> None:
        self.player.close()

    def show(self, scene: Scene) -> None:
        self.scene = scene
        if not self._sides[0].player:
            return
        if scene.trace.columns is not self._run:
            self._turn_to_run(scene)
        if self._spec and scene.trace.names:
            if self.player.reels:
                self.player.follow(scene)
            else:
                self._start()
        if (followed := (self._run, scene.parameter, scene.partner)) != self._followed:
            self._followed = followed
            self._repaint()
        super().show(scene)
        self._wind()

    async def settled(self) -> None:
        while self.player.is_busy and not (self.player.is_playing and self._is_drawn):
            await asyncio.sleep(0.005)
        await self.wait_for_refresh()
        await super().settled()

    def set_up(self, rival: str | None, pace: int) -> None:
        """Start afresh when next shown, with this sampler beside the run's own."""
        self.rival, self._run = rival, None
        self.player.set_pace(pace)
        self.player.play(not self.app.is_headless)

    def replay(self, chain: int, row: int) -> None:
        def begin(spec: RunSpec) -> None:
            if is_stan(spec.target):
                raise InputError("CmdStan made this transition, and only mcmc-tui's own samplers can replay theirs.")
            self._spec, self._last_replayed = spec, (chain, row)
            self.player.replay(self.scene, spec, chain, row)
            self.player.set_pace(min(self.player.pace, 1))
            self.player.play(not self.app.is_headless)
            self._repaint()

        running.with_spec(self.explorer, begin)

    def on_arrived(self) -> None:
        was_drawn = self._is_drawn
        self.player.poll()
        if not (was_drawn and self.player.is_playing and self.player.wait < 0.2):
            self._repaint()

    def on_tick(self) -> None:
        self._clock = None
        if self.player.is_playing and self.display and self.screen.is_current:
            self.player.tick()
            self._wind()  # first, so that the time to paint is part of the frame's own
            self._repaint()

    def action_play(self) -> None:
        self._do(lambda: self.player.play(not self.player.is_playing), soon=True)

    def action_step(self, whole: bool) -> None:
        if self._spec:
            self._do(partial(self.player.step, whole=whole))
        else:
            self._do(partial(running.with_spec, self.explorer, self._grant))

    def action_step_back(self) -> None:
        self._do(self.player.step_back)

    def action_pace(self, way: int) -> None:
        self._do(partial(self.player.set_pace, self.player.pace + way), soon=True)

    def action_turn(self, knob: int, way: int) -> None:
        if reel := cast(StepsPane, self.current_pane).reel:
            self._do(lambda: self.explorer.say(reel.turn(knob, way)))

    def action_zoom(self, way: int) -> None:
        if self.player.zoom + way in _ZOOMS:
            self.player.zoom += way
            self._repaint()

    def action_restart(self, from_seed: bool) -> None:
        self._do(partial(self._start, from_seed=from_seed))

    def action_pick_rival(self) -> None:
        def picked(name: str) -> None:
            self.rival = None if name == _ALONE else name
            self._start()

        if self._spec:
            choices = [Choice(name, name, SAMPLERS[name].about) for name in samplers_for(self._spec.target)]
            alone = Choice(_ALONE, _ALONE, "Show the run's own sampler alone.")
            self.explorer.ask(Picker("Which sampler beside it?", [alone, *choices], self.rival or _ALONE), picked)

    def action_divergence(self, way: int) -> None:
        flags = self.scene.trace.statistic("diverging", warmup=True) or []
        chains = [(index, self.scene.trace.chains[index].warmup) for index in self.scene.chains if flags]
        found = sorted(
            (first + row, index) for index, first in chains for row in np.flatnonzero(flags[index][first:] > 0).tolist()
        )[::way]
        if not found:
            self.explorer.say("The draws of this run have no divergence to replay.")
            return
        last = self._last_replayed and self._last_replayed[::-1]
        row, chain = next((each for each in found if last and (each > last if way > 0 else each < last)), found[0])
        self._do(partial(self.replay, chain, row))

    @property
    def _is_drawn(self) -> bool:
        return bool(self.player.backdrop) and all(reel.stepper.take for reel in self.player.reels)

    def _turn_to_run(self, scene: Scene) -> None:
        self._run, self._spec, self._last_replayed = scene.trace.columns, scene.spec, None
        self.player.new_run()
        if not self._spec:
            with suppress(InputError):  # a user's model waits for consent
                self._spec = spec_of(scene.trace)
        if self._spec and not is_stan(self._spec.target):
            absence = "Waiting for the run to start."
        elif scene.trace.info.software == "mcmc-tui" and not self._spec:
            absence = "Stepping through this run means running its model file. Press enter to be asked."
        else:
            self._spec, absence = None, _NOT_OURS
        self._sides[0].absence = absence

    def _grant(self, spec: RunSpec) -> None:
        if not is_stan(spec.target):
            self._spec = spec

    def _start(self, *, from_seed: bool = False) -> None:
        if not (self._spec and self.scene.trace.names):
            return
        specs = [self._spec]
        if self.rival in samplers_for(self._spec.target):
            own = {setting.name: setting.default for setting in SAMPLERS[self.rival].settings}
            specs.append(self._spec.changed({"sampler": self.rival, **own}))
        self.player.start(self.scene, specs, from_seed=from_seed)
        self._repaint()

    def _do(self, action: Callable[[], object], *, soon: bool = False) -> None:
        self.explorer.attempt(action)
        if soon and self._clock:
            self._clock.cancel()
            self._clock = None
        self._repaint()

    def _repaint(self) -> None:
        for pane in self._sides:
            pane.frame += 1
        super().show(self.scene)
        if self.display and self.screen.focused in self.panes and not self.screen.focused.display:
            self.current_pane.focus()
        self._wind()

    def _wind(self) -> None:
        """Set the clock for the next frame. It runs only while there is something to play, and yields to the link."""
        is_alive = any(not reel.stepper.error for reel in self.player.reels)
        if self.player.is_playing and self.display and self._is_drawn and is_alive and not self._clock:
            wait = max(self.player.wait, getattr(self.app._driver, "delay", 0.0))
            self._clock = asyncio.get_running_loop().call_later(wait, self.post_message, Tick())
