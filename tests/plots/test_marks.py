import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from rich.style import Style

from mcmc_tui.plots.area import Area
from mcmc_tui.plots.axes import UNIT
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.histograms import Bins, draw_histogram
from mcmc_tui.plots.intervals import draw_intervals
from mcmc_tui.plots.look import Ink, Look, choose_look, series_ink
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.scatters import count_points, draw_contrast, draw_divergences


def bare(width, height, x=UNIT, y=UNIT, look=None):
    return Area(Canvas(width, height, look or Look()), 0, 0, width, height, x, y)


@given(arrays(float, (2, 6), elements=st.floats()), st.integers(1, 30), st.integers(1, 8))
def test_plotext_is_kept_from_what_would_kill_it(points, width, height):
    area = bare(width, height)
    assert area.curve(*points).shape == area.shape


@pytest.mark.parametrize("line", [Area.curve, Area.graph])
def test_a_line_joins_its_points_and_a_nan_breaks_it(line):
    area = bare(4, 2)
    np.testing.assert_array_equal(line(area, [0.06, 0.94], [0.94, 0.06]), np.eye(8, dtype=bool))
    broken = line(area, [0, 0.2, 0.5, 0.8, 1], [0.5, 0.5, np.nan, 0.5, 0.5]).any(axis=0)
    assert broken[0] and broken[-1] and not broken[3:5].any()


def test_a_steep_graph_has_no_gaps():
    assert bare(2, 10).graph([0.125, 0.875], [0, 1]).any(axis=1).all()


@given(arrays(float, 40, elements=st.floats()), st.integers(1, 200), st.booleans())
def test_bins_count_every_value_once(values, width, whole):
    counts = Bins.fitting(Scale(-3, 7, whole=whole), width, 40).counts(values)
    assert counts.sum() == np.count_nonzero(~np.isnan(values))


def test_whole_values_get_a_bar_each_in_proportion():
    canvas, bins = Canvas(12, 13, Look()), Bins.fitting(Scale(1, 3, whole=True), 12, 6)
    draw_histogram(canvas, bins, bins.counts([1, 2, 2, 3, 3, 3]))
    eighths = np.vectorize(Look().glyphs.rising.index)(canvas.cells[:-2]).sum(axis=0)
    assert eighths / eighths.max() == pytest.approx(np.array([1, 1, 1, 0, 2, 2, 2, 0, 3, 3, 3, 0]) / 3, abs=0.02)
    assert str(canvas).splitlines()[-1].split() == ["1", "2", "3"]


def test_a_histogram_counts_what_lies_beyond_its_axis():
    canvas, bins = Canvas(30, 6, Look()), Bins.fitting(UNIT, 30, 4)
    draw_histogram(canvas, bins, bins.counts([-1, 0.5, 2, np.inf]))
    top = str(canvas).splitlines()[0]
    assert top.startswith("◂ 1") and top.endswith("2 ▸")


def test_intervals():
    area = bare(11, 1, Scale(0.5, 11.5))
    draw_intervals(area, np.array([0]), np.array([[2.0], [4], [5], [8], [20]]))
    assert str(area.canvas).lstrip("┊ ") == "──━●━━━──▸"


def test_overlaid_chains_share_the_cells_fairly():
    area = bare(40, 6)
    area.draw_shared([np.ones(area.shape, bool)] * 4, [series_ink(index) for index in range(4)])
    assert np.unique(area.inks, return_counts=True)[1].tolist() == [60] * 4


def test_without_colour_chains_are_told_apart_by_number():
    area = bare(40, 6, look=choose_look(colours=0))
    area.draw_shared([area.graph([0, 1], [0.2, 0.2]), area.graph([0, 1], [0.9, 0.9])], [Ink.PLAIN] * 2, "12")
    lines = str(area.canvas).splitlines()
    assert "2" in lines[0] and "1" in lines[4] and "1" not in lines[0]


def test_a_crowd_of_divergences_is_marked_where_it_is_thickest():
    area, (x, y) = bare(30, 10), np.random.default_rng(0).random((2, 100_000))
    divergent = np.random.default_rng(1).random(len(y)) < np.where(y < 0.2, 0.3, 0.02)
    assert draw_divergences(area, count_points(area, x[divergent], y[divergent]), count_points(area, x, y))
    assert (area.cells == "×").sum(axis=1).tolist() == [0] * 8 + [30, 30]


def test_where_only_one_run_goes_has_its_colour():
    area, (x, y) = bare(10, 4), np.random.default_rng(0).random((2, 5000))
    draw_contrast(area, {0: count_points(area, x, y / 2 + 0.5), 1: count_points(area, x, y)})
    assert (area.inks[:2] == Ink.WARMUP).all() and (area.inks[2:] == series_ink(1)).all()


@pytest.mark.parametrize("dark", [True, False])
@pytest.mark.parametrize("colours", [0, 16, 256])
def test_a_palette_has_every_ink_and_only_the_colours_allowed(dark, colours):
    styles = [Style.parse(style) for style in choose_look(dark=dark, colours=colours).palette.styles]
    assert len(styles) == max(Ink) + 1
    used = [colour for style in styles for colour in (style.color, style.bgcolor) if colour]
    assert colours == 256 or all(colour.number < colours for colour in used)


def test_a_wide_character_that_is_cut_leaves_no_half():
    canvas = Canvas(5, 1, Look())
    canvas.write(0, 0, "北京北京")
    assert str(canvas) == "北京…"


def test_a_changed_wide_character_is_sent_whole():
    earlier, later = Canvas(8, 1, Look()), Canvas(8, 1, Look())
    earlier.write(0, 0, "a[北]")
    later.write(0, 0, "a[京]")
    assert list(later.changes(earlier)) == [(0, 2, 2)]
