"""What a frame costs as a run gets long, and what 10,000 parameters cost. Run `python -m benchmarks.frames [VIEW ...]`.

Each view is shown headless at the size that it has on a 160x48 screen, while four chains grow by a row a frame at
twenty frames a second. Times are processor time, which a busy machine disturbs far less than the clock.
"""

import asyncio
import sys
import time
from collections import defaultdict
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from mcmc_tui.ui.scene import KeptRun
from mcmc_tui.ui.views import VIEWS
from tests.views.stage import Stage
from tests.views.traces import cut_at, normal_trace, scene_of

SIZE, PANE_SIZE = (122, 43), (120, 16)
LENGTHS = 10_000, 1_000_000
FRAMES, FRAME_SECONDS = 200, 0.05
SLUGS = "overview", "summary", "pairs", "mixing", "sampler", "compare"


def long_run(rows):
    """With a divergence in every 200 rows."""
    trace = normal_trace(rows=rows + FRAMES, warmup=1000)
    for flags in trace.statistic("diverging"):
        flags[:] = np.random.default_rng(0).random(len(flags)) < 0.005
    return trace


def clocks():
    """Milliseconds of the thread that draws, and of all threads."""
    return 1000 * np.array([time.thread_time(), time.process_time()])


async def frame_costs(slug, trace, scene, rows):
    """Of a frame, and of choosing another parameter; each on the thread that draws and on all."""
    async with Stage.showing(slug, replace(scene, trace=cut_at(trace, rows)), SIZE) as stage:
        before = clocks()
        for frame in range(1, FRAMES + 1):
            stage.show(trace=cut_at(trace, rows + frame))
            await asyncio.sleep(FRAME_SECONDS)
        a_frame = (clocks() - before) / FRAMES
        await stage.press()
        before = clocks()
        stage.show(parameter="scale")
        await stage.view.settled()
        await stage.wait_for_refresh()
        return a_frame, clocks() - before


def picture_cost(pane, trace, scene, rows):
    """Of one picture of a live pane, with no resting between them."""
    scenes = [replace(scene, trace=cut_at(trace, rows + frame)) for frame in range(FRAMES + 1)]
    pane.picture(scenes[0], *PANE_SIZE)
    before = clocks()
    for grown in scenes[1:]:
        pane.picture(grown, *PANE_SIZE)
    return (clocks() - before)[0] / FRAMES


async def long_runs(slugs):
    costs, pictures = {}, defaultdict(list)
    for rows in LENGTHS:
        trace = long_run(rows)
        scene = scene_of(trace)
        scene = replace(scene, kept=(KeptRun("before", trace, scene.analysis),))
        for slug in slugs:
            costs[slug, rows] = await frame_costs(slug, trace, scene, rows)
            for pane in (pane for row in VIEWS[slug]().rows() for pane in row if pane.is_live):
                pictures[f"{slug}: {pane.label}"].append(picture_cost(pane, trace, scene, rows))
    print(f"ms at {LENGTHS[0]:,} and {LENGTHS[1]:,} draws a chain")
    print(f"{'':10}{'frame, drawing thread':>24}{'frame, all threads':>24}{'new parameter, drawing':>26}{'all':>14}")
    for slug in slugs:
        (short, short_key), (long, long_key) = (costs[slug, rows] for rows in LENGTHS)
        frames = "".join(f"{a:10.2f}{b:7.2f}  x{b / a:4.2f}" for a, b in zip(short, long, strict=True))
        print(f"{slug:10}{frames}{short_key[0]:19.0f}{long_key[0]:7.0f}{short_key[1]:7.0f}{long_key[1]:7.0f}")
    print("\nms for each picture of a live pane")
    for name, (short, long) in pictures.items():
        print(f"{name:36}{short:6.2f}{long:6.2f}  x{long / short:4.2f}")


async def many_parameters():
    trace = normal_trace([f"beta[{index}]" for index in range(10_000)], rows=60, warmup=0, divergences=[])
    async with Stage.showing("summary", scene_of(trace), SIZE) as stage:
        actions = {
            "scroll a row": lambda _: stage.view.action_move(1),
            "scroll a page": lambda _: stage.view.action_turn(1),
            "sort": lambda _: stage.view.action_sort(1),
            "filter": lambda turn: stage.show(search="beta[123"[: turn % 8 + 1]),
        }
        print("\nms in the Summary of 10,000 parameters: median, 95th percentile")
        for name, act in actions.items():
            times = []
            for turn in range(60):
                before = clocks()
                act(turn)
                await asyncio.sleep(FRAME_SECONDS)
                times.append((clocks() - before)[1])
            print(f"{name:16}{np.median(times):6.1f}{np.quantile(times, 0.95):6.1f}")


if __name__ == "__main__":
    with threadpool_limits(1):  # as in the app
        asyncio.run(long_runs(sys.argv[1:] or SLUGS))
        asyncio.run(many_parameters())
