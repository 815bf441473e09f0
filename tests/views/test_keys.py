"""The views in a running app, driven by keys."""

import asyncio
import threading
from functools import wraps

import pytest

from mcmc_tui.diagnostics import series
from mcmc_tui.runs.executors import Threads
from mcmc_tui.runs.spec import plan
from mcmc_tui.runs.sweep import Sweep
from mcmc_tui.ui.scene import KeptRun
from mcmc_tui.ui.views import VIEWS
from tests.views.stage import Stage
from tests.views.traces import DIVERGENCES, cut_at, normal_trace, scene_of

LARGE, SMALL = (128, 43), (80, 19)


def awaited(test):
    return wraps(test)(lambda **arguments: asyncio.run(test(**arguments)))


@awaited
async def test_the_cursor_walks_the_divergences_and_replays_one():
    async with Stage.showing("overview", scene_of(normal_trace()), LARGE) as stage:
        await stage.press("enter", "d", "enter", "d", "enter", "d", "enter", "d", "D")
        assert stage.replays == DIVERGENCES
        assert "chain 4, draw 321" in stage.text()
        await stage.change(trace=normal_trace(rows=430, seed=1))
        assert "chain 4, draw" not in stage.text()


@awaited
async def test_zoom_and_pan_stay_within_the_run():
    async with Stage.showing("overview", scene_of(normal_trace()), LARGE) as stage:
        whole = stage.text()
        for keys, window in [("i", (125, 375)), (["right"] * 3, (250, 500)), ("iiiiii", (365, 385)), ("o", (355, 395))]:
            await stage.press(*keys)
            assert stage.view.scene.controls.window == window
        await stage.press("d")
        assert stage.view.scene.controls.window == (400, 440)
        assert "420" in stage.text()
        await stage.press("0")
        assert stage.text() == whole


@pytest.mark.parametrize("slug", VIEWS)
@awaited
async def test_on_a_small_screen_every_pane_is_a_few_pages_away(slug):
    async with Stage.showing(slug, scene_of(normal_trace()), SMALL) as stage:
        seen = set()
        for _ in stage.view.pages():
            seen |= {pane for pane in stage.view.panes if pane.display and pane.canvas.height >= 3}
            await stage.press("v")
        assert seen == {pane for row in stage.view.rows() for pane in row}


@awaited
async def test_the_summary_scrolls_sorts_and_filters():
    trace = normal_trace([f"p[{index}]" for index in range(300)], rows=20, warmup=0, divergences=[])
    async with Stage.showing("summary", scene_of(trace), SMALL) as stage:
        await stage.press("greater_than_sign", "down", "down")
        assert stage.scene.parameter == "p[2]"
        await stage.press("end", "up")
        assert "▸p[298]" in stage.text() and "286 to 300 of 300" in stage.text()
        await stage.press("greater_than_sign", "exclamation_mark", "down")
        assert stage.scene.parameter == trace.names[stage.scene.analysis.summary.mean.argmax()]
        await stage.change(search="P[17")
        assert stage.text().count("p[17") == 11 and "p[18" not in stage.text()
        await stage.change(search="[bold]")
        assert "No parameter matches [bold]" in stage.text()


@awaited
async def test_arrows_visit_every_pair_of_the_grid():
    async with Stage.showing("pairs", scene_of(normal_trace()), LARGE) as stage:
        visited = set()
        for _ in range(3):
            await stage.press("right")
            visited.add(frozenset((stage.scene.parameter, stage.scene.partner)))
            assert f"{stage.scene.parameter} against {stage.scene.partner}" in stage.text()
        assert len(visited) == 3


@awaited
async def test_any_four_runs_can_be_compared():
    kept = tuple(KeptRun(f"try {seed}", normal_trace(seed=seed)) for seed in range(1, 6))
    async with Stage.showing("compare", scene_of(normal_trace(), kept=kept), LARGE) as stage:
        assert "━ 1 try 1" not in stage.text()
        await stage.press("right", "u")
        assert "━ 1 try 1" not in stage.text()
        await stage.press("left", "u", "right", "u")
        assert stage.view.scene.controls.runs == (0, 2, 3, 4)
        assert "━ 1 try 1" in stage.text()


@awaited
async def test_a_sweep_fills_in_as_its_runs_finish():
    sweep = Sweep(plan("poisson", "metropolis", seed=1, warmup=50, draws=200), "proposal_scale", ["0.1", "1"], 2)
    async with Stage.showing("sweep", scene_of(normal_trace()), LARGE) as stage:
        assert "Press S" in stage.text()
        await stage.change(sweep=sweep)
        assert "0 of 4 runs" in stage.text() and "No run has finished" in stage.text()
        with Threads(1) as workers:
            sweep.work(workers)
        await stage.change()
        assert "exact 2.35" in stage.text() and "Only Hamiltonian samplers can diverge" in stage.text()


@awaited
async def test_names_are_text_in_borders_too():
    names = ("[red]x[/red]", "\x1b[2J北京")
    async with Stage.showing("overview", scene_of(normal_trace(names)), LARGE) as stage:
        assert "[red]x[/red] against \\x1b[2J北京" in stage.text()


@awaited
async def test_diagnostics_run_aside_and_catch_up(monkeypatch):
    threads, ess_growth, trace = set(), series.ess_growth, normal_trace()

    def watched(draws):
        threads.add(threading.current_thread())
        return ess_growth(draws)

    monkeypatch.setattr(series, "ess_growth", watched)
    async with Stage.showing("mixing", scene_of(cut_at(trace, 200)), LARGE) as stage:
        await stage.change(trace=trace)
        assert f"bulk {int(ess_growth(trace.parameter('a')).bulk[-1]):,}" in stage.text()
    assert threads and threading.main_thread() not in threads


@awaited
async def test_a_slow_answer_does_not_leave_the_old_picture_under_the_new_name(monkeypatch):
    release, ess_growth = threading.Event(), series.ess_growth
    async with Stage.showing("mixing", scene_of(normal_trace()), LARGE) as stage:
        monkeypatch.setattr(series, "ess_growth", lambda draws: release.wait(60) and ess_growth(draws))
        stage.show(parameter="b")
        async with asyncio.timeout(30):
            while "bulk" in stage.text():
                await stage.pilot.pause()
        assert "Working" in stage.text()
        release.set()
        await stage.press()
        assert "bulk" in stage.text()
