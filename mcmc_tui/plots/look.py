"""Glyph sets and palettes. A plot names the role of each cell (its Ink), and the Look says how that appears."""

import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import cycle, islice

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
    EXACT_ON_DRAWS = 13
    SHADE = 14  # the faintest of SHADES
    SERIES = SHADE + SHADES  # the first of SERIES_COLOURS
    FADED = SERIES + SERIES_COLOURS
    SERIES_ON_WASH = FADED + SERIES_COLOURS
    EXACT_ON_WASH = SERIES_ON_WASH + SERIES_COLOURS
    EXACT_ON_WARMUP = EXACT_ON_WASH + 1
    WASH = EXACT_ON_WARMUP + 1  # a solid tint that lines can lie on


def series_ink(index: int, *, faded: bool = False) -> int:
    """The ink of a chain, or of a run among those compared."""
    return (Ink.FADED if faded else Ink.SERIES) + index % SERIES_COLOURS


@dataclass(frozen=True)
class Palette:
    """Rich styles. Where there are several, commas part them."""

    label: str
    axis: str
    warmup: str
    band: str
    wash: str
    draws: str
    exact: str
    divergent: str
    verdicts: str  # good, note, problem
    shades: str
    series: str
    faded: str
    coloured: bool = True

    @cached_property
    def styles(self) -> list[str]:
        """The style of each ink."""
        roles = [self.label, self.axis, self.warmup, self.band, self.draws, self.exact, self.divergent, self.verdicts]
        on_draws, on_warmup = self._exact_on(self.draws), self._exact_on(self.warmup)
        styles = ["none", "bold", *roles, "reverse", on_draws, self.shades]
        series, faded = _cycled(self.series), _cycled(self.faded)
        washed = [f"{style} on {self.wash}" if self.coloured else style for style in (*series, self.exact)]
        return ", ".join([*styles, *series, *faded, *washed, on_warmup, self.wash]).split(", ")

    def _exact_on(self, bars: str) -> str:
        return f"{self.exact} on {bars}" if self.coloured else "reverse"


def _cycled(styles: str) -> list[str]:
    return list(islice(cycle(styles.split(", ")), SERIES_COLOURS))


# Series colours follow Okabe and Ito's set, which colour-blind readers can tell apart. Red is kept for
# divergences, which also have a mark of their own.
DARK = Palette(
    label="#9aa3ad",
    axis="#565e68",
    warmup="#6f7782",
    band="#465d75",
    wash="#1f3347",
    draws="#3a7ab0",
    exact="bold #ffffff",
    divergent="bold #ff5252",
    verdicts="#3cc9a0, #f0b429, bold #ff6b6b",
    shades="#3c72a8, #4790c8, #5fb0e6, #94d0f7, #dcf1ff",
    series="#56b4e9, #f0a830, #26bf94, #d98cc0, #f0e442, #8290ff, #c9cfd6, #b98a5e",
    faded="#3d637b, #7b6034, #2a6859, #72536a, #7b773b, #4f5583, #6b6f74, #665345",
)
LIGHT = Palette(
    label="#555d66",
    axis="#9aa1a9",
    warmup="#9aa1a9",
    band="#93adc6",
    wash="#bcd3e6",
    draws="#6fa8d6",
    exact="bold #101010",
    divergent="bold #d40f1f",
    verdicts="#007a5a, #9a5b00, bold #c01020",
    shades="#6ba3d3, #4a8cc7, #2b72b2, #15578f, #06335c",
    series="#0072b2, #c77700, #008a63, #b0508f, #7d7500, #4a44c4, #40464d, #8a5527",
    faded="#85aec8, #d0b085, #85b8a9, #c8a2bb, #b5b185, #a09dcf, #9c9ea1, #b8a393",
)
SIXTEEN_DARK = Palette(
    label="white",
    axis="bright_black",
    warmup="bright_black",
    band="bright_black",
    wash="blue",
    draws="blue",
    exact="bold bright_white",
    divergent="bold bright_red",
    verdicts="green, yellow, bold bright_red",
    shades="bright_blue, bright_blue, cyan, bright_cyan, bright_white",
    series="bright_cyan, yellow, bright_green, bright_magenta, bright_blue, bright_yellow, cyan, magenta",
    faded="bright_black",
)
SIXTEEN_LIGHT = Palette(
    label="bright_black",
    axis="bright_black",
    warmup="bright_black",
    band="white",
    wash="white",
    draws="cyan",
    exact="bold black",
    divergent="bold red",
    verdicts="green, magenta, bold red",
    shades="cyan, cyan, bright_blue, blue, black",
    series="blue, yellow, green, magenta, cyan, bright_black, bright_blue, bright_magenta",
    faded="bright_black",
)
NO_COLOUR = Palette(
    label="none",
    axis="dim",
    warmup="dim",
    band="dim",
    wash="dim",
    draws="none",
    exact="bold",
    divergent="bold",
    verdicts="none, underline, bold underline",
    shades="dim, dim, none, none, bold",
    series="none",
    faded="dim",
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


def _braille(pattern: int) -> str:
    bits = (0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80)
    return chr(0x2800 + sum(bit for dot, bit in enumerate(bits) if pattern >> dot & 1)) if pattern else " "


BRAILLE = Glyphs("braille", 2, 4, "".join(map(_braille, range(256))), " ▁▂▃▄▅▆▇█")
BLOCK = Glyphs("block", 2, 2, " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█", BRAILLE.rising)
ASCII = Glyphs("ascii", 1, 3, " '-\".:,|", " _=#")
GLYPHS = {glyphs.name: glyphs for glyphs in (BRAILLE, BLOCK, ASCII)}

_STAND_INS = "─- ━= │| ┊: ┄. └+ ┤+ ┬+ ×x ·. •* ●O ■# ▲^ ▼v ▴^ ▾v ◂< ▸> …~ ✓+ ✗x ↔~ █# ○o ╌-"
_SEVEN_BIT = str.maketrans({pair[0]: pair[1] for pair in _STAND_INS.split()} | {"±": "+-"})


@dataclass(frozen=True)
class Look:
    glyphs: Glyphs = BRAILLE
    palette: Palette = DARK

    def text(self, text: str) -> str:
        """`text` as it may be shown: nothing that a terminal would act on, and 7-bit under ascii glyphs."""
        shown = printable(text)
        if self.glyphs is not ASCII or shown.isascii():
            return shown
        shown = unicodedata.normalize("NFC", shown).replace(" · ", " - ")
        return shown.translate(_SEVEN_BIT).encode("ascii", "backslashreplace").decode()


def choose_look(glyphs: str = "braille", *, dark: bool = True, colours: int = 256) -> Look:
    """`colours` is how many the terminal shows: 0 under NO_COLOR, 16, or more."""
    if not colours:
        return Look(GLYPHS[glyphs], NO_COLOUR)
    on_dark, on_light = (SIXTEEN_DARK, SIXTEEN_LIGHT) if colours <= 16 else (DARK, LIGHT)
    return Look(GLYPHS[glyphs], on_dark if dark else on_light)
