"""The last step of `--glyphs ascii`: whatever any widget drew leaves as 7-bit text of the same width."""

import unicodedata
from functools import lru_cache

from rich.cells import cell_len, split_graphemes
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_LIKENESSES = {
    "-": "─╌┄╴╶–—−·",
    "=": "━═╸╺",
    "|": "│┃║╎┆▏▕▎▊▌▐",
    "_": "▁",
    " ": "▔",
    "x": "×✗",
    "*": "•●◆✓",
    "o": "○",
    ">": "▸▶→›≥",
    "<": "◂◀←‹≤",
    "^": "▲▴↑",
    "v": "▼▾↓",
    "~": "…≈±",
    "'": "‘’",
    '"': "“”",
}
_PLAIN = {character: plain for plain, characters in _LIKENESSES.items() for character in characters}


@lru_cache(4096)
def _plain(grapheme: str) -> str:
    """The nearest ASCII, in as many cells."""
    first = unicodedata.normalize("NFKD", grapheme)[0]
    if grapheme in _PLAIN:
        first = _PLAIN[grapheme]
    elif "\u2500" <= first < "\u2580":  # box drawing
        first = "+"
    elif "\u2580" <= first < "\u25a0":  # blocks
        first = "#"
    return (first if first.isascii() else "?") * cell_len(grapheme)


def seven_bit(text: str) -> str:
    if text.isascii():
        return text
    return "".join(_plain(text[start:end]) for start, end, _ in split_graphemes(text)[0])


class SevenBit(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(seven_bit(text), style, control) for text, style, control in segments]
