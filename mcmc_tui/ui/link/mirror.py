"""A copy of the screen, to work out the least that a terminal must be sent.

Textual repaints whole lines of a widget, with every colour spelled out, however little has changed.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat

from rich.cells import split_graphemes

MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")
_STYLED_TEXT = re.compile(r"(?:\x1b\]8;[^\x1b]*\x1b\\)*(?:\x1b\[([\d;]*)m)?([^\x1b\n]*)")
_STYLE_PARTS = re.compile(
    r"((?:(?:\d|21|5[1-3]);)*)(38;5;\d+;|38;2(?:;\d+){3};|[39]\d;)?(48;5;\d+;|48;2(?:;\d+){3};|(?:4|10)\d;)?"
)
_NARROW = re.compile("[ -~·×•…─-◯⠀-⣿]*")  # what plots are made of, each one cell wide
_SHORT_GAP = 3  # unchanged cells that cost less to write again than to jump over

Cell = tuple[str, str]  # (text, SGR parameters); the right half of a wide character has no text


class Mirror:
    """`paint` takes what Textual would write. `take` gives what brings the terminal to the same picture."""

    def __init__(self) -> None:
        self._wanted: list[list[Cell]] = []
        self._shown: list[list[Cell | None]] = []
        self._stale: dict[int, None] = {}  # rows, oldest change first

    @property
    def behind(self) -> bool:
        return bool(self._stale)

    def resize(self, width: int, height: int) -> None:
        """Take a new size, and assume nothing of what the terminal shows."""
        rows = self._wanted[:height] + [[]] * (height - len(self._wanted))
        self._wanted = [row[:width] + [(" ", "")] * (width - len(row)) for row in rows]
        self._shown = [[None] * width for _ in range(height)]
        self._stale = dict.fromkeys(range(height))

    def paint(self, output: str) -> None:
        parts = MOVE.split(output)
        for line, column, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            self.put(int(column) - 1, int(line) - 1, cells_of(text))

    def put(self, x: int, y: int, cells: Iterable[Cell]) -> None:
        if y < len(self._wanted):
            row = self._wanted[y]
            fresh = [_blank(cell[1]) if cell[0] == " " else cell for cell in cells][: max(0, len(row) - x)]
            if row[x : x + len(fresh)] != fresh:
                row[x : x + len(fresh)] = fresh
                self._stale[y] = None

    def take(self, limit: int) -> str:
        """The changes to whole rows, stopping at the first row that passes `limit` bytes."""
        pieces, pen = [], ""
        while self._stale and limit > 0:
            y = next(iter(self._stale))
            del self._stale[y]
            piece, pen = self._row_changes(y, pen)
            pieces.append(piece)
            limit -= len(piece.encode(errors="replace"))
        return "".join(pieces) + ("\x1b[0m" if pen else "")

    def _row_changes(self, y: int, pen: str) -> tuple[str, str]:
        wanted, shown = self._wanted[y], self._shown[y]
        out, cursor = [], -1
        for x in [x for x, cell in enumerate(wanted) if cell != shown[x]]:
            text, style = wanted[x]
            if cursor < 0:
                out.append(f"\x1b[{y + 1};{x + 1}H")
            elif x > cursor:
                out.append(_skip(wanted[cursor:x], pen))
            if style != pen and wanted[x] != _blank(pen):
                out.append(_change_pen(pen, style))
                pen = style
            out.append(text)
            cursor = x + 1
        self._shown[y] = list(wanted)
        return "".join(out), pen


def cells_of(output: str) -> list[Cell]:
    cells: list[Cell] = []
    for style, text in _STYLED_TEXT.findall(output):
        if text:
            style = "" if style == "0" else style
            cells += zip(text if _NARROW.fullmatch(text) else _by_cell(text), repeat(style))
    return cells


@lru_cache(4096)
def _blank(style: str) -> Cell:
    """A space, without the parts of its style that cannot be seen."""
    parts = _STYLE_PARTS.fullmatch(style + ";")
    return " ", (parts[3] or "")[:-1] if parts and parts[1] in ("", "1;", "2;") else style


def _by_cell(text: str) -> list[str]:
    spans, _ = split_graphemes(text)
    return [piece for start, end, width in spans for piece in [text[start:end], ""][:width]]


def _skip(gap: list[Cell], pen: str) -> str:
    if len(gap) <= _SHORT_GAP and all(cell == _blank(pen) or (cell[1] == pen and cell[0].isascii()) for cell in gap):
        return "".join(text for text, _ in gap)
    return f"\x1b[{len(gap)}C"


@lru_cache(4096)
def _change_pen(old: str, new: str) -> str:
    """The shortest SGR sequence from one style to the next: often the foreground alone."""
    before, after = _STYLE_PARTS.fullmatch(old + ";"), _STYLE_PARTS.fullmatch(new + ";")
    if not (before and after) or before[1] != after[1]:
        return f"\x1b[0;{new}m" if new else "\x1b[0m"
    changed = [after[part] or default for part, default in ((2, "39;"), (3, "49;")) if after[part] != before[part]]
    return f"\x1b[{''.join(changed)[:-1]}m"
