"""A plain CSV or TSV file with a row for each draw, as R, pandas or a spreadsheet saves it."""

import bisect
import itertools
import time

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.diagnostics.wording import listed
from mcmc_tui.formats.lines import Batch, decoded
from mcmc_tui.formats.numbers import RowParser, cells, number
from mcmc_tui.formats.reader import KNOWN_FORMATS, Header, Replaced, fault, natural_order
from mcmc_tui.formats.table_columns import Columns
from mcmc_tui.formats.table_layout import Layout, is_blank, layout_of
from mcmc_tui.formats.text_reader import TextReader
from mcmc_tui.marginal import Floats
from mcmc_tui.text import printable
from mcmc_tui.trace import ChainTrace, RunInfo

_LINES_JUDGED = 200
# A table does not say when it is finished, so it counts as such once it has stopped growing for this long.
_SECONDS_AT_REST = 30


class TableReader(TextReader):
    def read_header(self) -> list[Batch]:
        batches: list[Batch] = []
        for batch in self.lines.batches(self.stamp.size):
            batches.append(batch)
            if sum(not is_blank(line) for taken in batches for line in taken.lines) > 2:
                break
        lines = dict(itertools.islice(enumerate((line for batch in batches for line in batch.lines), 1), _LINES_JUDGED))
        filled = {at: decoded(line) for at, line in lines.items() if not is_blank(line)}
        comments = {at: decoded(line) for at, line in lines.items() if line.startswith(b"#")}
        if layout := layout_of(self.path, filled, comments):
            self._start(layout)
        elif len(filled) > 1:
            raise fault(
                self.path, f"this is not a table of numbers, nor any other known format. {KNOWN_FORMATS}", min(filled)
            )
        return batches

    def _start(self, layout: Layout) -> None:
        self._layout, self._columns = layout, (columns := Columns(self.path, layout))
        names, places = list(columns.parameters), list(columns.parameters.values())
        chosen = self.selection.columns(names)
        parts = (
            [places[index] for index in chosen],
            list(columns.statistics.values()),
            [] if columns.warmup is None else [columns.warmup],
            [] if columns.draw is None or columns.chain is not None else [columns.draw],
        )
        wanted = sorted(itertools.chain(*parts))
        self._parser = RowParser(
            self.path, layout.titles, wanted, layout.separator, layout.decimal_comma, allows_gaps=True
        )
        self._values, self._statistics, self._warmup, self._draw = (np.searchsorted(wanted, part) for part in parts)
        self._by_label: dict[str, ChainTrace] = {}
        self._ordered_labels: list[str] = []
        self._first_draw: float | None = None
        self._recent: list[bytes] = []
        self._first_size = self.stamp.size
        self._taken_early = b""
        self._notes = [printable(f"Columns of text were left out: {listed(columns.of_text)}.")] * bool(columns.of_text)
        is_ensemble = columns.chain is not None and "walker" in layout.titles[columns.chain].lower()
        info = RunInfo(self.path.stem, dependent_chains=is_ensemble)
        self.header = Header([names[index] for index in chosen], list(columns.statistics), info, {"parameters": names})

    def add(self, batch: Batch) -> None:
        rows = {
            at: line
            for at, line in enumerate(batch.lines, batch.first)
            if at >= self._layout.first_row and not is_blank(line)
        }
        if self._taken_early and rows:
            if rows.pop(min(rows)) != self._taken_early:
                raise Replaced
            self._taken_early = b""
        if rows:
            self._add_rows(list(rows.values()), list(rows))

    def _add_rows(self, lines: list[bytes], numbers: list[int]) -> None:
        rows = self._parser.parse(lines, numbers)
        self._recent = (self._recent + lines[-_LINES_JUDGED:])[-max(2, min(_LINES_JUDGED, len(lines) * 4)) :]
        labels = self._runs(rows) if self._columns.chain is None else np.array(self._labels(lines, numbers))
        order, places = np.argsort(labels, kind="stable"), np.array(numbers)
        distinct, starts = np.unique(labels[order], return_index=True)
        for label, own in zip(distinct.tolist(), np.split(order, starts[1:]), strict=True):
            self._append(self._chain(str(label)), rows[own], places[own])

    def _runs(self, rows: Floats) -> NDArray[np.intp]:
        """With no column for the chain, a new one begins wherever the count of draws starts again."""
        if not self._draw.size:
            return np.zeros(len(rows), np.intp)
        draws = rows[:, self._draw[0]]
        if self._first_draw is None:
            self._first_draw = self._last_draw = draws[0]
        restarts = (draws == self._first_draw) & (np.diff(draws, prepend=self._last_draw) < 0)
        self._last_draw = draws[-1]
        return max(1, len(self.chains)) + np.cumsum(restarts)

    def _labels(self, lines: list[bytes], numbers: list[int]) -> list[str]:
        column, separator = self._columns.chain or 0, self._layout.separator
        split_at = separator.encode() if separator else None
        heads = [line.split(split_at, column + 1)[: column + 1] for line in lines]
        labels = [
            cells(decoded(line), separator)[column]
            if any(cell.count(b'"') % 2 for cell in head)
            else decoded(head[-1].strip(b' "'))
            for line, head in zip(lines, heads, strict=True)
        ]
        if not all(labels):
            raise fault(self.path, "the row does not say which chain it belongs to.", numbers[labels.index("")])
        return labels

    def _chain(self, label: str) -> ChainTrace:
        assert self.header
        if label not in self._by_label:
            place = bisect.bisect(self._ordered_labels, natural_order(label), key=natural_order)
            self._by_label[label] = self.new_chain()
            self._ordered_labels.insert(place, label)
            self.chains.insert(place, self.chains.pop())
        return self._by_label[label]

    def _append(self, chain: ChainTrace, rows: Floats, numbers: NDArray[np.intp]) -> None:
        is_warmup = rows[:, self._warmup].any(axis=1)
        late = np.flatnonzero(is_warmup & (np.logical_or.accumulate(~is_warmup) | bool(chain.draws)))
        if late.size:
            raise fault(self.path, "a row of warmup comes after its chain's first draw.", int(numbers[late[0]]))
        self.make_room(
            chain,
            chain.rows + len(rows),
            self.rows_ahead * 21 // 20 if self._columns.chain is None and not self._draw.size else 0,
        )
        chain.append(rows.take(self._values, axis=1), rows.take(self._statistics, axis=1), warmup=int(is_warmup.sum()))

    def settle(self) -> None:
        assert self.header
        info, last = self.header.info, self.lines.unfinished
        has_grown = self.stamp.size > self._first_size
        at_rest = not has_grown or time.time() - self.stamp.modified > _SECONDS_AT_REST
        if self._taken_early and last != self._taken_early:
            raise Replaced
        if at_rest and not self._taken_early and not is_blank(last) and self._looks_whole(last):
            self._add_rows([last], [self.lines.next_number])
            self._taken_early = last
        is_cut = not self._taken_early and not is_blank(last)
        info.complete = at_rest and not is_cut
        note = (
            f"{self.path.name}, line {self.lines.next_number}, has no line ending and looks cut short: it was left out."
        )
        info.notes = self._notes + [printable(note)] * (is_cut and at_rest)

    def _looks_whole(self, line: bytes) -> bool:
        """Editors leave the last line without an ending, and so does a writer that is stopped within a number."""
        rows = [cells(decoded(row), self._layout.separator) for row in (line, *self._recent)]
        if len(rows) < 2 or len(rows[0]) != len(rows[-1]) or line.count(b'"') % 2:
            return False
        last, *others = (row[-1] for row in rows)
        return _detail(last) >= min(map(_detail, others)) and (
            last in others or number(last, self._layout.decimal_comma) is not None
        )


def _detail(cell: str) -> int:
    """How much is written past the sign and the whole part, whose length varies with the value."""
    return len(cell.lstrip("+-0123456789")) + bool(cell)
