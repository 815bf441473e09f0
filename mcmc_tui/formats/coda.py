"""CODA, as JAGS and BUGS write it: an index, and for each chain a file that lists one variable after another."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mcmc_tui.errors import InputError
from mcmc_tui.formats.lines import Lines
from mcmc_tui.formats.numbers import RowParser
from mcmc_tui.formats.reader import MOST_COLUMNS, Header, Reader, Replaced, check_limit, fault
from mcmc_tui.text import printable
from mcmc_tui.trace import RunInfo

_INDEX = re.compile(r"(.*?)_?index\.txt|(.*)\.ind", re.IGNORECASE)
_CHAIN = re.compile(r"(.*?)_?(?:chain)?[0-9]+\.txt|(.*?)[0-9]*\.out", re.IGNORECASE)
_ENTRY = re.compile(r"\s*(\S.*?)\s+([0-9]{1,18})\s+([0-9]{1,18})\s*")


def index_of(chain: Path) -> Path | None:
    """The index beside `chain`, if its name is that of a CODA chain."""
    stem = _stem(_CHAIN, chain)
    return (
        None if stem is None else next((path for path in chain.parent.iterdir() if _stem(_INDEX, path) == stem), None)
    )


def is_chain(path: Path) -> bool:
    return bool(re.fullmatch(r"CODA.*chain[0-9]+\.txt", path.name) or index_of(path))


def chains_of(index: Path) -> list[Path]:
    """The chains beside `index`, if its name is that of a CODA index."""
    stem = _stem(_INDEX, index)
    return [] if stem is None else [path for path in index.parent.iterdir() if _stem(_CHAIN, path) == stem]


def _stem(pattern: re.Pattern[str], path: Path) -> str | None:
    match = pattern.fullmatch(path.name)
    return match and match[match.lastindex or 0]


class _Entry(NamedTuple):
    name: str
    start: int  # lines before its first
    stop: int


class CodaReader(Reader):
    """The format cannot grow, so any change means a new file."""

    def look(self) -> None:
        if self.header:
            if self.current_stamp() != self.stamp:
                raise Replaced
            return
        self.stamp = self.current_stamp()
        if not (index := index_of(self.path)):
            raise fault(self.path, "its CODA index, such as CODAindex.txt, is not beside it.")
        self._index = index
        entries = _entries(self._index)
        self._length = max(entry.stop for entry in entries)
        self.rows_ahead = Counter(entry.stop - entry.start for entry in entries).most_common(1)[0][0]
        info = RunInfo(self._index.resolve().parent.name, "JAGS")
        if others := [entry.name for entry in entries if entry.stop - entry.start != self.rows_ahead]:
            info.notes.append(printable(f"Left out, being monitored over other iterations: {', '.join(others[:12])}."))
        entries = [entry for entry in entries if entry.stop - entry.start == self.rows_ahead]
        self._chosen = [entries[column] for column in self.selection.columns([entry.name for entry in entries])]
        self.header = Header([entry.name for entry in self._chosen], [], info, {"index": self._index.resolve()})
        self.new_chain()

    def pieces(self) -> Iterator[None]:
        if not self.rows_ahead:
            return
        assert self.header
        if 4 * self._length - 1 > self.stamp.size:
            raise self._wrong_length("fewer")
        values, iterations = np.empty((self.rows_ahead, len(self._chosen))), np.empty(self.rows_ahead)
        starts = np.array([entry.start for entry in self._chosen])
        parser, count = RowParser(self.path, ["iteration", "value"], [0, 1], None), 0
        lines = Lines(self.path)
        for first, batch in lines.batches(self.stamp.size):
            start, count = first - 1, first - 1 + len(batch)
            for column in np.flatnonzero((starts < count) & (starts + len(values) > start)):
                entry = self._chosen[column]
                low, high = max(start, entry.start), min(count, entry.stop)
                rows = parser.parse(batch[low - start : high - start], range(low + 1, high + 1))
                (
                    iterations[low - entry.start : high - entry.start],
                    values[low - entry.start : high - entry.start, column],
                ) = rows.T
            if any(line.strip() for line in batch[max(0, self._length - start) :]):
                raise self._wrong_length("more")
            self.bytes_read = lines.offset
            yield
        if count == self._length - 1 and lines.unfinished.strip():
            raise fault(self.path, "it has no line ending, so may be cut short. If it is whole, add one.", count + 1)
        if count < self._length:
            raise self._wrong_length("fewer", count + 1)
        if len(iterations) > 1 and 1 <= (step := iterations[1] - iterations[0]) < 2**53:
            self.header.info.thin = int(step)
        self.chains[0].append(values)
        self.rows_ahead = 0

    def _wrong_length(self, comparison: str, line: int | None = None) -> InputError:
        return fault(
            self.path, f"it has {comparison} whole lines than the {self._length:,} that {self._index.name} lists.", line
        )


def _entries(index: Path) -> list[_Entry]:
    entries = {}
    with index.open(encoding="utf-8-sig", errors="backslashreplace") as file:
        for at, line in enumerate(file, 1):
            if not line.strip():
                continue
            match = _ENTRY.fullmatch(line[:1000])
            if not match or not 1 <= int(match[2]) <= int(match[3]) or match[1] in entries:
                raise fault(index, "a CODA index should have a new name here, with its first and last line.", at)
            entries[match[1]] = _Entry(match[1], int(match[2]) - 1, int(match[3]))
            check_limit(index, len(entries), MOST_COLUMNS, "parameters or more")
    if not entries:
        raise fault(index, "the CODA index is empty.")
    return list(entries.values())
