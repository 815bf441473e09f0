import csv
import shutil
from pathlib import Path

import numpy as np

from mcmc_tui import formats
from mcmc_tui.runs.files import Files
from mcmc_tui.runs.run import sample_here
from tests.app.driving import NARROW, STORED, driven, exploring, same_draws, short, stored


@driven
async def test_saving_never_replaces_a_file_unasked():
    Path("mine.nc").write_text("precious")
    async with exploring(short(), NARROW) as user:
        await user.do()
        for answer in ("enter", "n"):
            await user.press("ctrl+s")
            await user.enter("mine.nc")
            await user.sees("mine.nc exists already")
            await user.do(answer, "escape")
            assert Path("mine.nc").read_text() == "precious"
        await user.press("ctrl+s")
        await user.enter("mine.nc")
        await user.press("y")
        await user.sees("Saved mine.nc")
        assert same_draws(formats.read("mine.nc"), user.job.trace)


@driven
async def test_the_name_offered_is_unused_and_a_missing_folder_is_explained():
    async with exploring(stored("islands")) as user:
        for name in ("islands.nc", "islands-2.nc"):
            await user.press("ctrl+s", "enter")
            await user.sees(f"Saved {name}")
        await user.press("ctrl+s")
        await user.enter("no/where.nc")
        await user.sees("there is no folder no")


@driven
async def test_draws_and_summary_are_exported():
    async with exploring(stored("islands")) as user:
        await user.press("ctrl+e", "enter", "enter")
        await user.sees("Saved islands-draws.csv")
        await user.press("ctrl+e", "down", "enter", "enter")
        await user.sees("Saved islands-summary.csv")
    draws = np.concatenate(stored("islands").parameter("island"))
    assert np.array_equal(np.concatenate(formats.read("islands-draws.csv").parameter("island")), draws)
    (row,) = csv.DictReader(Path("islands-summary.csv").read_text().splitlines())
    assert np.isclose(float(row["mean"]), draws.mean())


@driven
async def test_a_saved_run_is_among_the_recent_ones_and_resumes_to_the_unbroken_draws():
    async with exploring(short()) as user:
        await user.do()
        await user.press("ctrl+s", "enter")
        await user.sees("Saved")
    async with exploring(stored("islands")) as user:
        await user.press("ctrl+o")
        await user.sees("▸ eight-schools-centered +.* ago")
        await user.do("enter")
        await user.press("e")
        await user.enter("250")
        await user.sees("done +250 draws a chain")
    assert same_draws(formats.read("eight-schools-centered.nc"), sample_here(short(draws=250)))


@driven
async def test_a_growing_file_is_followed():
    rows = [f"{chain},{value}\n" for value in np.random.default_rng(1).normal(size=80) for chain in (1, 2)]
    Path("draws.csv").write_text("chain,alpha\n" + "".join(rows[:60]))
    async with exploring(Files([Path("draws.csv")])) as user:
        await user.sees("30 draws a chain")
        with Path("draws.csv").open("a") as file:
            file.write("".join(rows[60:]))
        await user.sees("80 draws a chain")
        await user.until(lambda: user.app.scene.analysis and user.app.scene.analysis.summary.draws == 80)
        await user.press("n")
        await user.sees("not sampled here")


@driven
async def test_only_the_part_asked_for_is_opened_and_reread():
    np.savez("draws.npz", **dict(zip("abc", np.random.default_rng(0).normal(size=(3, 2, 100)), strict=True)))
    async with exploring(Files([Path("draws.npz")], ["a", "c"], discard=30)) as user:
        for keys in ([], ["r"]):
            await user.do(*keys)
            assert user.app.scene.trace.names == ["a", "c"]
            assert [(chain.warmup, chain.draws) for chain in user.app.scene.trace.chains] == [(30, 70)] * 2


@driven
async def test_an_empty_folder_is_waited_on():
    Path("results").mkdir()
    async with exploring(Files([Path("results")])) as user:
        await user.sees("Waiting for the first draws")


@driven
async def test_a_damaged_file_is_named_and_the_earlier_draws_stay():
    shutil.copy(STORED / "centered.nc", "cut.nc")
    with Path("cut.nc").open("r+b") as file:
        file.truncate(3000)
    async with exploring(stored("islands")) as user:
        await user.do("ctrl+o", "enter")
        await user.enter("cut.nc")
        await user.sees(r"could not be read.*\n.*cut\.nc")
        assert user.app.scene.trace.names == ["island"]
