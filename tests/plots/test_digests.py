import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui.plots.digests import Envelope, Flagged, Means, Tally

stops = st.lists(st.integers(0, 40_000), max_size=5).map(sorted)
VALUES = np.random.default_rng(0).normal(size=40_000)


def followed(digest, values, stops=()):
    for stop in [*stops, len(values)]:
        digest.follow(values[:stop])
    return digest


@pytest.mark.parametrize("kind", [Envelope, Means])
@given(stops, st.integers(1, 300))
def test_a_digest_does_not_depend_on_how_the_rows_arrived(kind, stops, slots):
    edges = np.linspace(0, len(VALUES), slots + 1)
    np.testing.assert_allclose(followed(kind(), VALUES, stops).between(edges), followed(kind(), VALUES).between(edges))


@given(st.integers(0, len(VALUES) - 1), st.integers(1, 300))
def test_no_spike_is_thinned_away(row, slots):
    values = VALUES.copy()
    values[row] = 99
    _, highs = followed(Envelope(), values).between(np.linspace(0, len(values), slots + 1))
    assert highs.max() == 99
    assert abs(highs.argmax() - row * slots // len(values)) <= 1


def test_an_envelope_joins_rows_that_lie_far_apart():
    lows, highs = followed(Envelope(), np.array([0.0, 4.0])).between(np.linspace(0, 1, 5))
    assert (lows.tolist(), highs.tolist()) == ([0, 1, 2, 3], [1, 2, 3, 4])


def test_means_skip_what_is_not_finite_and_end_with_the_chain():
    means = followed(Means(), np.array([1.0, 3.0, np.nan, 5.0, np.inf, np.nan])).between(np.arange(0.0, 9, 2))
    np.testing.assert_array_equal(means, [2, 5, np.nan, np.nan])


def test_means_of_a_long_chain():
    means = followed(Means(), VALUES).between(np.linspace(0, len(VALUES), 11))
    np.testing.assert_allclose(means, VALUES.reshape(10, -1).mean(axis=1))


@given(stops)
def test_flagged_rows(stops):
    flagged = followed(Flagged(), VALUES - 3, stops)
    assert flagged.within(1000, 30_000).tolist() == [row for row in np.flatnonzero(VALUES > 3) if 1000 <= row < 30_000]


def test_a_tally_reads_each_row_once_until_the_question_changes():
    read, tally = [], Tally()

    def count(chain, rows):
        read.extend(range(rows.start, rows.stop))
        return VALUES[rows].sum()

    tally.over("sum", {0: range(5, 10)}, count)
    assert tally.over("sum", {0: range(5, 20)}, count) == [pytest.approx(VALUES[5:20].sum())]
    assert read == list(range(5, 20))
    tally.over("another", {0: range(5, 20)}, count)
    assert read == 2 * list(range(5, 20))
