"""How a plain table is laid out, judged from its first lines: its separator, its titles, and what each column is."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from mcmc_tui.formats.numbers import cells, number
from mcmc_tui.formats.reader import MOST_COLUMNS, check_limit, fault, quoted
from mcmc_tui.formats.stan_header import element_name
from mcmc_tui.formats.statistics import recognised
from mcmc_tui.text import printable
from mcmc_tui.trace import unnamed

_CHAIN = ("chain", "chain_id", "chain_number", "chains", "walker")
_COUNTERS = {"draw", "draws", "iter", "iteration", "iterations", "sample", "index", "step", "row", "state", "gen", "id"}
_WARMUP = ("warmup", "is_warmup", "tune", "tuning", "burnin")
_NAME_COLUMNS = {"", "parameter", "param", "variable", "name", "term", "key"}
# Titles that no one gives a parameter.
_SURE_STATISTICS = {"log_prob", "logp", "diverging", "divergent", "accept_stat", "n_leapfrog", "treedepth"}
_FORMULA = re.compile(r"'*\s*[-+=@]")
_COMMA_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[0-9]*,[0-9]+([eE][-+]?[0-9]+)?")
_GROUPED_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[1-9][0-9]{0,2},[0-9]{3}")


def as_cell(name: str) -> str:
    """Text that a spreadsheet will not run as a formula, nor a terminal obey."""
    return ("'" if _FORMULA.match(name) else "") + printable(name)


def _from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@dataclass
class Layout:
    separator: str | None
    decimal_comma: bool
    titles: list[str]
    first_row: int  # its line number
    parameters: dict[str, int] = field(default_factory=dict)
    statistics: dict[str, int] = field(default_factory=dict)
    chain: int | None = None
    warmup: int | None = None
    text_columns: list[str] = field(default_factory=list)


def is_blank(line: bytes) -> bool:
    """Also true of a comment, and of a spreadsheet's empty row."""
    return (line.startswith(b"#") and not line.startswith((b"#N/A", b"#NUM!"))) or not line.strip(b' \t,;|"')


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
    layout = Layout(separator, _has_decimal_comma(path, body), titles or unnamed(width), first + (first not in body))
    _assign_columns(path, layout, body)
    return layout


def _separator(lines: list[str]) -> str | None:
    """The one that makes the most numbers of the last lines. With `1,5;2,5`, a comma would make as many."""

    def score(separator: str | None) -> float:
        rows = [cells(line[:2000], separator) for line in lines[-20:]]
        split = [row for row in rows if len(row) > 1]
        return sum(sum(map(_is_numeric, row)) / sum(map(bool, row)) for row in split if any(row))

    best = max(("\t", ";", "|", ",", None), key=score)
    return best if score(best) else ","


def _is_numeric(cell: str) -> bool:
    return bool(cell) and (number(cell) is not None or number(cell, decimal_comma=True) is not None)


def _first_row(rows: dict[int, list[str]]) -> int | None:
    """Past titles and the header: the first line that has numbers in about as many places as the others."""
    counts = {at: sum(map(_is_numeric, row[:200])) for at, row in rows.items()}
    usual = max((count for count in counts.values() if count), default=None)
    if usual is None:
        return None
    width = Counter(len(rows[at]) for at, count in counts.items() if count).most_common(1)[0][0]
    return next((at for at, row in rows.items() if counts[at] and (len(row) == width or _under_titles(rows, at))), None)


def _under_titles(rows: dict[int, list[str]], at: int) -> bool:
    return len(rows[at]) > 1 and any(len(row) == len(rows[at]) for above, row in rows.items() if above < at)


def _titles(
    path: Path, rows: dict[int, list[str]], comments: dict[int, str], first: int, separator: str | None
) -> list[str] | None:
    width = len(rows[first])
    above = {at: _rejoined(row) for at, row in rows.items() if at < first}
    if not above:
        titles = cells(comments.get(first - 1, "").lstrip("# "), separator)  # as numpy.savetxt writes them
        return titles if len(titles) == width and all(titles) else None
    titles = above[max(above)]
    if len(titles) == width - 1 and not rows[first][-1]:
        return [*titles, ""]
    if len(titles) == width - 1 and rows[first][0].isdecimal():  # R's write.table has no title for its row names
        return ["", *titles]
    if len(titles) < width or any(titles[width:]):
        raise fault(path, f"the row has {width:,} values, and line {max(above)} has {len(titles):,} titles.", first)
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


def _assign_columns(path: Path, layout: Layout, body: dict[int, list[str]]) -> None:
    titles = layout.titles
    is_arviz = "diverging" in titles
    found = recognised(title for title in titles if is_arviz or title.endswith("__") or title in _SURE_STATISTICS)
    layout.statistics = {ours: titles.index(theirs) for ours, theirs in found.items()}
    statistics, is_stan = set(layout.statistics.values()), "lp__" in titles and ".chain" not in titles
    for column, title in enumerate(titles):
        key = title.lower().strip("._").replace(" ", "_")
        values = [row[column] for row in body.values()]
        if key in _CHAIN and layout.chain is None and not any(re.search(r"[.,][0-9]*[1-9]", value) for value in values):
            layout.chain = column
        elif key in _WARMUP and all(number(value) in (0, 1) for value in values):
            layout.warmup = column
        elif any(values) and not any(map(_is_numeric, values)):
            _set_text_aside(path, layout, key, title, min(body), values[0])
        elif not (column in statistics or title.endswith("__") or _is_counter(key, column, values)):
            name = element_name(title) if is_stan else _from_cell(title) or f"x[{column + 1}]"
            if layout.parameters.setdefault(name, column) != column:
                raise fault(path, f"two columns have the title {quoted(title)}.", layout.first_row - 1)
    if not layout.parameters:
        raise fault(path, "there is no column of numbers for a parameter.", layout.first_row)


def _set_text_aside(path: Path, layout: Layout, key: str, title: str, at: int, example: str) -> None:
    if key in _NAME_COLUMNS:
        message = f"{quoted(example)} is not a number. A table of draws has a column for each parameter"
        raise fault(path, f"{message} and a row for each draw.", at)
    layout.text_columns.append(title)


def _is_counter(key: str, column: int, values: list[str]) -> bool:
    """Row names, the number of the draw, or a spreadsheet's empty column."""
    if not key or key.startswith("unnamed:"):
        return column == 0 or not any(values) or all(value.isdecimal() for value in values)
    numbers = [number(value, "," in value) for value in values] if key in _COUNTERS or key in ("x", "1") else [None]
    if not all(value is not None and value.is_integer() for value in numbers):
        return False
    # A discrete parameter may be called `state` or `x`, but it does not count upward.
    return key.startswith(("draw", "iter")) or all(a < b for a, b in zip(numbers[:9], numbers[1:10], strict=False))  # type: ignore[operator]
