"""What a worker does for the Steps view: run the real kernel with its tape on, and project what it wrote."""

import math
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.runs.probe import Pair, Probe
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.runs.task import open_chain, program_for
from mcmc_tui.samplers import step_size
from mcmc_tui.samplers.chain import Block, Chain
from mcmc_tui.samplers.metric import Metric
from mcmc_tui.samplers.state import State
from mcmc_tui.samplers.tape import Event, new_tape

MOST_EVENTS = 20_000
_FEW_EVENTS = 256
_TAPE_NUMBERS = 8_000_000
_BATCH_NUMBERS = 200_000
_BATCH_SECONDS = 0.02
_TRAVEL_SECONDS = 0.2
_MOST_CONDITIONALS = 6


class Cue(NamedTuple):
    """Where a recording begins."""

    spec: RunSpec
    build: str  # as for `program_for`
    chain: int
    state: State | None = None  # None starts the chain from its seed
    row: int = 0  # to be reached first
    skip: int = 0  # iterations to pass after that, within a thinned row
    length: float | None = None  # a step length that replaces the chain's own


@dataclass(frozen=True, eq=False)
class Transition:
    """One iteration as the tape saw it. Points are values of the two parameters of `pair`."""

    pair: Pair
    before: State
    events: Floats  # row x (kind, three numbers), from START to END
    points: Floats  # one for each event
    is_cut: bool  # it had more events than a tape may hold
    is_warmup: bool
    evaluations: int
    spread: Floats  # a ring one standard deviation from the middle of the proposals, or DE-MCz's archive
    conditionals: dict[int, tuple[str, Floats]]  # by a Gibbs event's row: what it updated, and a `Probe.section`
    tuning: dict[str, Any]

    def rows(self, *kinds: Event) -> list[int]:
        return np.flatnonzero(np.isin(self.events[:, 0], kinds)).tolist()


@dataclass(frozen=True, eq=False)
class Take:
    """Some iterations, of which the last was recorded."""

    transition: Transition
    after: State
    names: list[str]
    draws: Floats  # iteration x parameter
    evaluations: int
    acceptance: float  # summed over the iterations
    divergences: int


class Batch(NamedTuple):
    takes: list[Take]  # none while the cue's row is still some way off
    state: State


