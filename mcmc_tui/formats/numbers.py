"""Lines of text as rows of numbers. NumPy parses them; what it refuses is read cell by cell, to mend or to name."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mcmc_tui.formats.lines import decoded
from mcmc_tui.formats.reader import fault, quoted
from mcmc_tui.marginal import Floats
from mcmc_tui.text import counted

_WORDS = {"": np.nan, "true": 1.0, "false": 0.0} | dict.fromkeys(
    ["na", "n/a", "#n/a", "<na>", "null", "none", "missing", "#num!", "nan(ind)", "-nan(ind)"], np.nan
)


def cells(line: str, separator: str | None) -> list[str]:
    """A `separator` of None is any run of blanks."""
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    text = line if separator else line.replace("\t", " ").strip()
    try:
        return [cell.strip() for cell in next(csv.reader([text], delimiter=separator or " ", skipinitialspace=True))]
    except csv.Error:
        return [line]


def number(cell: str, decimal_comma: bool = False) -> float | None:
    """None if it is not one. A missing value is NaN."""
    if decimal_comma and "." in cell:
        return None
    text = cell.replace("\N{MINUS SIGN}", "-").replace(",", "." if decimal_comma else ",")
    try:
        return None if "_" in text else float(text)
    except ValueError:
        return _WORDS.get(cell.lower())


@dataclass
class RowParser:
    path: Path
    titles: Sequence[str]  # of every column
    wanted: list[int]  # in increasing order
    separator: str | None = ","
    decimal_comma: bool = False
    allows_gaps: bool = False  # whether an empty cell is a missing value or a sign of damage

    def parse(self, lines: list[bytes], numbers: Sequence[int]) -> Floats:
        """Row x wanted column, for `lines`, which have the line `numbers`."""
        try:
            return self._parse_at_once(lines)
        except ValueError:
            return np.array([self._parse_line(line, at) for line, at in zip(lines, numbers, strict=True)])

    def _parse_at_once(self, lines: list[bytes]) -> Floats:
        if self.decimal_comma:
            if self.separator == "," or any(b"." in line for line in lines):
                raise ValueError
            lines = [line.replace(b",", b".") for line in lines]
        width = len(self.titles)
        # NumPy counts the cells of each row only when it reads them all.
        some = len(self.wanted) < width and self.separator is not None
        if some and self.separator:
            separator = self.separator.encode()
            if any(line.count(separator) != width - 1 for line in lines):
                raise ValueError
        rows = np.loadtxt(
            lines,
            delimiter=self.separator,
            comments=None,
            quotechar='"',
            ndmin=2,
            usecols=self.wanted if some else None,
        )
        if rows.shape != (len(lines), len(self.wanted) if some else width):
            raise ValueError
        return rows if rows.shape[1] == len(self.wanted) else rows[:, self.wanted]

    def _parse_line(self, line: bytes, at: int) -> list[float]:
        row = cells(decoded(line), self.separator)
        if len(row) < len(self.titles) or any(row[len(self.titles) :]):
            raise fault(
                self.path, f"the row has {counted(len(row), 'value')}, and should have {len(self.titles):,}.", at
            )
        return [self._parse_cell(row[column], self.titles[column], at) for column in self.wanted]

    def _parse_cell(self, cell: str, title: str, at: int) -> float:
        value = number(cell, self.decimal_comma) if cell or self.allows_gaps else None
        if value is None:
            raise fault(self.path, f"{quoted(cell)} in column {quoted(title)} is not a number.", at)
        return value
