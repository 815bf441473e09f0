"""Glyph sets and palettes. A plot names the role of each cell (its Ink), and the Look says how that appears."""

import unicodedata
from dataclasses import dataclass
from enum import IntEnum

from mcmc_tui.text import printable

SERIES_COLOURS = 8
SHADES = 5


class Ink(IntEnum):
    PLAIN = 0
    STRONG = 1
    LABEL = 2
    AXIS = 3
    WARMUP = 4
    BAND = 5
    DRAWS = 6  # of all chains together
    EXACT = 7
    DIVERGENT = 8
    GOOD = 9
    NOTE = 10
    PROBLEM = 11
    CURSOR = 12
    SHADE = 13  # the faintest of SHADES
    SERIES = SHADE + SHADES  # the first of SERIES_COLOURS


def series_ink(index: int) -> int:
    """The ink of a chain, or of a run among those compared."""
    return Ink.SERIES + index % SERIES_COLOURS


@dataclass(frozen=True)
class Palette:
    styles: tuple[str, ...]  # a Rich style for each ink
    coloured: bool = True


def _palette(roles: str, shades: str, series: str, *, coloured: bool = True) -> Palette:
    return Palette(tuple(f"none, bold, {roles}, reverse, {shades}, {series}".split(", ")), coloured)


# Series colours follow Okabe and Ito's set, which colour-blind readers can tell apart. Red is kept for
# divergences, which also have a mark of their own.
DARK = _palette(
    "#9aa3ad, #5a626c, #6f7782, #3f5468, #5aa2d8, bold #f5e6a8, bold #ff5252, #3cc9a0, #f0b429, bold #ff6b6b",
    "#37699b, #4488c0, #5aa9e0, #8ccbf5, #d2edff",
    "#56b4e9, #f0a830, #26bf94, #d98cc0, #f0e442, #8290ff, #c9cfd6, #b98a5e",
)
LIGHT = _palette(
    "#555d66, #9aa1a9, #8d949c, #a9bfd3, #3d85c0, bold #3b2a00, bold #d40f1f, #007a5a, #9a5b00, bold #c01020",
    "#7fb0da, #5594cc, #2f76b5, #15578f, #06335c",
    "#0072b2, #c77700, #008a63, #b0508f, #7d7500, #4a44c4, #40464d, #8a5527",
)
SIXTEEN_DARK = _palette(
    "white, bright_black, bright_black, bright_black, cyan, bold bright_yellow, bold bright_red, green, yellow, "
    "bold bright_red",
    "bright_blue, bright_blue, cyan, bright_cyan, bright_white",
    "bright_cyan, yellow, bright_magenta, bright_white, bright_blue, bright_green, cyan, magenta",
)
SIXTEEN_LIGHT = _palette(
    "bright_black, bright_black, bright_black, white, bright_blue, bold black, bold red, green, magenta, bold red",
    "cyan, cyan, bright_blue, blue, black",
    "blue, yellow, magenta, black, cyan, green, bright_blue, bright_magenta",
)
NO_COLOUR = _palette(
    "none, dim, dim, dim, none, bold, bold, none, underline, bold",
    "dim, dim, none, none, bold",
    ", ".join(["none"] * SERIES_COLOURS),
    coloured=False,
)


@dataclass(frozen=True)
class Glyphs:
    """A cell is `across` x `down` dots. Dot (row, column) is bit `row * across + column` of an index into `dots`."""

    name: str
    across: int
    down: int
    dots: str
    rising: str  # a cell filled from its foot, from empty to full
    widening: str  # the same from its left
    shading: str  # from empty to dense


def _braille(pattern: int) -> str:
    bits = (0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80)
    return chr(0x2800 + sum(bit for dot, bit in enumerate(bits) if pattern >> dot & 1)) if pattern else " "


BRAILLE = Glyphs("braille", 2, 4, "".join(map(_braille, range(256))), " ▁▂▃▄▅▆▇█", " ▏▎▍▌▋▊▉█", " ░▒▓█")
BLOCK = Glyphs("block", 2, 2, " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█", BRAILLE.rising, BRAILLE.widening, BRAILLE.shading)
ASCII = Glyphs("ascii", 1, 3, " '-\".:,|", " _=#", " -#", " .:+#")
GLYPHS = {glyphs.name: glyphs for glyphs in (BRAILLE, BLOCK, ASCII)}

_SEVEN_BIT = str.maketrans(
    "─━│┃┊┆╌┄└┤┬┴├┼×·•●○◆■▲▼◀▶▸…±✓✗←→↑↓−≥≤░▒▓█",
    "-=||::--++++++x.*Oo+#^v<>>~~+x<>^v-><.:+#",
)


@dataclass(frozen=True)
class Look:
    glyphs: Glyphs = BRAILLE
    palette: Palette = DARK

    def text(self, text: str) -> str:
        """`text` as it may be shown: nothing that a terminal would act on, and 7-bit under ascii glyphs."""
        shown = printable(text)
        if self.glyphs is not ASCII or shown.isascii():
            return shown
        return unicodedata.normalize("NFC", shown).translate(_SEVEN_BIT).encode("ascii", "backslashreplace").decode()


def choose_look(glyphs: str = "braille", *, dark: bool = True, colours: int = 256) -> Look:
    """`colours` is how many the terminal shows: 0 under NO_COLOR, 16, or more."""
    if not colours:
        return Look(GLYPHS[glyphs], NO_COLOUR)
    on_dark, on_light = (SIXTEEN_DARK, SIXTEEN_LIGHT) if colours <= 16 else (DARK, LIGHT)
    return Look(GLYPHS[glyphs], on_dark if dark else on_light)
