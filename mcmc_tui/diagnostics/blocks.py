"""The draws of a Trace, a few parameters at a time, so that no diagnostic copies them all."""

from collections.abc import Iterator, Sequence

import numpy as np

from mcmc_tui.diagnostics.convergence import FEWEST_DRAWS
from mcmc_tui.diagnostics.ranks import Indices
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import Trace

# Values in a block: few enough that its temporaries stay in the processor's cache.
_BLOCK_VALUES = 1 << 16
# A chain this many times shorter than the longest would waste nearly all of the others' draws.
_LAGGING = 20


def comparable_chains(trace: Trace) -> tuple[tuple[int, ...], int]:
    """The chains to diagnose and the length that they share: all but those that have barely begun."""
    lengths = [chain.draws for chain in trace.chains]
    longest = max(lengths, default=0)
    least = max(FEWEST_DRAWS, longest // _LAGGING) if longest >= FEWEST_DRAWS else 0
    chains = tuple(index for index, length in enumerate(lengths) if length >= least)
    return chains, min((lengths[index] for index in chains), default=0)


def kept_draws(trace: Trace, chains: Sequence[int], draws: int) -> list[Floats]:
    """A view for each of `chains` of its first `draws` after warmup, as draw x parameter."""
    return [chain.values[chain.warmup : chain.warmup + draws] for chain in map(trace.chains.__getitem__, chains)]


def gather(chains: Sequence[Floats], columns: slice | Indices | list[int]) -> Floats:
    """Parameter x chain x draw, from chains of draw x parameter."""
    parts = [chain[:, columns].T for chain in chains]
    return np.stack(parts, axis=1, out=np.empty((len(parts[0]), len(parts), parts[0].shape[1])))


def column_blocks(columns: int, rows: int) -> Iterator[slice]:
    width = max(1, _BLOCK_VALUES // max(1, rows))
    return (slice(start, start + width) for start in range(0, columns, width))


def unit_of(magnitude: Floats) -> Floats:
    """A power of two near `magnitude`. Dividing by it is exact, and keeps fourth powers in range."""
    return np.ldexp(1.0, np.clip(np.frexp(magnitude)[1], -1000, 1000))


def correlations(rows: Floats, other: Floats) -> Floats:
    """Of each row with `other`, for values near unit scale. 0 where either is constant."""
    rows, other = rows - rows.mean(axis=1, keepdims=True), other - other.mean()
    lengths = np.sqrt(np.vecdot(rows, rows) * (other @ other))
    return np.divide(rows @ other, lengths, out=np.zeros(len(rows)), where=lengths > 0)
