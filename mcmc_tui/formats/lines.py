"""The whole lines of a text file that may be growing, each of them once."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mcmc_tui.formats.reader import Replaced, fault
from mcmc_tui.text import byte_size

LONGEST_LINE = 100_000_000
_BYTES_A_PIECE = 1 << 18
_BYTES_COMPARED = 4096


class Batch(NamedTuple):
    first: int  # the number of its first line
    lines: list[bytes]


class Lines:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.offset = 0
        self.unfinished = b""  # what follows the last line ending
        self._count = 0
        self._opening = self._closing = b""

    def check(self) -> None:
        """Raises Replaced unless what was read still begins and ends as it did."""
        with self.path.open("rb") as file:
            opening = file.read(len(self._opening))
            file.seek(self.offset - len(self._closing))
            if (opening, file.read(len(self._closing))) != (self._opening, self._closing):
                raise Replaced

    def batches(self, end: int) -> Iterator[Batch]:
        """The new lines that end within the first `end` bytes."""
        with self.path.open("rb", buffering=0) as file:
            while text := self._whole_lines(file, end):
                lines = (text.removeprefix(b"\n") if self._closing.endswith(b"\r") else text).splitlines()
                if not self.offset:
                    lines[0] = lines[0].removeprefix(codecs.BOM_UTF8)
                self._opening += text[: _BYTES_COMPARED - len(self._opening)]
                self._closing = (self._closing + text[-_BYTES_COMPARED:])[-_BYTES_COMPARED:]
                self.offset += len(text)
                self._count += len(lines)
                yield Batch(self.next_number - len(lines), lines)

    @property
    def next_number(self) -> int:
        return self._count + 1

    def _whole_lines(self, file: BinaryIO, end: int) -> bytes:
        file.seek(self.offset)
        parts: list[bytes] = []
        left = end - self.offset
        while left > 0 and (part := file.read(min(left, _BYTES_A_PIECE))):
            left -= len(part)
            if cut := part.rfind(b"\n") + 1 or part.rfind(b"\r") + 1:
                return b"".join([*parts, part[:cut]])
            parts.append(part)
            if len(parts) * _BYTES_A_PIECE > LONGEST_LINE:
                raise fault(self.path, f"the line is over the limit of {byte_size(LONGEST_LINE)}.", self.next_number)
        self.unfinished = b"".join(parts)
        return b""


def decoded(line: bytes) -> str:
    return line.decode(errors="backslashreplace")