def record(cue: Cue, pair: Pair, count: int = 1, stride: int = 1) -> Batch:
    """Up to `count` takes of `stride` iterations each."""
    chain = open_chain(program_for(cue.spec, cue.build), cue.spec, cue.chain, cue.state)
    advance_for(chain, cue.row - chain.row, _TRAVEL_SECONDS)
    if chain.row < cue.row:
        return Batch([], chain.snapshot())
    chain.thin = 1  # the same iterations, each now a row
    advance_for(chain, cue.skip, math.inf)
    if cue.length is not None:
        step_size.begin(chain.walker.step, cue.length, guess=0, target=0, damping=0)
    probe, deadline = Probe(chain.program, pair), time.thread_time() + _BATCH_SECONDS
    most_rows = 1 + _BATCH_NUMBERS // len(chain.program.model.names)
    takes = [_take(chain, probe, min(stride, most_rows))]
    while len(takes) < min(count, most_rows // stride) and time.thread_time() < deadline:
        takes.append(_take(chain, probe, stride))
    return Batch(takes, takes[-1].after)


def advance_for(chain: Chain, rows: int, seconds: float) -> list[Block]:
    """Make `rows` more rows, or as many as `seconds` of work allow."""
    goal, deadline, blocks = chain.row + rows, time.thread_time() + seconds, list[Block]()
    largest = 1 + _BATCH_NUMBERS // chain.program.model.dimension
    while chain.row < goal and (not blocks or time.thread_time() < deadline):
        size = math.ceil(1.3 ** min(len(blocks), 40))  # a kernel does not look at the clock
        blocks.append(chain.advance(min(goal - chain.row, size, largest)))
        if chain.fault:
            raise chain.fault
    return blocks


def _take(chain: Chain, probe: Probe, stride: int) -> Take:
    passed = advance_for(chain, stride - 1, _TRAVEL_SECONDS)
    before, metric = chain.snapshot(), chain.walker.metric
    block, events, positions, is_cut = _taped(chain, before)
    blocks = [*passed, block]
    statistics = dict(zip(chain.program.statistics, np.vstack([each.statistics for each in blocks]).T, strict=True))
    evaluations = statistics["n_steps" if "n_steps" in statistics else "n_evaluations"]
    points = probe.project(positions)
    transition = Transition(
        probe.pair,
        before,
        events,
        points,
        is_cut,
        block.is_warmup,
        int(evaluations[-1]),
        _spread(chain, probe, metric, events, positions),
        _conditionals(probe, metric, events, positions, points),
        chain.sampler.tuning(chain.walker),
    )
    return Take(
        transition,
        chain.snapshot(),
        chain.program.model.names,
        np.vstack([each.values for each in blocks]),
        int(evaluations.sum()),
        float(statistics["acceptance_rate"].sum()),
        int(np.sum(statistics.get("diverging", 0))),
    )


def _taped(chain: Chain, before: State) -> tuple[Block, Floats, Floats, bool]:
    """One iteration with its events and their positions. If the tape runs out, it is made again with a longer one."""
    dimension = chain.program.model.dimension
    most = max(8, min(MOST_EVENTS, _TAPE_NUMBERS // dimension))
    capacity = min(_FEW_EVENTS, most)
    while True:
        tape = new_tape(capacity, dimension)
        chain.walker = chain.walker._replace(tape=tape)
        (block,) = advance_for(chain, 1, math.inf)
        length = int(tape.length[0])
        if length <= capacity or capacity == most:
            break
        chain.restore(before)
        capacity = min(length, most)
    chain.walker = chain.walker._replace(tape=new_tape(0, dimension))
    if length > capacity:
        tape.events[-1] = Event.END, chain.walker.point.level.log_density, 0, 0
        tape.positions[-1] = chain.walker.point.position
    return block, tape.events[:length], tape.positions[:length], length > capacity


def _spread(chain: Chain, probe: Probe, metric: Metric, events: Floats, positions: Floats) -> Floats:
    kinds, length = events[1:3, 0].tolist(), events[0, 2]
    if kinds == [Event.ARCHIVE, Event.ARCHIVE]:
        return probe.project(chain.sampler.memory()["archive"][:100])
    if kinds == [Event.PROPOSAL, Event.DECISION] and not chain.program.discrete:
        return probe.ring(positions[0], metric, length)
    if chain.sampler.name == "mala":
        # What the step added to the momentum's own move is the pull of the gradient.
        return probe.ring(positions[0] + positions[2] - positions[1], metric, length)
    return np.empty((0, 2))


def _conditionals(
    probe: Probe, metric: Metric, events: Floats, positions: Floats, points: Floats
) -> dict[int, tuple[str, Floats]]:
    is_update = np.isin(events[1:, 0], (Event.CONDITIONAL, Event.SLICE))
    in_sight = 1 + np.flatnonzero(is_update & (points[1:] != points[:-1]).any(axis=1))
    moves = np.count_nonzero(np.diff(points, axis=0), axis=0)
    conditionals = {}
    for row in in_sight[:_MOST_CONDITIONALS].tolist():
        # One of the pair that several updates move, like a non-centered effect, names none of them.
        own = np.flatnonzero((points[row] != points[row - 1]) & (moves == 1))
        name = probe.pair[own[-1]] if len(own) else probe.first_to_differ(positions[row - 1 : row + 1])
        coordinate = int(events[row, 1])
        conditionals[row] = name, probe.section(positions[row], coordinate, metric.scale[coordinate])
    return conditionals
