import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui.plots.scale import Scale, covering, robust
from mcmc_tui.plots.ticks import brief, ticks

NORMAL = np.random.default_rng(0).normal(size=2000)


@given(st.lists(st.floats(), max_size=8), st.booleans(), st.integers(1, 12))
def test_any_floats_give_usable_limits_and_ticks(values, log, most):
    with np.errstate(all="ignore"):
        scales = covering(values, log=log), robust(np.array(values), log=log)
    for scale in scales:
        assert 0 < scale.span < math.inf
        labelled = ticks(scale, most)
        assert all(0 <= at <= 1 for at, _ in labelled)
        assert len({label for _, label in labelled}) == len(labelled)


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(2, 12))
def test_a_label_names_the_value_at_its_tick(low, span, most):
    scale = Scale(low, low + span)
    for at, label in ticks(scale, most):
        value = float(label.replace("k", "e3").replace("M", "e6"))
        assert scale.fraction(value) == pytest.approx(at, abs=1e-5)


def test_one_wild_draw_does_not_flatten_the_rest():
    scale = robust(np.append(NORMAL, 1e12))
    assert scale.low <= NORMAL.min() and NORMAL.max() <= scale.high < 5


def test_limits_hold_still_while_they_fit():
    earlier = Scale(-5, 5)
    assert robust(NORMAL, earlier=earlier) is earlier
    assert robust(NORMAL / 10, earlier=earlier).high < 1
    assert robust(NORMAL * 3, earlier=earlier).high > 8


def test_log_ticks_are_round():
    assert [label for _, label in ticks(covering([0.008, 130], log=True), 5)] == ["0.01", "0.1", "1", "10", "100"]


@pytest.mark.parametrize(
    ("value", "text"), [(0.012345, "0.0123"), (12345.6, "12,346"), (-2.5e-9, "-2.50e-9"), (math.nan, "-"), (0, "0")]
)
def test_brief(value, text):
    assert brief(value) == text
