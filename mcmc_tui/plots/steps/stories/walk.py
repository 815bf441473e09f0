"""Metropolis, adaptive Metropolis and DE-MCz: a proposal, and the decision on it."""

from collections.abc import Iterator

from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.steps.beat import MOVE, PROPOSAL, VOID, WALKER, Beat, Figure, Mark, Spread, Stroke
from mcmc_tui.plots.steps.instruments import gauge
from mcmc_tui.plots.steps.stories.verdict import ratio_text, verdict
from mcmc_tui.plots.ticks import brief
from mcmc_tui.runs.recording import Transition
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers.tape import Event


def beats(transition: Transition, spec: RunSpec) -> Iterator[Beat]:
    events, points, archived = transition.events, transition.points, transition.rows(Event.ARCHIVE)
    (row,) = transition.rows(Event.PROPOSAL)
    walker, jump = Mark(points[0], WALKER, Ink.STRONG), points[[0, row]]
    ratio, is_accepted = events[row + 1, 1], events[row + 1, 3]
    figures: list[Figure] = [Spread(transition.spread, is_ring=not archived)]
    if archived:
        figures += [Stroke(points[archived], Ink.EXACT, arrow=True), Mark(points[archived[0]], "•", Ink.EXACT)]
        words = "Their difference has the size and slant of the target."
        yield Beat("Two past draws", words, [*figures, walker], Ink.EXACT, spent=0)
    words = (
        _on_islands(jump[0, 1], jump[1, 1], ratio) if spec.target.discrete else _proposed(spec, events[row, 2], ratio)
    )
    offer: list[Figure] = [Stroke(jump, MOVE), Mark(jump[1], PROPOSAL, MOVE), walker]
    yield Beat("Proposal", words, [*figures, *offer], instrument=gauge(ratio))
    move = Stroke(jump, Ink.GOOD if is_accepted else VOID, dashed=not is_accepted)
    yield verdict(events[row + 1], jump[0], jump[1], [*figures, move])


def _proposed(spec: RunSpec, scale: float, ratio: float) -> str:
    how = {
        "adaptive-metropolis": "A step shaped like the warmup draws.",
        "de-mcz": f"A jump of {brief(scale, 2)} times that difference.",
    }.get(spec.sampler, f"A random step, of sd {brief(scale, 2)}.")
    slope = "Uphill" if ratio >= 1 else "Downhill"
    return f"{how} {slope}: the density there is {ratio_text(ratio)} times that here."


def _on_islands(here: float, there: float, ratio: float) -> str:
    if not ratio:
        return f"From island {here:.0f} the coin points out to sea, where nobody lives: the ratio is 0."
    return f"From island {here:.0f} to {there:.0f}. The ratio of their people is {ratio_text(ratio)}."
