"""The one hook that sees every step of a transition. It draws no random numbers and changes no state."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.marginal import Floats


class Event(IntEnum):
    """What happened. Beside each: the position that goes with it, and its three numbers."""

    START = 0  # the current draw; log density, step size
    END = 1  # the new draw; log density
    PROPOSAL = 2  # the proposed point; its log density, the proposal's scale
    DECISION = 3  # the proposed point; ratio, random number, 1 if accepted
    MOMENTUM = 4  # where one step at this momentum would lead with no force; energy
    LEAPFROG = 5  # the point reached; energy error, signed step size
    DOUBLING = 6  # the end that grows; direction, depth so far
    U_TURN = 7  # the end that grew; steps in the span that turned, 1 if that is the whole trajectory
    DIVERGENCE = 8  # where the integrator failed; energy error
    LEFT_SUPPORT = 9  # where the log density was not finite
    MICRO_STEP = 10  # a point inside a WALNUTS step; signed step size
    HALVING = 11  # the end of an attempt that was too coarse; its energy error, signed step size
    IRREVERSIBLE = 12  # the end of a WALNUTS step that could not be retraced
    CONDITIONAL = 13  # the point after an exact Gibbs update; coordinate
    SLICE = 14  # the point after a slice update; coordinate, lower and upper end of the bracket
    ARCHIVE = 15  # one of the two past draws whose difference is the jump; 0 for its tail, 1 for its head
    REPLICA = 16  # a replica before its moves; level, temperature
    SWAP = 17  # the colder replica after a swap attempt; its level, ratio, random number


class Tape(NamedTuple):
    """Events past its capacity are counted but not kept. With no capacity, it is off."""

    events: Floats  # row x (kind, three numbers)
    positions: Floats
    length: Floats


def new_tape(capacity: int, dimension: int) -> Tape:
    return Tape(np.empty((capacity, 4)), np.empty((capacity, dimension)), np.zeros(1))


@inlined
def is_recording(tape: Tape) -> bool:
    return len(tape.events) > 0


@inlined
def note(tape: Tape, event: Event, position: Floats, first: float, second: float, third: float) -> None:
    if is_recording(tape):
        _write(tape, event, position, first, second, third)


@jitable
def _write(tape: Tape, event: Event, position: Floats, first: float, second: float, third: float) -> None:
    row = int(tape.length[0])
    tape.length[0] += 1
    if row < len(tape.events):
        tape.events[row, 0] = event.value
        tape.events[row, 1] = first
        tape.events[row, 2] = second
        tape.events[row, 3] = third
        for i in range(len(position)):
            tape.positions[row, i] = position[i]
