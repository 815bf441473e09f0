"""Scale: the stretch of values that an axis covers, chosen so that it seldom changes and no wild draw flattens it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_tui.marginal import Floats

_HUGE, _TINY = 1e300, 1e-300  # limits stay within these, so that a span is finite and not zero
_LOG_HUGE = math.log(_HUGE)
_SAMPLE_SIZE = 4100
_FENCE = 0.6  # how far limits may reach beyond the middle 98% of the values, as a share of that span
_FILL = 0.6  # earlier limits are kept while the values fill this share of them


@dataclass(frozen=True)
class Scale:
    """On a log scale, `low` and `high` are natural logarithms."""

    low: float
    high: float
    log: bool = False
    whole: bool = False  # ticks fall on whole numbers only

    @property
    def span(self) -> float:
        return self.high - self.low

    def fraction(self, values: ArrayLike) -> Floats:
        """0 at the low limit and 1 at the high one. What is far outside comes to -1 or 2, and NaN stays NaN."""
        with np.errstate(all="ignore"):
            return np.minimum(np.maximum((plotted(values, self.log) - self.low) / self.span, -1.0), 2.0)

    def value_at(self, fractions: ArrayLike) -> Floats:
        positions = self.low + np.asarray(fractions) * self.span
        return np.exp(np.minimum(positions, _LOG_HUGE)) if self.log else positions


def plotted(values: ArrayLike, log: bool) -> Floats:
    """Values in the units of a scale's limits. On a log scale, what is not positive lies at -inf."""
    values = np.asarray(values, dtype=float)
    if not log:
        return values
    with np.errstate(divide="ignore"):
        return np.log(np.maximum(values, 0.0))


def round_step(least: float) -> float:
    """The first of ..., 1, 2, 5, 10, 20, ... that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least * (1 - 1e-9))


def finite(values: ArrayLike) -> Floats:
    values = np.asarray(values, dtype=float).ravel()
    return values[np.isfinite(values)]


def sample_of(chains: Sequence[Floats]) -> Floats:
    """A few thousand finite values, evenly spread, so that choosing limits costs the same at any length."""
    stride = 1 << (sum(map(len, chains)) // _SAMPLE_SIZE).bit_length()
    return finite(np.concatenate([np.zeros(0), *(chain[::stride] for chain in chains)]))


def is_positive(sample: Floats) -> bool:
    """Whether a log scale suits the values. A rare zero is taken for underflow."""
    return bool(len(sample) and sample.min() >= 0 and np.count_nonzero(sample) >= 0.99 * len(sample))


def is_whole(sample: Floats) -> bool:
    return bool(len(sample) and np.abs(sample).max() < 1e12 and (sample == np.round(sample)).all())


def covering(values: ArrayLike, *, log: bool = False, whole: bool = False) -> Scale:
    """Round limits that take in every finite value."""
    positions = finite(plotted(values, log))
    low, high = (float(positions.min()), float(positions.max())) if len(positions) else (0.0, 1.0)
    bound = _LOG_HUGE if log else _HUGE
    low, high = (min(max(limit, -bound), bound) for limit in (low, high))
    size = max(abs(low), abs(high), float(log))
    if high - low < max(size * 1e-12, _TINY):
        margin = 0.5 if log or whole or size < _TINY else size / 10
        low, high = low - margin, high + margin
    step = round_step((high - low) / 25)
    return Scale(math.floor(low / step) * step, math.ceil(high / step) * step, log, whole and not log)


def robust(
    sample: Floats,
    *,
    log: bool = False,
    wanted: ArrayLike = (),
    needed: ArrayLike = (),
    earlier: Scale | None = None,
    fence: float = _FENCE,
) -> Scale:
    """Limits around a sample and the `wanted` values, but for those far from its bulk. `needed` ones always count."""
    positions = np.clip(finite(plotted(sample, log)), -_HUGE, _HUGE)
    kept: Iterable[float] = ()
    if len(positions):
        trimmed = min(len(positions) // 100 + 1, (len(positions) - 1) // 4)
        low, high = np.partition(positions, (trimmed, -1 - trimmed))[[trimmed, -1 - trimmed]]
        reach = fence * (high - low) if high > low else np.inf
        near = np.append(positions, finite(plotted(wanted, log)))
        near = near[(near >= low - reach) & (near <= high + reach)]
        kept = near.min(), near.max()
    ends = finite([*kept, *plotted(needed, log)])
    fresh = covering(np.exp(ends) if log else ends, log=log, whole=is_whole(sample))
    if earlier is None or (earlier.log, earlier.whole) != (fresh.log, fresh.whole) or not len(ends):
        return fresh
    holds = earlier.low <= ends.min() and ends.max() <= earlier.high
    return earlier if holds and fresh.span >= _FILL * earlier.span else fresh
