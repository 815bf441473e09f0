"""WALNUTS (arXiv 2506.18746): NUTS whose every step is halved until it conserves energy well enough."""

import math
from typing import NamedTuple

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.samplers.density import Density
from mcmc_tui.samplers.hamiltonian import METRIC, STEP_SIZE, is_sound, leapfrog, target_accept
from mcmc_tui.samplers.metric import Metric
from mcmc_tui.samplers.nuts import MAX_DEPTH, Nuts, Tree, new_tree, tree_transition
from mcmc_tui.samplers.tape import Event, Tape, note
from mcmc_tui.samplers.walker import Point, Walker, copy_point, new_point
from mcmc_tui.settings import Setting


class Refinement(NamedTuple):
    trial: Point
    max_error: float
    max_halvings: int


@jitable
def _attempt(
    trial: Point, start: Point, density: Density, metric: Metric, tape: Tape, step: float, pieces: int, is_noted: bool
) -> float:
    """Cover `step` from `start` in equal pieces, leaving the end in `trial`. Returns the size of the energy error."""
    copy_point(trial, start)
    for _ in range(pieces):
        leapfrog(trial, density, metric, step / pieces)
        if is_noted and pieces > 1:
            note(tape, Event.MICRO_STEP, trial.position, step / pieces, 0.0, 0.0)
        if not math.isfinite(trial.level.energy):
            return math.inf
    return float(abs(trial.level.energy - start.level.energy))


@inlined
def _refined_step(
    end: Point, walker: Walker, refinement: Refinement, step: float, initial_energy: float
) -> tuple[float, bool]:
    trial, density, metric, tape = refinement.trial, walker.density, walker.metric, walker.tape
    halvings, acceptance = 0, 0.0
    while True:
        error = _attempt(trial, end, density, metric, tape, step, 1 << halvings, True)
        if halvings == 0:
            acceptance = math.exp(-error)  # adapting on the refined step would let the step size grow for ever
        if error <= refinement.max_error or halvings == refinement.max_halvings:
            break
        note(tape, Event.HALVING, trial.position, error, step / (1 << halvings), 0.0)
        halvings += 1
    copy_point(end, trial)

    # Coming back, the search must settle on the same pieces, or the step has no reverse.
    for coarser in range(halvings if is_sound(end.level.energy - initial_energy) else 0):
        if _attempt(trial, end, density, metric, tape, -step, 1 << coarser, False) <= refinement.max_error:
            note(tape, Event.IRREVERSIBLE, end.position, 0.0, 0.0, 0.0)
            return acceptance, False
    return acceptance, True


walnuts_transition = tree_transition(_refined_step, "walnuts_transition")


class Walnuts(Nuts):
    name = "walnuts"
    title = "WALNUTS"
    about = "NUTS that shortens its steps where the target is tight, and so gets into funnels."
    settings = (
        target_accept(0.8),
        STEP_SIZE,
        MAX_DEPTH,
        Setting(
            "max_error",
            float,
            0.5,
            "The energy error above which a step is halved.",
            low=0,
            exclusive=True,
            extremes="Too small halves nearly every step; too large leaves NUTS's divergences in place.",
        ),
        Setting(
            "max_halvings",
            int,
            10,
            "The most times a step may be halved.",
            low=0,
            high=20,
            extremes="Too few cannot reach the neck of a funnel; too many let one step take very long.",
        ),
        METRIC,
    )
    transition = staticmethod(walnuts_transition)

    def new_workspace(self) -> Tree:
        refinement = Refinement(new_point(self.dimension), self.values["max_error"], self.values["max_halvings"])
        return new_tree(self.dimension, self.values["max_depth"], refinement)
