"""The No-U-Turn Sampler (Hoffman and Gelman 2014), with multinomial sampling (Betancourt 2017)."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mcmc_tui.engine import inlined
from mcmc_tui.samplers.acceptance import ratio_from_log
from mcmc_tui.samplers.hamiltonian import (
    METRIC,
    STEP_SIZE,
    GradientSampler,
    draw_momentum,
    is_sound,
    leapfrog,
    report_failure,
    target_accept,
)
from mcmc_tui.samplers.spans import Spans, is_u_turn, join_spans, new_spans, reverse_trajectory, start_span
from mcmc_tui.samplers.tape import Event, note
from mcmc_tui.samplers.walker import Point, Walker, copy_point, new_point
from mcmc_tui.settings import Setting

MAX_DEPTH = Setting(
    "max_depth",
    int,
    10,
    "The most times a trajectory may double.",
    low=1,
    high=20,
    extremes="Too low cuts trajectories short and mixes slowly; too high lets one draw take very long.",
)

# (end of the trajectory, walker, its own workspace, signed step, initial energy)
# -> (acceptance statistic for adaptation, whether the step can be retraced)
Integrator = Callable[[Point, Walker, Any, float, float], tuple[float, bool]]


class Tree(NamedTuple):
    backward: Point
    forward: Point
    candidate: Point  # the point drawn from the newest subtree
    spans: Spans
    max_depth: int
    integrator: Any  # the integrator's own workspace


def new_tree(dimension: int, max_depth: int, integrator: Any = 0) -> Tree:
    backward, forward, candidate = (new_point(dimension) for _ in range(3))
    return Tree(backward, forward, candidate, new_spans(max_depth, dimension), max_depth, integrator)


def tree_transition(integrate: Integrator, name: str) -> Callable[[Walker, Tree, np.random.Generator, bool], None]:
    """NUTS around any reversible, volume-preserving step."""

    @inlined
    def extend_trajectory(
        end: Point, walker: Walker, tree: Tree, rng: np.random.Generator, step: float, size: int, initial_energy: float
    ) -> tuple[float, float, int]:
        """Add a subtree of `size` points. Returns its weight (-1 if it is void), acceptance total and steps taken."""
        weight, acceptance, top = 0.0, 0.0, 0
        for taken in range(1, size + 1):
            step_acceptance, is_reversible = integrate(end, walker, tree.integrator, step, initial_energy)
            energy_error = end.level.energy - initial_energy
            note(walker.tape, Event.LEAPFROG, end.position, energy_error, step, 0.0)
            if not is_sound(energy_error):
                report_failure(end, walker.density, walker.tape, energy_error)
                return -1.0, acceptance, taken
            acceptance += step_acceptance
            if not is_reversible:
                return -1.0, acceptance, taken

            point_weight = ratio_from_log(-energy_error)
            weight += point_weight
            if taken == 1 or rng.random() * weight < point_weight:
                copy_point(tree.candidate, end)

            # Each factor of two in `taken` completes one more level of the subtree.
            top += 1
            start_span(tree.spans, top, end.momentum)
            span = 2
            while taken & (span - 1) == 0:
                top -= 1
                if is_u_turn(tree.spans, top):
                    note(walker.tape, Event.U_TURN, end.position, float(span), 0.0, 0.0)
                    return -1.0, acceptance, taken
                join_spans(tree.spans, top)
                span *= 2
        return weight, acceptance, size

    def transition(walker: Walker, tree: Tree, rng: np.random.Generator, warmup: bool) -> None:
        initial_energy = draw_momentum(walker, rng, tree.candidate)
        copy_point(tree.backward, walker.point)
        copy_point(tree.forward, walker.point)
        start_span(tree.spans, 0, walker.point.momentum)
        weight, acceptance, steps, depth, heading = 1.0, 0.0, 0, 0, 1.0
        while depth < tree.max_depth:
            direction = 1.0 if rng.random() < 0.5 else -1.0
            end = tree.forward if direction > 0 else tree.backward
            if direction != heading:
                reverse_trajectory(tree.spans)
                heading = direction
            note(walker.tape, Event.DOUBLING, end.position, direction, float(depth), 0.0)
            new_weight, new_acceptance, new_steps = extend_trajectory(
                end, walker, tree, rng, direction * walker.step.length, 1 << depth, initial_energy
            )
            acceptance += new_acceptance
            steps += new_steps
            if new_weight < 0:
                break
            depth += 1
            # Favouring the newer half moves the draw away from the start, and leaves the target intact.
            if rng.random() * weight < new_weight:
                copy_point(walker.point, tree.candidate)
            weight += new_weight
            if is_u_turn(tree.spans, 0):
                note(walker.tape, Event.U_TURN, end.position, float(1 << depth), 1.0, 0.0)
                break
            join_spans(tree.spans, 0)
        walker.density.outcome.acceptance_rate = acceptance / steps
        walker.density.outcome.tree_depth = depth

    # Numba's cache knows a function by where it can be imported from.
    transition.__name__ = transition.__qualname__ = name
    transition.__module__ = integrate.__module__
    return inlined(transition)


@inlined
def _one_leapfrog(end: Point, walker: Walker, unused: int, step: float, initial_energy: float) -> tuple[float, bool]:
    leapfrog(end, walker.density, walker.metric, step)
    return min(1.0, ratio_from_log(-(end.level.energy - initial_energy))), True


nuts_transition = tree_transition(_one_leapfrog, "nuts_transition")


class Nuts(GradientSampler):
    name = "nuts"
    title = "NUTS"
    about = "HMC that doubles each trajectory until it turns back on itself. The default."
    settings: ClassVar[tuple[Setting, ...]] = (target_accept(0.8), STEP_SIZE, MAX_DEPTH, METRIC)
    statistics = (*GradientSampler.statistics, "tree_depth")
    transition = staticmethod(nuts_transition)

    def new_workspace(self) -> Tree:
        return new_tree(self.dimension, self.values["max_depth"])
