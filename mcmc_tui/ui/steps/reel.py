"""Reel: a Stepper, and the beat of its latest transition that is on the screen."""

from mcmc_tui.errors import InputError
from mcmc_tui.plots.steps.beat import Beat
from mcmc_tui.plots.steps.stories import story
from mcmc_tui.runs.recording import Transition
from mcmc_tui.runs.stepper import LENGTHS, Stepper
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.samplers.tape import Event
from mcmc_tui.settings import shown

# Beside the length of its step, the setting of a sampler that is most worth changing while it plays.
_SECOND_KNOBS = ("steps", "max_error", "max_depth", "sweeps")
_ROUND_NUMBERS = [float(f"{digits}e{power}") for power in range(-9, 6) for digits in (1, 1.5, 2, 3, 5, 7)]


class Reel:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper = stepper
        self._place: int | None = None  # None is the last beat
        self._told: tuple[Transition, list[Beat]] | None = None

    @property
    def story(self) -> list[Beat]:
        take = self.stepper.take
        if not take:
            return []
        if not self._told or self._told[0] is not take.transition:
            self._told = take.transition, story(take.transition, self.stepper.taken_with)
        return self._told[1]

    @property
    def beats(self) -> list[Beat]:
        """Up to the one on the screen."""
        return self.story if self._place is None else self.story[: self._place + 1]

    @property
    def is_whole(self) -> bool:
        return self._place is None or self._place >= len(self.story) - 1

    @property
    def spent(self) -> int:
        """Evaluations, up to the beat on the screen."""
        take = self.stepper.take
        unspent = 0 if self.is_whole or not take else take.transition.evaluations * (1 - self.beats[-1].spent)
        return self.stepper.evaluations - round(unspent)

    @property
    def cost(self) -> float:
        """Evaluations for each iteration."""
        return max(self.stepper.evaluations / max(self.stepper.iterations, 1), 1)

    def step(self, *, whole: bool) -> bool:
        """Go on by a beat, or to the end of a transition. False if the next has not arrived."""
        if self.is_whole:
            if not self.stepper.advance():
                return False
            self._place = -1
        self._place = None if whole else (self._place or 0) + 1
        return True

    def step_back(self) -> None:
        self._place = max(len(self.beats) - 2, 0)

    def rewind(self) -> None:
        self._place = 0

    def knobs(self) -> list[tuple[str, float]]:
        """The settings that can be turned as it plays, with their values: the step's length, and perhaps another."""
        spec, take = self.stepper.spec, self.stepper.take
        if take and take.transition.rows(Event.CONDITIONAL) and not take.transition.rows(Event.SLICE):
            return []
        own = [setting.name for setting in SAMPLERS[spec.sampler].settings]
        seconds = [(name, float(spec.settings[name] or 0)) for name in _SECOND_KNOBS if name in own]
        return [*((name, self.stepper.length) for name in LENGTHS if name in own), *seconds[:1]]

    def turn(self, knob: int, way: int) -> str:
        """Move a knob to the next round value, and say so."""
        spec = self.stepper.spec
        if not self.stepper.take:
            raise InputError("There is nothing to tune until the first transition is here.")
        if not self.knobs():
            raise InputError("Every update here is an exact draw from a conditional, so there is nothing to tune.")
        if knob >= len(self.knobs()):
            raise InputError(f"{SAMPLERS[spec.sampler].title} has only the length of its step to tune: < and >.")
        name, value = self.knobs()[knob]
        if name == "max_depth" or spec.target.discrete:
            turned = max(value + way, 1)
        else:
            allowed = [n for n in _ROUND_NUMBERS if n.is_integer() or not isinstance(spec.settings[name], int)]
            turned = next((n for n in allowed[::way] if way * (n - value) > 0.05 * value), value)
        self.stepper.tune(name, turned)
        extremes = next(setting.extremes for setting in spec.declared if setting.name == name)
        return f"{name} is {shown(turned)} from the next transition on. {extremes}"
