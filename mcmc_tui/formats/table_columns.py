"""What each column of a plain table is: a parameter, a statistic, the chain, or a count of rows."""

import itertools
import re
from pathlib import Path

from mcmc_tui.formats.numbers import number
from mcmc_tui.formats.reader import fault, quoted
from mcmc_tui.formats.stan_header import element_name
from mcmc_tui.formats.statistics import recognised
from mcmc_tui.formats.table_layout import Layout, is_numeric
from mcmc_tui.text import printable

_CHAIN = {"chain", "chain_id", "chain_number", "chains", "walker"}
_DRAW = {"draw", "draws", "iter", "iteration", "iterations"}
# A discrete parameter may have one of these names too, but it does not count upward.
_MAYBE_COUNTERS = {"sample", "index", "step", "row", "state", "gen", "id", "x", "1"}
_WARMUP = {"warmup", "is_warmup", "tune", "tuning", "burnin"}
_NAME_COLUMNS = {"", "parameter", "param", "variable", "name", "term", "key"}
# Titles that no one gives a parameter.
_SURE_STATISTICS = {"log_prob", "logp", "diverging", "divergent", "accept_stat", "n_leapfrog", "treedepth"}
_FORMULA = re.compile(r"'*\s*[-+=@]")


def as_cell(name: str) -> str:
    """Text that a spreadsheet will not run as a formula, nor a terminal obey."""
    return ("'" if _FORMULA.match(name) else "") + printable(name)


def _from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


class Columns:
    def __init__(self, path: Path, layout: Layout) -> None:
        self._path, self._layout = path, layout
        titles = layout.titles
        is_arviz = "diverging" in titles
        found = recognised(title for title in titles if is_arviz or title.endswith("__") or title in _SURE_STATISTICS)
        self.statistics = {ours: titles.index(theirs) for ours, theirs in found.items()}
        self.parameters: dict[str, int] = {}
        self.chain: int | None = None
        self.draw: int | None = None
        self.warmup: int | None = None
        self.of_text: list[str] = []
        self._is_stan = "lp__" in titles and ".chain" not in titles
        for column, (title, *values) in enumerate(zip(titles, *layout.body.values(), strict=False)):
            self._assign(column, title, values)
        if not self.parameters:
            raise fault(path, "there is no column of numbers for a parameter.", layout.first_row)

    def _assign(self, column: int, title: str, values: list[str]) -> None:
        key = re.sub(r"^unnamed:.*", "", title.lower()).strip("._").replace(" ", "_")
        if key in _CHAIN and self.chain is None and not any(re.search(r"[.,][0-9]*[1-9]", value) for value in values):
            self.chain = column
        elif key in _WARMUP and all(number(value) in (0, 1) for value in values):
            self.warmup = column
        elif any(values) and not any(map(is_numeric, values)):
            self._set_aside(key, title, values[0])
        elif key in _DRAW and _whole_numbers(values):
            self.draw = column if self.draw is None else self.draw
        elif not (column in self.statistics.values() or title.endswith("__") or _is_row_names(key, column, values)):
            name = element_name(title) if self._is_stan else _from_cell(title) or f"x[{column + 1}]"
            if self.parameters.setdefault(name, column) != column:
                raise fault(self._path, f"two columns have the title {quoted(title)}.", self._layout.first_row - 1)

    def _set_aside(self, key: str, title: str, example: str) -> None:
        if key in _NAME_COLUMNS:
            message = f"{quoted(example)} is not a number. A table of draws has a column for each parameter"
            raise fault(self._path, f"{message} and a row for each draw.", self._layout.first_row)
        self.of_text.append(title)


def _is_row_names(key: str, column: int, values: list[str]) -> bool:
    """Also true of a spreadsheet's empty column."""
    if not key:
        return not any(values) or bool(_whole_numbers(values)) or column == 0
    numbers = _whole_numbers(values) if key in _MAYBE_COUNTERS else []
    steps = {later - earlier for earlier, later in itertools.pairwise(numbers) if later not in (earlier, numbers[0])}
    return len(set(numbers)) > 2 and len(steps) == 1 and min(steps) > 0


def _whole_numbers(values: list[str]) -> list[float]:
    """Empty unless all are."""
    numbers = [number(value, "," in value) for value in values]
    whole = [value for value in numbers if value is not None and value.is_integer()]
    return whole if len(whole) == len(values) else []
