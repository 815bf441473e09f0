"""What each pane shows of runs whose answers are known."""

from dataclasses import replace

import numpy as np
import pytest

from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.trace import Trace
from mcmc_tui.ui.panes.chains import ChainsPane
from mcmc_tui.ui.panes.compare import HistogramsPane, RunningMeansPane
from mcmc_tui.ui.panes.hamiltonian import EnergyPane, TreeDepthPane
from mcmc_tui.ui.panes.histogram import HistogramPane
from mcmc_tui.ui.panes.mixing import AutocorrelationPane, EssPane, RankPane
from mcmc_tui.ui.panes.pairs import GridPane, ParallelPane
from mcmc_tui.ui.panes.running import RunningMeanPane, RunningVariancePane
from mcmc_tui.ui.panes.scatter import ScatterPane
from mcmc_tui.ui.panes.scores import ScoresPane
from mcmc_tui.ui.panes.spreads import RhatSpreadPane
from mcmc_tui.ui.panes.summary import TablePane
from mcmc_tui.ui.panes.traces import TracePane
from mcmc_tui.ui.panes.tuning import AcceptancePane, LogDensityPane, StepSizePane, SwapPane
from mcmc_tui.ui.scene import Controls, KeptRun
from mcmc_tui.ui.views import VIEWS
from tests.views.traces import cut_at, normal_trace, scene_of


@pytest.fixture
def trace():
    return normal_trace()


def picture(pane, trace, size=(100, 17), **fields):
    return pane().picture(scene_of(trace, **fields), *size)


def words(canvas):
    return " ".join([*str(canvas).split(), *(text for text, _ in canvas.caption)])


def shifted(trace, by, chains=range(4)):
    for chain in chains:
        trace.chains[chain].values[:, 0] += by
    return trace


