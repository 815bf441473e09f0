"""The screens that are kept as pictures. `python -m tests.app.gallery [NAME ...]` redraws them.

Screenshots are of fresh runs. A snapshot must hold on any processor, so it shows stored draws, or a walk on the
islands, which has no last bits to differ in.
"""

import asyncio
import os
import sys
import tempfile
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from mcmc_tui.diagnostics.scan import outcome_of
from mcmc_tui.runs.spec import plan
from mcmc_tui.ui.capture import as_svg, as_text
from tests.app.driving import NARROW, STORED, WIDE, exploring, stored

SNAPSHOT_FOLDER, SCREENSHOT_FOLDER = Path(__file__).parent / "snapshots", Path(__file__).parents[2] / "screenshots"
CENTERED, FOR_A_PAGE = "eight-schools-centered", (132, 44)
SEED = 3  # of the screenshots


@dataclass(frozen=True)
class Shot:
    run: str  # a target to sample, or a stored run
    script: str = ""  # keys, with spaces between; =TEXT types the text and enters it
    size: tuple[int, int] = WIDE
    theme: str = "dark"
    glyphs: str = "braille"

    async def take(self, picture):
        is_stored = self.run.endswith(".nc")
        opening = stored(Path(self.run).stem) if is_stored else plan(self.run, seed=SEED)
        with mock.patch("mcmc_tui.runs.sweep.outcome_of", untimed) if is_stored else nullcontext():
            async with exploring(opening, self.size, theme=self.theme, glyphs=self.glyphs) as user:
                await user.do()
                for step in self.script.split():
                    await user.do(*([*step[1:].format(stored=STORED), "enter"] if step.startswith("=") else [step]))
                return picture(user.app)


def untimed(trace):
    trace.info.sampling_seconds = 1.0
    return outcome_of(trace)


SCENES = {
    "overview": ("centered.nc", ""),
    "summary": ("centered.nc", "2"),
    "pairs": ("centered.nc", "p"),
    "mixing": ("centered.nc", "4"),
    "sampler": ("centered.nc", "5"),
    "steps": ("islands.nc", "6 enter enter enter"),
    "compare": ("centered.nc", "ctrl+o enter ={stored}/noncentered.nc 7"),
    "sweep": ("islands.nc", "S =draws =200,800"),
    "findings": ("centered.nc", "F"),
    "settings": ("centered.nc", "s down down down =2"),
    "islands": ("islands.nc", ""),
}
SNAPSHOTS = {
    **{
        f"{name}-{size[0]}x{size[1]}.txt": Shot(*scene, size)
        for name, scene in SCENES.items()
        for size in (NARROW, WIDE)
    },
    "ascii.txt": Shot("noncentered.nc", size=NARROW, glyphs="ascii"),
    "block.txt": Shot("noncentered.nc", size=NARROW, glyphs="block"),
    "dark.svg": Shot("centered.nc", size=NARROW),
    "light.svg": Shot("centered.nc", size=NARROW, theme="light"),
}
SCREENSHOTS = {
    "overview.svg": Shot(CENTERED, size=FOR_A_PAGE),
    "summary.svg": Shot(CENTERED, "2", FOR_A_PAGE),
    "pairs.svg": Shot(CENTERED, "p"),
    "mixing.svg": Shot(CENTERED, "4"),
    "sampler.svg": Shot(CENTERED, "5"),
    "steps.svg": Shot("banana", "6 enter enter enter", FOR_A_PAGE),
    "compare.svg": Shot(CENTERED, "f"),
    "sweep.svg": Shot(CENTERED, "S =target_accept enter"),
    "findings.svg": Shot(CENTERED, "F", FOR_A_PAGE),
    "light.svg": Shot("eight-schools-noncentered", size=FOR_A_PAGE, theme="light"),
    "narrow.svg": Shot(CENTERED, size=NARROW),
}


def picture_of(name, shot):
    return asyncio.run(shot.take(as_svg if name.endswith(".svg") else as_text))


def redraw(wanted):
    for folder, shots in ((SNAPSHOT_FOLDER, SNAPSHOTS), (SCREENSHOT_FOLDER, SCREENSHOTS)):
        folder.mkdir(exist_ok=True)
        for name, shot in shots.items():
            if any(word in f"{folder.name}/{name}" for word in wanted):
                (folder / name).write_text(picture_of(name, shot), encoding="utf-8")
                print(folder / name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["MCMC_TUI_DATA"] = data
        os.environ.pop("NO_COLOR", None)
        redraw(sys.argv[1:] or [""])
