"""Every pane must paint whatever it is given: any floats, any names, any size."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from rich.cells import cell_len

from mcmc_tui.diagnostics.compare import Score
from mcmc_tui.diagnostics.scan import Point, Scan
from mcmc_tui.plots.look import ASCII, GLYPHS, choose_look
from mcmc_tui.trace import STATISTICS, RunInfo, Trace
from mcmc_tui.ui.scene import Controls, KeptRun
from mcmc_tui.ui.views import VIEWS
from tests.views.traces import NORMAL, normal_trace, scene_of

AWKWARD = ["[bold red]x[/]", "\x1b[2J", "θ[北京]", "e\u0301", "a\nb", "👩‍🔬", "\u202eabc", "x" * 200, "", "\u0301"]
COUNTS = ("diverging", "tree_depth", "n_steps", "n_evaluations", "left_support", "non_finite")
names = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), min_size=1, max_size=4, unique=True)
looks = st.builds(choose_look, st.sampled_from(list(GLYPHS)), dark=st.booleans(), colours=st.sampled_from([0, 16, 256]))
sizes = st.tuples(st.integers(1, 12) | st.integers(1, 170), st.integers(1, 6) | st.integers(1, 50))
floats = st.sampled_from(
    [st.floats(), st.floats(allow_nan=False, allow_infinity=False), st.floats(0, 10), st.integers(-1, 3).map(float)]
)


@st.composite
def traces(draw, names):
    statistics = draw(st.just(list(STATISTICS)) | st.lists(st.sampled_from(list(STATISTICS)), unique=True))
    info = RunInfo(complete=draw(st.booleans()), exact=draw(st.sampled_from([None, lambda name: NORMAL])))
    info.settings = draw(st.sampled_from([{}, {"max_depth": 3, "target_accept": 0.8}]))
    trace, elements = Trace(names, statistics, draw(st.integers(1, 5)), info), draw(floats)
    for chain in trace.chains:
        rows = draw(st.sampled_from([30, 12, 5, 2, 1, 0]))
        table = draw(arrays(float, (rows, len(names) + len(statistics)), elements=elements))
        counts = [len(names) + at for at, name in enumerate(statistics) if name in COUNTS]
        table[:, counts] = table[:, counts].clip(0, 1)
        chain.append(table[:, : len(names)], table[:, len(names) :], warmup=min(rows, draw(st.integers(0, 3))))
        chain.failures = dict(enumerate(table[::2, : len(names)]))
        chain.tuning = {"swap_rates": [0.5, 0.0], "temperatures": [1.0, 3.0, 9.0]}
    return trace


@st.composite
def sweeps(draw):
    figures = draw(floats)
    scores = st.builds(
        Score, st.just(4), st.none() | st.integers(0, 9999), *[figures] * 7, st.just("a"), *[figures] * 3
    )
    values = st.floats(0, 1) | st.sampled_from(AWKWARD)
    points = st.builds(Point, values, st.lists(scores, max_size=3), st.just([]), st.lists(st.sampled_from(AWKWARD)))
    scan = Scan("step_size", "a", draw(st.lists(points, min_size=1, max_size=4)), draw(st.sampled_from(AWKWARD)))
    return SimpleNamespace(scan=lambda parameter: scan)


@st.composite
def scenes(draw, slug):
    trace, flag = draw(traces(chosen := draw(names))), st.booleans()
    controls = Controls(
        window=draw(st.none() | st.just((3, 23))),
        cursor=(0, 0) if trace.chains[0].rows and draw(flag) else None,
        grid=tuple(chosen),
        order=draw(st.integers(0, 6)),
        **{name: draw(flag) for name in ("overlaid", "by_chain", "failures", "side_by_side", "reverse", "by_time")},
    )
    return scene_of(
        trace,
        look=draw(looks),
        log_scale=draw(flag),
        show_warmup=draw(flag),
        hidden=draw(st.frozensets(st.integers(0, 4), max_size=2)),
        kept=tuple(KeptRun(name, draw(traces(chosen))) for name in chosen[1:] if slug == "compare"),
        sweep=draw(sweeps()) if slug == "sweep" else None,
        controls=controls,
    )


def assert_well_formed(canvas, width, height):
    lines = ["".join(text for text, _ in canvas.runs(row)) for row in range(canvas.height)]
    assert [cell_len(line) for line in lines] == [width] * height
    assert not set("".join(lines)) & set("\x1b\n\r\x00\u202e")
    assert canvas.inks.max() < len(canvas.look.palette.styles)
    if canvas.look.glyphs is ASCII:
        assert "".join(lines).isascii()


@pytest.mark.parametrize("slug", VIEWS)
@given(st.data(), st.lists(sizes, min_size=2, max_size=2))
def test_any_run_fills_the_pane_exactly(slug, data, sizes):
    scene = data.draw(scenes(slug))
    for pane in VIEWS[slug]().panes:
        for size in sizes:
            assert_well_formed(pane.picture(scene, *size), *size)


@pytest.mark.parametrize("slug", VIEWS)
@pytest.mark.parametrize("glyphs", ["braille", "ascii"])
def test_every_tiny_size(slug, glyphs):
    trace = normal_trace(names=("θ[北京]", "[b]x", "scale"), rows=450)
    controls = Controls(cursor=(2, 150), grid=tuple(trace.names), side_by_side=glyphs == "ascii")
    scene = scene_of(trace, look=choose_look(glyphs), controls=controls, kept=(KeptRun("before", trace),))
    for pane in VIEWS[slug]().panes:
        for size in np.ndindex(7, 5):
            width, height = size[0] * 2 + 1, size[1] + 1
            assert_well_formed(pane.picture(scene, width, height), width, height)
        assert_well_formed(pane.picture(replace(scene, trace=Trace([]), analysis=None, kept=()), 40, 9), 40, 9)
