"""The generalised U-turn criterion (Betancourt 2017, appendix A.4), over a stack of spans of a trajectory.

A span is a run of points, known by its first and last momentum and the sum of its momenta. The bottom
of the stack is the trajectory so far, and above it are the finished parts of the subtree being built.
"""

from typing import NamedTuple

from mcmc_tui.engine import disjoint, inlined
from mcmc_tui.engine.arrays import zeros
from mcmc_tui.marginal import Floats


class Spans(NamedTuple):
    first: Floats
    last: Floats
    total: Floats


def new_spans(max_depth: int, dimension: int) -> Spans:
    return Spans(*(zeros(max_depth + 2, dimension) for _ in Spans._fields))


@inlined
@disjoint
def start_span(spans: Spans, index: int, momentum: Floats) -> None:
    first, last, total = spans.first[index], spans.last[index], spans.total[index]
    for i in range(len(momentum)):
        first[i] = last[i] = total[i] = momentum[i]


@inlined
@disjoint
def reverse_trajectory(spans: Spans) -> None:
    """Swap the ends of the bottom span, so that it can grow the other way."""
    first, last = spans.first[0], spans.last[0]
    for i in range(len(first)):
        first[i], last[i] = last[i], first[i]


@inlined
def is_u_turn(spans: Spans, left: int) -> bool:
    """Whether span `left` and the one above it turn back on themselves.

    Three stretches are checked: both spans together, and each with the nearest point of the other.
    The last two catch a turn that falls across the join.
    """
    left_first, left_last, left_total = spans.first[left], spans.last[left], spans.total[left]
    right_first, right_last, right_total = spans.first[left + 1], spans.last[left + 1], spans.total[left + 1]
    whole_start = whole_end = early_start = early_end = late_start = late_end = 0.0
    for i in range(len(left_first)):
        whole = left_total[i] + right_total[i]
        early = left_total[i] + right_first[i]
        late = left_last[i] + right_total[i]
        whole_start += whole * left_first[i]
        whole_end += whole * right_last[i]
        early_start += early * left_first[i]
        early_end += early * right_first[i]
        late_start += late * left_last[i]
        late_end += late * right_last[i]
    return min(whole_start, whole_end, early_start, early_end, late_start, late_end) <= 0


@inlined
@disjoint
def join_spans(spans: Spans, left: int) -> None:
    left_last, left_total = spans.last[left], spans.total[left]
    right_last, right_total = spans.last[left + 1], spans.total[left + 1]
    for i in range(len(left_last)):
        left_last[i] = right_last[i]
        left_total[i] += right_total[i]
