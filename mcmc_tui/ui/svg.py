"""The screen as an SVG that looks the same in any viewer.

Dots, blocks and lines are drawn as shapes, and each letter is put in its cell, so no font is needed or fetched.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from rich.cells import split_graphemes
from rich.color import blend_rgb
from rich.segment import Segment
from rich.style import Style
from rich.terminal_theme import TerminalTheme

from mcmc_tui.plots.look import BLOCK, BRAILLE

_WIDTH, _HEIGHT, _MARGIN = 8, 16, 8  # pixels of a cell, and around the screen
_FONTS = "ui-monospace,'SF Mono',Menlo,Consolas,'DejaVu Sans Mono',monospace"
_PENS = {
    "background": 'shape-rendering="crispEdges" fill="{}"',
    "block": 'shape-rendering="crispEdges" fill="{}"',
    "line": 'fill="none" stroke="{}"',
    "dots": 'stroke-width="3" stroke-linecap="round" stroke="{}"',
}


def _box(left: int, top: int, width: int, height: int) -> str:
    """Like every shape here, a path from the cell's top left corner. This one ends there too."""
    return f"m{left} {top}h{width}v{height}h{-width}zm{-left} {-top}"


def _dots(pattern: int) -> str:
    places = [(2 + 4 * (dot % 2), 2 + 4 * (dot // 2)) for dot in range(8) if pattern >> dot & 1]
    return "".join(f"m{x - a} {y - b}h0" for (a, b), (x, y) in zip([(0, 0), *places], places, strict=False))


def _quadrants(pattern: int) -> str:
    return "".join(_box(4 * (dot % 2), 8 * (dot // 2), 4, 8) for dot in range(4) if pattern >> dot & 1)


_LINES = {
    "─": "m0 8.5h8",
    "│": "m4.5 0v16",
    "╭": "m4.5 16v-4q0-3.5 3.5-3.5",
    "╮": "m4.5 16v-4q0-3.5-3.5-3.5h-1",
    "╰": "m4.5 0v5q0 3.5 3.5 3.5",
    "╯": "m4.5 0v5q0 3.5-3.5 3.5h-1",
    "└": "m4.5 0v8.5h3.5",
    "┤": "m4.5 0v16m0-7.5h-4.5",
    "┬": "m0 8.5h8m-3.5 0v7.5",
    "╌": "m1 8.5h2m2 0h2",
    "┄": "m0 8.5h1m2 0h1m2 0h1",
    "┊": "m4.5 1v2m0 2v2m0 2v2m0 2v2",
}
_SHAPES = {
    **{glyph: ("dots", _dots(pattern)) for pattern, glyph in enumerate(BRAILLE.dots) if pattern},
    **{glyph: ("block", _quadrants(pattern)) for pattern, glyph in enumerate(BLOCK.dots) if pattern},
    **{glyph: ("block", _box(0, 16 - 2 * part, 8, 2 * part)) for part, glyph in enumerate(BLOCK.rising) if part},
    **{glyph: ("line", path) for glyph, path in _LINES.items()},
    "━": ("block", _box(0, 7, 8, 3)),
    "┃": ("block", _box(3, 0, 3, 16)),
}


class _Cell(NamedTuple):
    text: str
    left: int
    width: int
    colour: str
    background: str
    bold: bool


def screen_svg(rows: Sequence[Iterable[Segment]], columns: int, theme: TerminalTheme, title: str) -> str:
    """`theme` gives the default colours and the sixteen named ones."""
    paths: dict[str, dict[str, list[str]]] = {pen: defaultdict(list) for pen in _PENS}
    texts: list[str] = []
    ground = theme.background_color.hex
    for number, row in enumerate(rows):
        top, cells = _MARGIN + number * _HEIGHT, list(_cells(row, theme))
        for colour, run in groupby(cells, lambda cell: cell.background):
            if colour != ground:
                first, *rest = run
                width = sum(cell.width for cell in (first, *rest))
                paths["background"][colour].append(f"M{first.left} {top}h{width}v{_HEIGHT}h{-width}z")
        for cell in (cell for cell in cells if cell.text in _SHAPES):
            pen, shape = _SHAPES[cell.text]
            paths[pen][cell.colour].append(f"M{cell.left} {top}{shape}")
        texts += _texts(cells, top)
    width, height = columns * _WIDTH + 2 * _MARGIN, len(rows) * _HEIGHT + 2 * _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{width}" height="{height}" rx="{_MARGIN}" fill="{ground}"/>',
        *(f'<path {_PENS[pen].format(ink)} d="{"".join(d)}"/>' for pen in paths for ink, d in paths[pen].items()),
        f'<g font-family="{_FONTS}" font-size="13" text-anchor="middle" style="font-variant-ligatures:none">',
        *texts,
        "</g></svg>\n",
    ]
    return "\n".join(lines)


def _cells(row: Iterable[Segment], theme: TerminalTheme) -> Iterator[_Cell]:
    left = _MARGIN
    for text, style, _ in row:
        paint = _paint(style or Style(), theme)
        for start, end, width in split_graphemes(text)[0]:
            yield _Cell(text[start:end], left, width * _WIDTH, *paint)
            left += width * _WIDTH


def _paint(style: Style, theme: TerminalTheme) -> tuple[str, str, bool]:
    colour = style.color.get_truecolor(theme) if style.color else theme.foreground_color
    background = style.bgcolor.get_truecolor(theme, foreground=False) if style.bgcolor else theme.background_color
    if style.reverse:
        colour, background = background, colour
    return (blend_rgb(colour, background, 0.4) if style.dim else colour).hex, background.hex, bool(style.bold)


def _texts(cells: Sequence[_Cell], top: int) -> Iterator[str]:
    """A word an element, and a span a letter: librsvg reads only the first of a list of places."""

    def word(cell: _Cell) -> tuple[bool, str, bool]:
        return cell.text != " " and cell.text not in _SHAPES, cell.colour, cell.bold

    for (written, colour, bold), run in groupby(cells, word):
        if written:
            letters = "".join(f'<tspan x="{cell.left + cell.width // 2}">{escape(cell.text)}</tspan>' for cell in run)
            weight = ' font-weight="bold"' * bold
            yield f'<text y="{top + 13}" fill="{colour}"{weight}>{letters}</text>'
