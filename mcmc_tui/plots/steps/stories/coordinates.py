"""Gibbs: for each coordinate that moves the pair, its conditional and then the draw from it."""

from collections.abc import Iterator

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.steps.beat import MOVE, PROPOSAL, WALKER, Beat, Conditional, Figure, Mark, Stroke
from mcmc_tui.runs.recording import Transition
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers.tape import Event
from mcmc_tui.text import counted


def beats(transition: Transition, spec: RunSpec) -> Iterator[Beat]:
    points, updates = transition.points, len(transition.events) - 2
    start = Mark(points[0], PROPOSAL, Ink.LABEL)
    for row, (name, section) in transition.conditionals.items():
        path, hill = Stroke(_corners(points[:row]), MOVE), Conditional(section, Ink.EXACT)
        words = f"With all else held still, {name} has this distribution."
        figures: list[Figure] = [hill, path, start, Mark(points[row - 1], WALKER, Ink.STRONG)]
        yield Beat(f"Conditional of {name}", words, figures, spent=(row - 1) / updates)
        way = "An exact draw from it" if transition.events[row, 0] == Event.CONDITIONAL else "A slice update along it"
        words = f"{way}. Gibbs never rejects."
        if row == max(transition.conditionals) and (unseen := updates - len(transition.conditionals)):
            words += f" Out of sight: {counted(unseen, 'more update')}."
        figures = [hill, path, Stroke(points[row - 1 : row + 1], MOVE), start, Mark(points[row], WALKER, Ink.GOOD)]
        yield Beat(f"New {name}", words, figures, Ink.GOOD, spent=row / updates)
    if not transition.conditionals or (points[max(transition.conditionals)] != points[-1]).any():
        figures = [Stroke(_corners(points), MOVE), start, Mark(points[-1], WALKER, Ink.GOOD)]
        yield Beat("New draw", f"After {counted(updates, 'update')}, one for each coordinate.", figures, Ink.GOOD)


def _corners(points: Floats) -> Floats:
    return points[np.append(True, (points[1:] != points[:-1]).any(axis=1))]
