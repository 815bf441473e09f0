"""How a plain table is laid out, judged from its first lines: its separator, its titles, and where its rows begin."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from mcmc_tui.formats.numbers import cells, number
from mcmc_tui.formats.reader import MOST_COLUMNS, check_limit, fault, quoted
from mcmc_tui.text import counted
from mcmc_tui.trace import unnamed

_SPREADSHEET_ERROR = re.compile(rb"#(N/A|[A-Z/0]+[!?])")
_COMMA_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[0-9]*,[0-9]+([eE][-+]?[0-9]+)?")
_GROUPED_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[1-9][0-9]{0,2},[0-9]{3}")


@dataclass
class Layout:
    separator: str | None
    decimal_comma: bool
    titles: list[str]
    first_row: int  # its line number
    body: dict[int, list[str]]  # the rows that it was judged from, by line number


def is_blank(line: bytes) -> bool:
    """Also true of a comment, and of a spreadsheet's empty row."""
    return (line.startswith(b"#") and not _SPREADSHEET_ERROR.match(line)) or not line.strip(b' \t,;|"')


def layout_of(path: Path, lines: dict[int, str], comments: dict[int, str]) -> Layout | None:
    """From lines by their numbers. None if there is no row of numbers among them."""
    separator = _separator(list(lines.values()))
    rows = {at: cells(line, separator) for at, line in lines.items()}
    first = _first_row(rows)
    if first is None:
        return None
    body = {at: row for at, row in rows.items() if at >= first}
    width = len(body[first])
    check_limit(path, width, MOST_COLUMNS, "columns")
    titles = _titles(path, rows, comments, first, separator)
    if not titles and body[first] in ([*map(str, range(width))], ["", *map(str, range(width - 1))]) and width > 1:
        # What pandas writes for columns that have no names.
        titles = unnamed(width) if body[first][0] else ["", *unnamed(width - 1)]
        del body[first]
    body = {at: row for at, row in body.items() if len(row) >= width}
    if not body:
        return None
    return Layout(
        separator, _has_decimal_comma(path, body), titles or unnamed(width), first + (first not in body), body
    )


def _separator(lines: list[str]) -> str | None:
    """The one that makes the most numbers of the last lines. With `1,5;2,5`, a comma would make as many."""

    def score(separator: str | None) -> float:
        rows = [cells(line[:2000], separator) for line in lines[-20:]]
        split = [row for row in rows if len(row) > 1]
        return sum(sum(map(is_numeric, row)) / sum(map(bool, row)) for row in split if any(row))

    best = max(("\t", ";", "|", ",", None), key=score)
    return best if score(best) else ","


def is_numeric(cell: str) -> bool:
    return bool(cell) and (number(cell) is not None or number(cell, decimal_comma=True) is not None)


def _first_row(rows: dict[int, list[str]]) -> int | None:
    """Past any heading: the first line with numbers that is as wide as most, or that comes under titles which are."""
    numeric = {at for at, row in rows.items() if any(map(is_numeric, row[:200]))}
    if not numeric:
        return None
    width = Counter(len(rows[at]) for at in numeric).most_common(1)[0][0]
    titles = next((at for at, row in rows.items() if len(row) == width and all(row[1:])), math.inf)
    return min(at for at in numeric if len(rows[at]) == width or at > titles)


def _titles(
    path: Path, rows: dict[int, list[str]], comments: dict[int, str], first: int, separator: str | None
) -> list[str] | None:
    width = len(rows[first])
    above = {at: _rejoined(row) for at, row in rows.items() if at < first}
    if not above:
        titles = cells(comments.get(first - 1, "").lstrip("# "), separator)  # as numpy.savetxt writes them
        return titles if len(titles) == width and all(titles) else None
    # Not always the nearest: a row of units may come between.
    line = max(reversed(above), key=lambda at: min(width, len(set(above[at])) + (len(above[at]) == width - 1)))
    titles = above[line]
    if len(titles) == width - 1 and not rows[first][-1]:
        return [*titles, ""]
    if len(titles) == width - 1 and rows[first][0].isdecimal() and len(rows.get(first + 1, rows[first])) == width:
        # R's write.table has no title for its row names.
        return ["", *titles]
    if len(titles) < width or any(titles[width:]):
        raise fault(path, f"the row has {counted(width, 'value')}, and line {line} has {len(titles):,} titles.", first)
    return titles[:width]


def _rejoined(titles: list[str]) -> list[str]:
    """`m[1,2]` that was written without quotes."""
    joined: list[str] = []
    for title in titles:
        if joined and re.search(r"\[[0-9,]+$", joined[-1][-100:]):
            joined[-1] += f",{title}"
        else:
            joined.append(title)
    return joined


def _has_decimal_comma(path: Path, body: dict[int, list[str]]) -> bool:
    with_comma = [
        (at, cell) for at, row in body.items() for cell in row if "," in cell and _COMMA_NUMBER.fullmatch(cell)
    ]
    if with_comma and all(_GROUPED_NUMBER.fullmatch(cell) for _, cell in with_comma):
        at, cell = with_comma[0]
        message = f"the comma in {quoted(cell)} could mark decimals or thousands. Save numbers with a decimal point."
        raise fault(path, message, at)
    return bool(with_comma)
