"""Where the divergent draws lie among the rest: which parameters set them apart, and which pair shows it best."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcmc_tui.diagnostics import blocks, chance
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.ranks import Indices, uniform_ranks
from mcmc_tui.marginal import Floats

# A chain that is caught diverges again and again. Divergences this near each other are one piece of evidence.
_EPISODE_GAP = 3
_MOST_EPISODES, _MOST_OTHERS = 500, 1000
_FEWEST_GATHERED, _FEWEST_EPISODES = 10, 5
_LEAST_SHIFT = 0.3
# The spread of a parameter usually follows the level of another, which is then the one to name.
_SPREAD_DISCOUNT = 0.7
_FUNNEL_CORRELATION = 0.15
_TWIN_CORRELATION = 0.995
_WITNESSES = 8  # parameters that show whether a draw is new
_LEAST_SCALE_SHIFT, _MOST_SCALES = 0.15, 50


class Contrast(NamedTuple):
    """For each parameter, twice the gap in mean rank between divergent draws and others: from -1 to 1."""

    level: Floats
    spread: Floats  # of the distance from the median

    @property
    def strength(self) -> Floats:
        return np.maximum(np.abs(self.level), _SPREAD_DISCOUNT * np.abs(self.spread))


@dataclass(frozen=True)
class Whereabouts:
    ranking: Indices  # most telling first
    is_gathered: bool
    place: str  # where the first parameter is when they happen, such as "low"
    beyond: float  # the chance that a divergent draw is further that way than another draw
    partner: int | None  # the parameter to plot against the first
    is_neck: bool  # they gather where the partner's spread is least


def locate(case: Case, flags: list[Floats]) -> Whereabouts | None:
    """None if there is nothing to compare."""
    columns = case.summary.defined
    episodes = _evenly([_episodes(flag) for flag in flags], _MOST_EPISODES)
    others = _evenly([np.flatnonzero(~(flag > 0)) for flag in flags], _MOST_OTHERS)
    count, rest = sum(map(len, episodes)), sum(map(len, others))
    if not (columns.size and count and rest > 1):
        return None
    sample = _Sample(case, episodes, others)
    contrast = sample.contrast(columns)
    first, *_ = order = np.lexsort((_skew(case, columns), -contrast.strength.round(9)))
    level, spread = contrast.level[first], contrast.spread[first]
    is_level = abs(level) >= _SPREAD_DISCOUNT * abs(spread)
    shift = level if is_level else spread
    # Mann and Whitney's test, for both directions of both contrasts of every parameter.
    is_significant = abs(shift) * np.sqrt(3 / (1 / count + 1 / rest)) > chance.critical_z(len(columns))
    is_enough = count >= _FEWEST_EPISODES and sum(int((flag > 0).sum()) for flag in flags) >= _FEWEST_GATHERED
    is_gathered = bool(is_enough and is_significant and abs(shift) >= _LEAST_SHIFT)
    if not is_level and spread < 0 and (scale := sample.scale_of(columns, order, contrast)) is not None:
        first, order, is_level, shift = scale, np.append(scale, order[order != scale]), True, contrast.level[scale]
    partner, is_neck = sample.partner(columns, first, contrast, np.sign(shift) * is_level)
    return Whereabouts(
        columns[order],
        is_gathered,
        (("low", "high") if is_level else ("near its middle", "far out"))[int(shift > 0)],
        (1 + abs(shift)) / 2,
        partner,
        is_neck,
    )


class _Sample:
    """One draw from each episode of divergences, and then a spread of the other draws."""

    def __init__(self, case: Case, episodes: list[Indices], others: list[Indices]) -> None:
        kept = [chain.values[chain.warmup :] for chain in case.trace.chains]
        self._picks = [(draws, rows) for group in (episodes, others) for draws, rows in zip(kept, group, strict=True)]
        self._divergent = sum(map(len, episodes))
        self._size = self._divergent + sum(map(len, others))
        # A chain that stands still distorts the shape of the posterior, so that is judged by new draws alone.
        witnesses = case.summary.defined[:_WITNESSES]
        self._fresh = [
            (draws, rows[(draws[np.ix_(rows, witnesses)] != draws[np.ix_(rows - 1, witnesses)]).any(axis=1)])
            for draws, rows in zip(kept, others, strict=True)
        ]
        fresh = sum(len(rows) for _, rows in self._fresh)
        self._fresh = self._fresh if fresh else self._picks
        self._least_widening = max(
            _FUNNEL_CORRELATION, chance.critical_z(len(case.summary.defined)) / (fresh + 1) ** 0.5
        )

    def contrast(self, columns: Indices) -> Contrast:
        contrast = Contrast(np.empty(len(columns)), np.empty(len(columns)))
        for block in blocks.column_blocks(len(columns), self._size):
            ranks = _ranks(self._picks, columns[block])
            for gaps, values in zip(contrast, (ranks, 2 * np.abs(ranks - 0.5)), strict=True):
                gaps[block] = 2 * (
                    values[:, : self._divergent].mean(axis=1) - values[:, self._divergent :].mean(axis=1)
                )
        return contrast

    def partner(self, columns: Indices, first: int, contrast: Contrast, way: float) -> tuple[int | None, bool]:
        """The most telling parameter that is no mere transform of the first, and whether it narrows `way` along it."""
        lead = _ranks(self._fresh, columns[[first]])[0]
        likeness, widening = np.empty((2, len(columns)))
        for block in blocks.column_blocks(len(columns), self._size):
            ranks = _ranks(self._fresh, columns[block])
            likeness[block] = blocks.correlations(ranks, lead)
            widening[block] = blocks.correlations(np.abs(ranks - 0.5), lead)
        is_neck = -way * widening > self._least_widening
        merit = 2 * np.abs(widening) + contrast.strength + is_neck
        merit[(np.abs(likeness) > _TWIN_CORRELATION) | (columns == columns[first])] = -1
        best = int(merit.argmax())
        return (int(columns[best]), bool(is_neck[best])) if merit[best] >= 0 else (None, False)

    def scale_of(self, columns: Indices, order: Indices, contrast: Contrast) -> int | None:
        """A parameter that squeezes the first of `order` toward its middle, where the divergences are."""
        distance = np.abs(_ranks(self._fresh, columns[order[:1]])[0] - 0.5)
        others = order[1:][np.abs(contrast.level[order[1:]]) > _LEAST_SCALE_SHIFT][:_MOST_SCALES]
        if not others.size:
            return None
        squeeze = -np.sign(contrast.level[others]) * blocks.correlations(_ranks(self._fresh, columns[others]), distance)
        return int(others[squeeze.argmax()]) if squeeze.max() > self._least_widening else None


def _ranks(picks: list[tuple[Floats, Indices]], columns: Indices) -> Floats:
    draws = np.concatenate([draws[np.ix_(rows, columns)] for draws, rows in picks])
    return uniform_ranks(np.ascontiguousarray(draws.T))


def _episodes(flag: Floats) -> Indices:
    """The middle row of each burst of divergences."""
    rows = np.flatnonzero(flag > 0)
    starts = np.flatnonzero(np.diff(rows, prepend=-_EPISODE_GAP - 1) > _EPISODE_GAP)
    return rows[starts + np.diff(starts, append=len(rows)) // 2]


def _evenly(rows: list[Indices], most: int) -> list[Indices]:
    stride = max(1, -(-sum(map(len, rows)) // most))
    return [chain[::stride] for chain in rows]


def _skew(case: Case, columns: Indices) -> Floats:
    """Of a scale and its logarithm, which rank alike, the less skewed makes the better plot."""
    low, middle, high = (case.summary.quantiles[probability][columns] for probability in (0.025, 0.5, 0.975))
    return np.abs(high + low - 2 * middle) / (high - low)
