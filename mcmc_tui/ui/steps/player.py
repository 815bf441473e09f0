"""Player: one or two reels over one backdrop, kept level in the evaluations that they have spent."""

import uuid
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mcmc_tui.errors import InputError
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.steps.grounds import fitting_zoom
from mcmc_tui.runs import replay
from mcmc_tui.runs.executors import Workers
from mcmc_tui.runs.probe import Pair
from mcmc_tui.runs.recording import Cue
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.runs.stepper import Errands, Stepper
from mcmc_tui.runs.survey import Backdrop, survey
from mcmc_tui.trace import Trace
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.steps.reel import Reel

_FRAME = 0.05
_SURVEYED_DRAWS = 20_000


class Pace(NamedTuple):
    label: str
    stretch: float = 0.0  # of each beat's own time; 0 shows whole transitions
    seconds: float = _FRAME  # between whole transitions
    stride: int = 1  # iterations for each that is shown


PACES = (
    Pace("half speed", stretch=2.0),
    Pace("beat by beat", stretch=1.0),
    Pace("triple speed", stretch=1 / 3),
    Pace("3 a second", seconds=1 / 3),
    Pace("20 a second"),
    Pace("200 a second", stride=10),
    Pace("2,000 a second", stride=100),
)


class Player:
    """It is driven from one thread, which calls `poll` after each `on_change`."""

    def __init__(self, workers: Workers, on_change: Callable[[], object]) -> None:
        self.reels: list[Reel] = []
        self.backdrop: Backdrop | None = None
        self.error: InputError | None = None  # in making the backdrop
        self.pace = 1
        self.zoom = 0  # doublings
        self.is_playing = False
        self._is_framed, self._is_levelling = True, False
        self.replayed: tuple[int, int] | None = None  # the chain and row, for as long as that transition is shown
        self._workers, self._on_change = workers, on_change
        self._errands = Errands(workers, on_change)
        self._scene, self._build, self._surveyed = Scene(), "", object()
        self._owed: list[bool] = []  # steps that wait for their takes, each whole or not

    @property
    def pair(self) -> Pair:
        return self._scene.partner or self._scene.parameter, self._scene.parameter

    @property
    def is_busy(self) -> bool:
        return bool(self._errands) or any(reel.stepper.is_busy for reel in self.reels)

    @property
    def wait(self) -> float:
        """Seconds for which what is on the screen should stay."""
        pace = PACES[self.pace]
        if not pace.stretch:
            return pace.seconds
        return max(_FRAME, pace.stretch * min((reel.beats[-1].seconds for reel in self.reels if reel.beats), default=0))

    def start(self, scene: Scene, specs: list[RunSpec], *, from_seed: bool = False) -> None:
        """At the end of warmup of the first chain in sight, unless `from_seed`."""
        chain, self.zoom = (scene.chains or [0])[0], 0
        self._load(scene, [Cue(spec, self._build, chain, row=0 if from_seed else spec.warmup) for spec in specs])

    def replay(self, scene: Scene, spec: RunSpec, chain: int, row: int) -> None:
        self._load(scene, [replay.cue_for(spec, self._build, scene.trace, chain, row)], (chain, row))

    def new_run(self) -> None:
        """The model may have changed, or its data."""
        self.close()
        self.backdrop, self.error, self._build, self._surveyed, self.zoom = None, None, uuid.uuid4().hex, object(), 0

    def follow(self, scene: Scene) -> None:
        self._scene = scene
        for reel in self.reels:
            reel.stepper.set_pair(self.pair)
        if self.reels:
            self._survey(self.reels[0].stepper.spec)

    def poll(self) -> None:
        try:
            self._errands.collect()
        except InputError as error:
            self.error = error
        for reel in self.reels:
            reel.stepper.poll()
            if not reel.stepper.take and reel.step(whole=True) and self.replayed:
                self._confirm(reel, *self.replayed)
        if not self._is_framed and self.backdrop and self.reels and (take := self.reels[0].stepper.take):
            self.zoom, self._is_framed = fitting_zoom(self.backdrop, take.transition.points), True
        while self._owed and self._level() and self._move(whole=self._owed[0]):
            self._is_levelling = self._owed.pop(0)
        self._level()

    def tick(self) -> None:
        """Play on. A replay stops at its end."""
        if self.backdrop and self._move(whole=not PACES[self.pace].stretch and not self.replayed):
            self.is_playing = not (self.replayed and self.reels[0].is_whole)

    def play(self, is_playing: bool) -> None:
        self.is_playing, self._owed = is_playing, []
        self._is_levelling &= not is_playing
        self._set_strides()

    def step(self, *, whole: bool) -> None:
        owed = self._owed
        self.play(False)
        self._owed = [*owed[:20], whole]
        self.poll()

    def step_back(self) -> None:
        self.play(False)
        self._is_levelling = False
        for reel in self.reels:
            reel.step_back()

    def set_pace(self, pace: int) -> None:
        self.pace = min(max(pace, 0), len(PACES) - 1)
        self._set_strides()

    def close(self) -> None:
        self._errands.drop_all()
        self._drop_reels()

    def _drop_reels(self) -> None:
        for reel in self.reels:
            reel.stepper.close()
        self.reels, self.replayed, self._owed = [], None, []

    def _load(self, scene: Scene, cues: list[Cue], replayed: tuple[int, int] | None = None) -> None:
        self._drop_reels()
        self._scene, self.replayed = scene, replayed
        self._is_framed, self._is_levelling = not replayed, True
        self.reels = [Reel(Stepper(cue, self.pair, self._workers, self._on_change)) for cue in cues]
        self.follow(scene)

    def _confirm(self, reel: Reel, chain: int, row: int) -> None:
        assert reel.stepper.take
        try:
            replay.confirm(reel.stepper.take, self._scene.trace, chain, row)
        except InputError as error:
            reel.stepper.fail(error)
        if self.is_playing:
            reel.rewind()

    def _move(self, *, whole: bool) -> bool:
        """Each reel goes on unless another has spent less."""
        reels, has_moved = [reel for reel in self.reels if not reel.stepper.error], False
        if not all(reel.stepper.take for reel in reels):
            return False
        for reel in sorted(reels, key=lambda reel: reel.spent):
            if reel.spent <= min(other.spent for other in reels) and reel.step(whole=whole):
                has_moved = True
                self.replayed = self.replayed if reel.stepper.iterations == 1 else None
        self._set_strides()
        return has_moved

    def _level(self) -> bool:
        """After a whole transition of one sampler, let the other catch up. False while it waits for takes."""
        reels = [reel for reel in self.reels if not reel.stepper.error]
        while self._is_levelling and not self.is_playing and reels:
            behind = min(reels, key=lambda reel: reel.spent)
            if behind.stepper.take and behind.spent + behind.cost > max(reel.spent for reel in reels):
                self._is_levelling = False
            elif not behind.step(whole=True):
                return False
        return True

    def _set_strides(self) -> None:
        """A cheaper sampler makes more iterations in a frame, so that it does not hold the other back."""
        pace, dearest = PACES[self.pace], max((reel.cost for reel in self.reels), default=1)
        for reel in self.reels:
            is_hurried = self.is_playing and not pace.stretch and not self.replayed
            wanted, stride = pace.stride * dearest / reel.cost if is_hurried else 1, reel.stepper.stride
            if wanted == 1 or not 0.7 < wanted / stride < 1.5:  # a change throws away what was recorded ahead
                reel.stepper.set_stride(round(wanted))

    def _survey(self, spec: RunSpec) -> None:
        """A user's model is known only by its draws, so it is surveyed again as they multiply."""
        scene = self._scene
        draws = None if spec.is_built_in else _draws_of(scene.trace, self.pair)
        if draws is not None and not len(draws):
            return
        size = None if draws is None else (scene.trace.info.complete, min(len(draws), 4096).bit_length() // 2)
        if (asked := (self.pair, scene.log_scale, size)) != self._surveyed:
            self._surveyed, self.error = asked, None
            self._errands.send("survey", self._hang, survey, spec, self._build, self.pair, scene.log_scale, draws)

    def _hang(self, backdrop: Backdrop) -> None:
        self.backdrop = backdrop


def _draws_of(trace: Trace, pair: Pair) -> Floats:
    """Kept draws or, while there are few, the later half of warmup too."""
    columns, stride = [trace.columns[name] for name in pair], 1 + trace.rows // _SURVEYED_DRAWS
    parts = [chain.values[min(chain.warmup, chain.rows // 2) :: stride, columns] for chain in trace.chains]
    draws = np.vstack([np.empty((0, 2)), *parts])
    return draws[np.isfinite(draws).all(axis=1)]
