"""The story of a transition, read from its tape. Which story it is follows from the events, not from a name."""

from dataclasses import replace

import numpy as np

from mcmc_tui.plots.steps.beat import Beat
from mcmc_tui.plots.steps.stories import coordinates, replicas, trajectory, walk
from mcmc_tui.runs.recording import Transition
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers.tape import Event

_TELLERS = {
    Event.PROPOSAL: walk.beats,
    Event.ARCHIVE: walk.beats,
    Event.MOMENTUM: trajectory.beats,
    Event.CONDITIONAL: coordinates.beats,
    Event.SLICE: coordinates.beats,
    Event.REPLICA: replicas.beats,
}


def story(transition: Transition, spec: RunSpec) -> list[Beat]:
    """At least one beat. The last shows the whole transition."""
    with np.errstate(all="ignore"):
        *beats, last = _TELLERS[Event(int(transition.events[1, 0]))](transition, spec)
    if transition.is_cut:
        last = replace(last, title="Too long to show whole", words="The drawing skips to where the transition ended.")
    return [*beats, replace(last, spent=1.0)]
