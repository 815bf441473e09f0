"""What panes read from a Scene, and what they remember from one frame to the next."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mcmc_tui.diagnostics.convergence import FEWEST_DRAWS
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.plots.canvas import Ints, Phrase
from mcmc_tui.plots.digests import Flagged, Tally
from mcmc_tui.plots.histograms import Bins
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scale import Scale, is_positive, plotted, robust, sample_of
from mcmc_tui.trace import Trace
from mcmc_tui.ui.scene import Scene


class NothingToDraw(Exception):
    """Raised while painting, with the reason in words for the user."""


class Memo:
    """Work kept between frames, for one run at a time."""

    def __init__(self) -> None:
        self._run: object = None
        self._slots: dict[Hashable, tuple[Hashable, Any]] = {}

    def turn_to(self, trace: Trace) -> None:
        if trace.columns is not self._run:
            self._run, self._slots = trace.columns, {}

    def keep[Kept](self, slot: Hashable, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """What `slot` holds, made afresh if it was made for another `key`."""
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots[slot] = key, make()
        return self._slots[slot][1]

    def by_chain[Kept](self, slot: Hashable, key: Hashable, make: Callable[[], Kept]) -> dict[int, Kept]:
        return self.keep(slot, key, lambda: defaultdict(make))

    def steady(self, slot: Hashable, key: Hashable, choose: Callable[[Scale | None], Scale]) -> Scale:
        """Limits chosen with those of the last frame in mind."""
        last: list[Scale | None] = self.keep(slot, key, lambda: [None])
        last[0] = scale = choose(last[0])
        return scale

    def divergent(self, scene: Scene) -> dict[int, Ints]:
        """The divergent rows after warmup of each chain that is shown."""
        flags = scene.trace.statistic("diverging", warmup=True)
        digests, found = self.by_chain("divergent", None, Flagged), {}
        for index in scene.chains:
            if flags:
                digests[index].follow(flags[index])
            chain = scene.trace.chains[index]
            found[index] = digests[index].within(chain.warmup, chain.rows)
        return found


@dataclass(frozen=True, eq=False)
class Quantity:
    """A parameter or a statistic. Until a chain that is shown has a draw, the warmup stands in for the draws."""

    name: str
    chains: Sequence[Floats]  # all of them, warmup included
    rows: dict[int, range]  # the draws of each chain that is shown
    in_warmup: bool
    wants_log: bool = False
    exact: Marginal | None = None

    @cached_property
    def draws(self) -> list[Floats]:
        return [self.chains[index][rows.start : rows.stop] for index, rows in self.rows.items()]

    @property
    def size(self) -> int:
        return sum(map(len, self.rows.values()))

    @cached_property
    def sample(self) -> Floats:
        return sample_of(self.draws)

    @cached_property
    def log(self) -> bool:
        return self.wants_log and is_positive(self.sample)

    @property
    def plotted_draws(self) -> list[Floats]:
        """Their logarithms, on a log scale."""
        return [plotted(chain, self.log) for chain in self.draws]

    def at(self, rows: dict[int, Ints]) -> Floats:
        return np.concatenate([np.zeros(0), *(self.chains[index][picked] for index, picked in rows.items())])

    def limits(self, earlier: Scale | None = None, wanted: Floats | Sequence[float] = ()) -> Scale:
        return robust(self.sample, log=self.log, wanted=wanted, earlier=earlier)

    def limits_with_exact(self, earlier: Scale | None = None) -> Scale:
        """Around the exact distribution too, so that a part which the draws miss shows as a gap."""
        tails = self.exact.quantile([0.001, 0.999, 0.01, 0.99]) if self.exact else np.zeros(0)
        return robust(self.sample, log=self.log, wanted=tails, needed=tails[2:], earlier=earlier, fence=0.3)

    def counts(self, bins: Bins, tally: Tally) -> list[Ints]:
        """Of each chain that is shown, as `Bins.counts` gives them."""
        return tally.over((self.name, bins), self.rows, lambda index, rows: bins.counts(self.chains[index][rows]))

    def remarks(self, *, scale: bool = True) -> list[Phrase]:
        remarks = ["warmup so far"] * self.in_warmup
        if scale and self.wants_log:
            remarks.append("log scale" if self.log else "not positive: no log scale")
        return [(remark, Ink.LABEL) for remark in remarks]


def parameter(scene: Scene, name: str | None = None) -> Quantity:
    name, trace = scene.parameter if name is None else name, scene.trace
    rows, in_warmup = shown_rows(scene)
    if name not in trace.columns:
        raise NothingToDraw("Choose a parameter.")
    return Quantity(name, trace.parameter(name, warmup=True), rows, in_warmup, scene.log_scale, trace.exact(name))


def statistic(scene: Scene, name: str, lacking: str) -> Quantity:
    """`lacking` names it and says why a run may not have it."""
    rows, in_warmup = shown_rows(scene)
    chains = scene.trace.statistic(name, warmup=True)
    if chains is None:
        raise NothingToDraw(f"This run has no {lacking}.")
    return Quantity(name, chains, rows, in_warmup)


def undefined(quantity: Quantity) -> NothingToDraw:
    """The reason why a diagnostic of it could not be computed."""
    if max(map(len, quantity.draws)) < FEWEST_DRAWS:
        return NothingToDraw("Too few draws yet.")
    if all(np.isfinite(chain).all() for chain in quantity.plotted_draws):
        return NothingToDraw(f"{quantity.name} never changes.")
    return NothingToDraw(f"{quantity.name} has draws that are NaN or infinite.")


def shown_rows(scene: Scene) -> tuple[dict[int, range], bool]:
    """The draws of each chain that is shown or, if there are none, their warmup; and whether it is the warmup."""
    chains = {index: scene.trace.chains[index] for index in scene.chains}
    if scene.trace.chains and not chains:
        raise NothingToDraw("Every chain is hidden.")
    if not any(chain.rows for chain in chains.values()):
        raise NothingToDraw("No draws yet.")
    in_warmup = not any(chain.draws for chain in chains.values())
    return {index: range(0 if in_warmup else chain.warmup, chain.rows) for index, chain in chains.items()}, in_warmup


def tallied(
    tally: Tally, question: Hashable, divergent: dict[int, Ints], count: Callable[[dict[int, Ints]], Ints]
) -> Ints:
    """The sum of `count` over the divergences. Like draws, each is read once."""
    places = {index: range(len(rows)) for index, rows in divergent.items()}
    return np.sum(tally.over(question, places, lambda index, part: count({index: divergent[index][part]})), axis=0)


def some_of(divergent: dict[int, Ints], most: int) -> dict[int, Ints]:
    picked = thinned({index: range(len(rows)) for index, rows in divergent.items()}, most)
    return {index: divergent[index][places] for index, places in picked.items()}


def thinned(rows: dict[int, range], most: int) -> dict[int, Ints]:
    """At most about `most` rows, evenly spread. The stride only ever doubles, so a picture of them holds still."""
    stride = 1 << (sum(map(len, rows.values())) // (most + 1)).bit_length()
    return {index: np.arange(part.start, part.stop, stride) for index, part in rows.items()}
