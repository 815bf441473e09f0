"""The screens that are kept as pictures. `python -m tests.app.gallery` redraws screenshots/ and the snapshots.

A snapshot must hold on any processor, so it shows stored draws, or a random walk, whose last bits never grow.
"""

import asyncio
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mcmc_tui.ui.capture import as_svg, as_text
from tests.app.driving import NARROW, STORED, WIDE, exploring, stored

SNAPSHOTS, SCREENSHOTS = Path(__file__).parent / "snapshots", Path(__file__).parents[2] / "screenshots"


@dataclass(frozen=True)
class Shot:
    """`script` is keys, with spaces between. `=TEXT` types the text, in place of what is there, and enters it."""

    script: str = ""
    run: str = "centered"
    size: tuple[int, int] = WIDE
    theme: str = "dark"
    glyphs: str = "braille"

    async def take(self, picture):
        async with exploring(stored(self.run), self.size, theme=self.theme, glyphs=self.glyphs) as user:
            await user.do()
            for step in self.script.split():
                typed = step[1:].format(stored=STORED)
                await user.do(*([*typed, "enter"] if step.startswith("=") else [step]))
            return picture(user.app)


COMPARE = "ctrl+o enter ={stored}/noncentered.nc 7"
SCRIPTS = {
    "overview": {},
    "summary": {"script": "2"},
    "pairs": {"script": "p"},
    "mixing": {"script": "4"},
    "sampler": {"script": "5"},
    "steps": {"script": "6 enter enter enter", "run": "islands"},
    "compare": {"script": COMPARE},
    "sweep": {"script": "S =draws =200,800 tab =3", "run": "islands"},
    "findings": {"script": "F"},
    "settings": {"script": "s down down down =2"},
    "islands": {"run": "islands"},
    "ascii": {"run": "noncentered", "glyphs": "ascii"},
}
KEPT = {
    **{
        SNAPSHOTS / f"{name}-{size[0]}x{size[1]}.txt": Shot(**script, size=size)
        for name, script in SCRIPTS.items()
        for size in (NARROW, WIDE)
    },
    SCREENSHOTS / "overview.svg": Shot(size=(132, 40)),
    **{
        SCREENSHOTS / f"{name}.svg": Shot(**SCRIPTS[name])
        for name in ("summary", "pairs", "mixing", "sampler", "compare", "findings")
    },
    SCREENSHOTS / "light.svg": Shot(run="noncentered", size=(132, 40), theme="light"),
    SCREENSHOTS / "narrow.svg": Shot(size=NARROW),
}
# These sample afresh with NUTS, so they differ between processors and no test compares them.
LIVE = {
    SCREENSHOTS / "steps.svg": Shot("6 d enter", size=(132, 40)),
    SCREENSHOTS / "sweep.svg": Shot("S =target_accept enter"),
}


def picture_for(path):
    return asyncio.run((KEPT | LIVE)[path].take(as_svg if path.suffix == ".svg" else as_text))


def redraw(names):
    for path in KEPT | LIVE:
        if not names or any(name in path.name for name in names):
            path.parent.mkdir(exist_ok=True)
            path.write_text(picture_for(path), encoding="utf-8")
            print(path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MCMC_TUI_DATA"] = folder
        os.environ.pop("NO_COLOR", None)
        redraw(sys.argv[1:])
