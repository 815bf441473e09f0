"""What the Readers of row-by-row text share."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path

from mcmc_tui.formats.lines import Batch, Lines
from mcmc_tui.formats.reader import Reader
from mcmc_tui.formats.selection import Selection


class TextReader(Reader):
    def __init__(self, path: Path, selection: Selection) -> None:
        super().__init__(path, selection)
        self.lines = Lines(path)
        self._waiting: list[Batch] = []

    @abstractmethod
    def read_header(self) -> list[Batch]:
        """Set `header` if enough of the file is there, and give back the lines that were read beyond it."""

    @abstractmethod
    def add(self, batch: Batch) -> None: ...

    @abstractmethod
    def settle(self) -> None:
        """Called when all whole lines have been added."""

    def look(self) -> None:
        if (stamp := self.current_stamp()) == self.stamp:
            return
        self.stamp, self.bytes_read = stamp, 0
        if self.header:
            self.lines.check()
        else:
            self.lines = Lines(self.path)
            self._waiting = self.read_header()
            self._measure([line for batch in self._waiting for line in batch.lines])

    def pieces(self) -> Iterator[None]:
        if not self.header:
            return
        while self._waiting:
            self.add(self._waiting.pop(0))
            yield
        if self.bytes_read != self.stamp.size:
            for batch in self.lines.batches(self.stamp.size):
                self._measure(batch.lines)
                self.add(batch)
                self.bytes_read = self.lines.offset
                yield
        self.bytes_read, self.rows_ahead = self.stamp.size, 0
        self.settle()

    def _measure(self, lines: list[bytes]) -> None:
        """Judge from `lines`, which have not been added yet, how many rows there are to come."""
        rows = [line for line in lines if line and not line.startswith(b"#")]
        if rows:
            row_bytes = sum(map(len, rows)) / len(rows) + 1
            self.rows_ahead = len(rows) + int((self.stamp.size - self.lines.offset) / row_bytes)