def test_a_trace_marks_each_divergence_under_its_chain(trace):
    rows, columns = np.nonzero(picture(TracePane, trace, (106, 17)).cells == "×")
    assert (rows // 4).tolist() == [0, 2, 3]
    assert (columns - 6).tolist() == [300 // 5, 150 // 5, 420 // 5]


def test_warmup_is_faded_or_left_out(trace):
    faded = picture(TracePane, trace, (106, 17)).inks == series_ink(0, faded=True)
    assert np.flatnonzero(faded.any(axis=0)).tolist() == list(range(6, 26))
    assert series_ink(0, faded=True) not in picture(TracePane, trace, show_warmup=False).inks


def test_a_hidden_chain_is_left_out(trace):
    canvas = picture(TracePane, trace, hidden=frozenset({2}))
    assert series_ink(2) not in canvas.inks and str(canvas).count("×") == 2
    assert "Every chain is hidden" in words(picture(HistogramPane, trace, hidden=frozenset(range(4))))


def test_a_wild_draw_gets_an_arrow(trace):
    trace.chains[0].values[3, 0] = 1e9
    assert str(picture(TracePane, trace)).count("▴") in (1, 2)


@pytest.mark.parametrize("pane", [TracePane, HistogramPane, ScatterPane, RunningMeanPane])
def test_only_a_positive_parameter_gets_a_log_scale(pane, trace):
    logged = picture(pane, trace, parameter="scale", log_scale=True)
    assert ("log scale", Ink.LABEL) in logged.caption
    assert str(logged) != str(picture(pane, trace, parameter="scale"))
    assert "not positive" in words(picture(pane, trace, log_scale=True))


@pytest.mark.parametrize("pane", [TracePane, HistogramPane, ScatterPane, ChainsPane, TreeDepthPane, AcceptancePane])
def test_watching_a_run_grow_ends_in_the_picture_of_the_whole(pane, trace):
    trace.chains[0].values[100:102] = [[-4.1, -4.1, 1], [4.1, 4.1, 1]]  # the first draws settle the limits
    watcher, scene = pane(), scene_of(trace)
    for rows in (0, 50, 100, 101, 333):
        watcher.picture(replace(scene, trace=cut_at(trace, rows)), 100, 17)
    assert str(watcher.picture(scene, 100, 17)) == str(picture(pane, trace))


def test_nothing_of_one_run_is_left_in_the_next(trace):
    pane, other = HistogramPane(), normal_trace(seed=1)
    pane.picture(scene_of(trace), 100, 17)
    assert str(pane.picture(scene_of(other), 100, 17)) == str(picture(HistogramPane, other))


@pytest.mark.parametrize("bias", [0, 0.5])
def test_the_exact_curve_rests_on_the_bars_unless_they_are_biased(bias):
    canvas = picture(HistogramPane, shifted(normal_trace(rows=50_000), bias), (60, 24))
    curve, bars = np.isin(canvas.inks, [Ink.EXACT, Ink.EXACT_ON_DRAWS]), canvas.inks == Ink.DRAWS
    under_curve = canvas.height - curve[::-1].argmax(axis=0)
    gaps = np.abs(under_curve - bars.argmax(axis=0))[curve.any(axis=0) & bars.any(axis=0)]
    assert gaps.max() > 4 if bias else gaps.max() <= 1


def test_a_divergence_is_marked_at_its_draw_or_where_the_integrator_failed():
    trace = normal_trace(divergences=[(0, 300)])
    trace.chains[0].values[300, :2], trace.chains[0].failures[300] = (2, -2), np.array([-2.0, 2, 1])
    [(row, column)] = np.argwhere(picture(ScatterPane, trace).cells == "×")
    assert row < 5 and column < 35
    [(row, column)] = np.argwhere(picture(ScatterPane, trace, controls=Controls(failures=True)).cells == "×")
    assert row > 9 and column > 65


def test_parallel_coordinates_pick_out_the_divergent_draw():
    trace = normal_trace(names=("a", "b"), divergences=[(0, 300)])
    trace.chains[0].values[300] = 2.5, -2.5
    rows, columns = np.nonzero(picture(ParallelPane, trace).inks == Ink.DIVERGENT)
    assert np.corrcoef(rows, columns)[0, 1] > 0.99


def test_the_chains_table(trace):
    row = str(picture(ChainsPane, trace)).splitlines()[1].split()
    accepted = trace.statistic("acceptance_rate")[0].mean()
    assert row[1:4] == ["1", "400", f"{accepted:.2f}"] and row[5:9] == ["0.250", "7.00", "1", "(0.2%)"]


def test_a_chain_that_stands_apart_has_sloping_ranks(trace):
    filled = picture(RankPane, shifted(trace, 1.5, [0])).inks[:3] == series_ink(0)
    assert filled[:, -3].sum() == 3 and filled[:, 10].sum() <= 1


def test_running_estimates_name_their_values(trace):
    draws = np.concatenate(trace.parameter("a"))
    assert f"━ {draws.mean():.2f} ± 0.05 ╌ exact 0" in words(picture(RunningMeanPane, trace))
    assert f"━ {draws.var(ddof=1):.2f} ±" in words(picture(RunningVariancePane, trace))


def test_low_bfmi_and_saturated_trees_stand_out(trace):
    assert Ink.PROBLEM not in picture(EnergyPane, trace).inks
    trace.statistic("energy")[1][:] = np.linspace(0, 9, 400)
    trace.statistic("tree_depth")[1][:] = 10
    assert np.flatnonzero((picture(EnergyPane, trace).inks == Ink.PROBLEM).any(axis=1)).tolist() == [2]
    assert ("25% at max_depth 10", Ink.PROBLEM) in picture(TreeDepthPane, trace).caption


def test_swap_rates_are_averaged_over_the_chains(trace):
    for chain, rate in zip(trace.chains, (0.2, 0.4, 0.2, 0.4), strict=True):
        chain.tuning = {"swap_rates": [rate, 0.9], "temperatures": [1.0, 7.0, 49.0]}
    assert {"30%", "90%", "1.0", "7.0", "49"} <= set(words(picture(SwapPane, trace)).split())


def test_the_summary_puts_the_worst_first(trace):
    trace.chains[0].values[:, 1] += 3
    assert str(picture(TablePane, trace)).splitlines()[2].split()[0] == "b"
    assert ("1 over 1.01", Ink.PROBLEM) in picture(RhatSpreadPane, trace).caption


def test_compare_scores_each_run_against_the_exact_mean(trace):
    kept = (KeptRun("biased", shifted(normal_trace(seed=1), 0.5)),)
    _, biased, right = str(picture(ScoresPane, trace, (120, 3), kept=kept)).splitlines()
    assert float(biased.split()[-1]) == pytest.approx(0.5 * 1600**0.5, abs=4)
    assert abs(float(right.split()[-1])) < 3
    for pane in (HistogramsPane, RunningMeansPane):
        assert {series_ink(0), series_ink(1), Ink.EXACT} <= set(picture(pane, trace, kept=kept).inks.ravel())


@pytest.mark.parametrize(
    ("pane", "reason"),
    [
        (EnergyPane, "no energy"),
        (TreeDepthPane, "no tree depth"),
        (StepSizePane, "no step size"),
        (AcceptancePane, "no acceptance rate"),
        (LogDensityPane, "no log density"),
        (GridPane, "needs two parameters"),
        (AutocorrelationPane, "x[1] never changes"),
        (EssPane, "x[1] never changes"),
    ],
)
def test_a_pane_with_no_data_says_why(pane, reason):
    assert reason in words(picture(pane, Trace.from_arrays(np.ones((2, 50, 1)))))


def test_every_pane_can_say_how_to_read_it():
    assert all(pane.label and len(pane.help) > 80 for view in VIEWS.values() for pane in view().panes)
