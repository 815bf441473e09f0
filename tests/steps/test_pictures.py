import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_tui.plots.area import Area
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import GLYPHS, Ink, Look, choose_look
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.steps.grounds import Ground
from mcmc_tui.plots.steps.instruments import gauge
from mcmc_tui.plots.steps.picture import picture
from mcmc_tui.plots.steps.stories import story
from mcmc_tui.plots.steps.stories.path import Path
from mcmc_tui.plots.steps.strokes import draw_line
from mcmc_tui.runs.spec import plan
from mcmc_tui.runs.survey import survey
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.samplers.tape import Event
from tests.steps.taking import pair_of, transitions

CASES = [("islands", "metropolis"), *((target, s) for target in ("poisson", "funnel") for s in SAMPLERS)]
TITLES = {
    "metropolis": {"Proposal", "✓ Accepted", "✗ Rejected"},
    "adaptive-metropolis": {"Proposal", "✓ Accepted", "✗ Rejected"},
    "de-mcz": {"Two past draws", "Proposal", "✓ Accepted", "✗ Rejected"},
    "gibbs": {"Conditional of v", "New v", "Conditional of x[1]", "New x[1]"},
    "mala": {"Drift", "Proposal", "✓ Accepted", "✗ Rejected"},
    "hmc": {"Momentum", "Leapfrog", "Proposal", "✓ Accepted", "✗ Rejected"},
    "nuts": {"Momentum", "Doubling 1", "Doubling 2", "U-turn", "U-turn, then a draw"},
    "walnuts": {"Momentum", "Doubling 1", "Too coarse", "Shorter steps", "U-turn"},
    "tempering": {"Round 1 of 8", "Swaps", "New draw"},
}


@cache
def recorded(target, sampler, **given):
    spec = plan(target, sampler, given, seed=1)
    return spec, transitions(spec, 100)


@cache
def backdrop_of(target):
    return survey(plan(target), "", pair_of(plan(target)), False)


def drawn(target, spec, transition, size=(78, 17), look=None, beat=-1, zoom=0):
    beats, draws = story(transition, spec), transition.points[[0, -1]]
    ground = Ground(backdrop_of(target), draws, transition.points, zoom)
    return picture(*size, look or Look(), ground, beats[: beat % len(beats) + 1], [("draws", "2")])


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_each_sampler_has_its_story(sampler):
    spec, made = recorded("funnel", sampler)
    stories = [story(transition, spec) for transition in made]
    assert TITLES[sampler] <= {beat.title for beats in stories for beat in beats}
    assert all(np.all(np.diff([beat.spent for beat in beats]) >= 0) for beats in stories)


@pytest.mark.parametrize("sampler", ["metropolis", "mala", "hmc", "de-mcz"])
def test_a_decision_gives_the_numbers_that_made_it(sampler):
    spec, made = recorded("poisson", sampler)
    decided = [(transition, row) for transition in made for row in transition.rows(Event.DECISION)]
    assert len(decided) > 50
    for transition, row in decided:
        words = story(transition, spec)[-1].words.replace(",", "")
        number, side, ratio = re.search(r"number (\S+) is (\w+) the ratio ([-\de.]*\d)", words).groups()
        assert [float(ratio), float(number)] == pytest.approx(transition.events[row, 1:3], rel=0.06, abs=0.005)
        assert (side == "under") == (float(number) < float(ratio)) == bool(transition.events[row, 3])


@pytest.mark.parametrize("sampler", ["nuts", "walnuts"])
def test_the_chosen_point_is_where_the_words_say(sampler):
    spec, made = recorded("poisson", sampler)
    for transition in made:
        found, path = re.search(r"(\d+) steps? (on|back)\.", story(transition, spec)[-1].words), Path(transition)
        place = int(found[1]) * (1 if found[2] == "on" else -1) if found else 0
        row = path.rows[path.places == place][0] if place else 0
        assert np.array_equal(transition.points[row], transition.points[-1])


def test_the_path_of_walnuts_is_made_of_the_steps_that_it_kept():
    for transition in recorded("funnel", "walnuts")[1]:
        path, halvings = Path(transition), transition.rows(Event.HALVING)
        if not transition.rows(Event.DIVERGENCE):
            assert np.log2(path.pieces).sum() == len(halvings)
            assert len(np.unique(path.line(len(path)), axis=0)) == 1 + path.pieces.sum()


def test_a_divergence_is_marked_however_far_it_flies():
    spec, made = recorded("funnel", "nuts", step_size=30.0)
    divergent = [transition for transition in made if transition.rows(Event.DIVERGENCE)]
    assert len(divergent) > 50
    for transition in divergent[:20]:
        canvas = drawn("funnel", spec, transition, beat=-2)
        assert "× Divergence" in str(canvas)
        assert Ink.DIVERGENT in canvas.inks[:, :48]


def test_a_trajectory_that_max_depth_ends_says_so():
    spec, made = recorded("funnel", "nuts", step_size=1e-3, max_depth=3)
    assert "No U-turn after 7 steps" in story(made[0], spec)[-2].words


@given(st.floats(0, 2), st.floats(0, 1, exclude_max=True))
def test_the_gauge_puts_the_random_number_on_the_right_side(ratio, number):
    canvas = Canvas(26, 2, Look())
    gauge(ratio, number).draw(canvas)
    bar, pointer = str(canvas).split("\n")
    assert (bar[pointer.index("▲")] == "━") == (number < ratio)


def test_a_line_keeps_its_direction_on_its_way_out_of_sight():
    def line_to(end):
        area = Area(Canvas(40, 10, Look()), 0, 0, 40, 10, Scale(0, 1), Scale(0, 1))
        draw_line(area, np.array([[0.01, 0.01], end]), Ink.PLAIN)
        return np.argwhere(area.canvas.cells != " ").tolist()

    assert line_to([3e200, 1e200]) == line_to([3.01, 1.01]) != line_to([1, 1])


@settings(max_examples=400)
@given(
    case=st.sampled_from(CASES),
    size=st.tuples(st.integers(1, 170), st.integers(1, 50)),
    glyphs=st.sampled_from(list(GLYPHS)),
    colours=st.sampled_from([0, 16, 256]),
    which=st.integers(0, 99),
    beat=st.integers(0, 30),
    zoom=st.integers(-3, 12),
    wild=st.none() | st.floats(),
)
def test_any_beat_is_drawn_at_any_size_in_any_look(case, size, glyphs, colours, which, beat, zoom, wild):
    spec, made = recorded(*case)
    transition = made[which]
    if wild is not None and not spec.target.discrete:
        points = transition.points.copy()
        points[-2] = wild
        transition = replace(transition, points=points)
    text = str(drawn(case[0], spec, transition, size, choose_look(glyphs, colours=colours), beat, zoom))
    assert [len(line) for line in text.split("\n")] == [size[0]] * size[1]
    assert glyphs != "ascii" or (text.isascii() and not re.search(r"\\[ux]", text))


@pytest.mark.parametrize("case", CASES)
def test_all_the_words_fit_on_a_small_screen(case):
    spec, made = recorded(*case)
    beats = {(beat.title, len(beat.words)): (t, place) for t in made for place, beat in enumerate(story(t, spec))}
    for transition, place in beats.values():
        assert "…" not in str(drawn(case[0], spec, transition, (78, 12), beat=place))
