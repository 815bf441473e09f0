"""What a worker does: take a chain's state, advance it for a slice of time, and give back rows and state.

A worker keeps nothing that it cannot rebuild, so any of them can take any chain.
"""

import pickle
import threading
import time
from typing import Any, NamedTuple

from mcmc_tui.errors import InputError, ModelError
from mcmc_tui.runs.spec import RunSpec, built_in_model
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.samplers.chain import Block, Chain
from mcmc_tui.samplers.program import Program
from mcmc_tui.samplers.state import State
from mcmc_tui.targets.model import Model

_BLOCK_NUMBERS = 32_000  # small enough to stay in the processor's cache on its way to the Trace
_SLICE_NUMBERS = 4_000_000
_KEPT = 3

_building = threading.Lock()
_models: dict[str, Model] = {}
_programs: dict[str, tuple[RunSpec, Program]] = {}


class Recipe(NamedTuple):
    """A worker builds a user's model once for each `build`, and a Program once for each `run`."""

    spec: bytes  # pickled once, since a user's function may carry much data
    run: str
    build: str


class Order(NamedTuple):
    recipe: Recipe
    chain: int
    state: State | None  # None starts the chain
    until: int  # the row to stop at
    seconds: float
    rate: float  # rows a second when it last ran, or 0 if it has not yet run here


class Outline(NamedTuple):
    names: list[str]
    statistics: list[str]
    notes: tuple[str, ...]


class Delivery(NamedTuple):
    blocks: list[Block]
    state: State | None  # None after a fault
    tuning: dict[str, Any]
    seconds: float
    rate: float
    fault: ModelError | None
    outline: Outline | None  # for an order of no rows


def fulfil(order: Order) -> Delivery:
    spec, program = _prepared(order.recipe)
    started = time.perf_counter()
    chain = open_chain(program, spec, order.chain, order.state)
    outline = None
    if chain.row >= order.until:
        outline = Outline(program.model.names, program.statistics, program.model.notes)
        if order.state is not None and not spec.is_built_in:
            chain.confirm_density()
    blocks, rate = _advance(chain, order, started + order.seconds)
    state = None if chain.fault else chain.snapshot()
    tuning = chain.sampler.tuning(chain.walker)
    return Delivery(blocks, state, tuning, time.perf_counter() - started, rate, chain.fault, outline)


def program_for(spec: RunSpec, build: str) -> Program:
    """This is what compiles. A user's model is built once for each `build`."""
    if spec.is_built_in:
        model = built_in_model(spec.target, spec.settings)
    else:
        model = _models.get(build) or _keep(_models, build, spec.target.build(spec.settings, spec.engine))
    return Program(model, SAMPLERS[spec.sampler], spec.settings, spec.engine, spec.target.discrete)


def open_chain(program: Program, spec: RunSpec, index: int, state: State | None) -> Chain:
    chain = Chain(program, spec.seed, index, spec.warmup, spec.thin)
    if state is None:
        chain.start()
        return chain
    try:
        chain.restore(state)
    except (KeyError, ValueError, IndexError) as error:
        raise InputError(f"The saved state of chain {index + 1} does not fit this model and sampler.") from error
    return chain


def _prepared(recipe: Recipe) -> tuple[RunSpec, Program]:
    if prepared := _programs.get(recipe.run):
        return prepared
    with _building:
        if recipe.run not in _programs:
            spec = pickle.loads(recipe.spec)
            _keep(_programs, recipe.run, (spec, program_for(spec, recipe.build)))
        return _programs[recipe.run]


def _keep(store: dict[str, Any], key: str, value: Any) -> Any:
    store[key] = value
    if len(store) > _KEPT:
        del store[next(iter(store))]
    return value


def _advance(chain: Chain, order: Order, deadline: float) -> tuple[list[Block], float]:
    """In blocks sized by the rate so far, since a kernel does not look at the clock."""
    model = chain.program.model
    width = max(model.dimension, len(model.names))
    last = min(order.until, chain.row + 1 + _SLICE_NUMBERS // width)
    blocks: list[Block] = []
    rate, now = order.rate, time.perf_counter()
    while chain.row < last and not chain.fault and (not blocks or now < deadline):
        if chain.row == chain.warmup:
            rate /= chain.thin
        count = min(last - chain.row, 1 + _BLOCK_NUMBERS // width, 1 + int(rate * order.seconds / 4))
        blocks.append(chain.advance(count))
        began, now = now, time.perf_counter()
        rate = len(blocks[-1].values) / (now - began)
    return blocks, rate
