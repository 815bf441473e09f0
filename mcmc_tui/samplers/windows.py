"""Which stretches of warmup the metric is learnt from."""

from itertools import pairwise

Span = tuple[int, int]


def growing(warmup: int, shortest: int, growth: float = 2.0) -> list[Span]:
    """Windows that start short, so that a bad scale is soon mended, and each forget the one before.

    The end of warmup is left to the step size.
    """
    edges = [warmup - max(warmup // 10, 10)]
    while (earlier := int(edges[-1] / growth)) >= shortest:
        edges.append(earlier)
    return [(start, end) for start, end in pairwise([0, *reversed(edges)]) if end - start >= 2]


def stan(warmup: int) -> list[Span]:
    """Stan's schedule: 75 iterations to find the mass, windows that double from 25, then 50 for the step size."""
    if warmup < 20:
        return []
    if warmup < 150:
        return [(int(0.15 * warmup), warmup - int(0.1 * warmup))]
    edges, size, last = [75], 25, warmup - 50
    while edges[-1] + 3 * size <= last:
        edges.append(edges[-1] + size)
        size *= 2
    return list(pairwise([*edges, last]))
