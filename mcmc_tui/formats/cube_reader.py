"""The Reader for every format that opens as a Cube."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from mcmc_tui.errors import InputError
from mcmc_tui.formats.cube import VALUES_A_PIECE, Cube, Gatherer, Section
from mcmc_tui.formats.reader import MOST_CHAINS, Damaged, Header, Reader, Replaced, check_limit, fault
from mcmc_tui.formats.selection import Selection
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import ChainTrace

_MOST_VALUES_A_PIECE = 1 << 22
_same = partial(np.array_equal, equal_nan=True)


class CubeReader(Reader):
    """It opens the file afresh for each pass, so that it sees one that was replaced by a longer one."""

    def __init__(self, path: Path, selection: Selection) -> None:
        super().__init__(path, selection)
        self._names: list[str] = []
        self._columns: list[int] = []
        self._stale = self._was_fresh = True

    @abstractmethod
    def open(self) -> AbstractContextManager[Cube]: ...

    def look(self) -> None:
        stamp = self.current_stamp()
        self._stale |= stamp != self.stamp or self._was_fresh
        self.stamp, self._was_fresh = stamp, stamp.is_fresh
        if not self.header:
            with self._opened() as cube:
                self._start(cube)

    def pieces(self) -> Iterator[None]:
        if not self._stale:
            return
        assert self.header
        with self._opened() as cube:
            phases = self._phases(cube)
            for chain, rows in zip(self.chains, _rows_by_chain(cube), strict=True):
                self.make_room(chain, rows)
            total = sum(_rows_by_chain(cube))
            for phase in phases:
                for _ in phase.pieces():
                    self.bytes_read = self.stamp.size * sum(chain.rows for chain in self.chains) // total
                    yield
            if cube.manifest:
                cube.manifest.restore(self.chains, self._columns)
        self.header.info, self.bytes_read, self.rows_ahead, self._stale = cube.info, self.stamp.size, 0, False

    @contextmanager
    def _opened(self) -> Iterator[Cube]:
        try:
            with self.open() as cube:
                yield cube
        except InputError, Replaced, MemoryError, FileNotFoundError, PermissionError:
            raise
        except Exception as error:  # HDF5, Zarr and zipfile each raise many kinds on damaged bytes
            detail = " ".join(str(error).split())[:200] or type(error).__name__
            raise fault(self.path, f"the file is damaged or cut short ({detail}).", kind=Damaged) from error

    def _start(self, cube: Cube) -> None:
        chains = len(cube.draws.lengths)
        check_limit(self.path, chains, MOST_CHAINS, "chains")
        self._names, self._columns = cube.names, self.selection.columns(cube.names)
        names = [cube.names[column] for column in self._columns]
        self.header = Header(names, cube.statistics, cube.info, {"parameters": cube.names}, whole_run=chains > 1)
        self.rows_ahead = sum(_rows_by_chain(cube))
        for _ in range(chains):
            self.new_chain()

    def _phases(self, cube: Cube) -> list[_Phase]:
        assert self.header
        layout = (cube.names, cube.statistics, len(cube.draws.lengths))
        if layout != (self._names, self.header.statistics, len(self.chains)):
            raise Replaced
        warmup = cube.warmup or Section([], [], [0] * len(self.chains))
        phases = [_Phase(cube, section, self._columns, self.chains) for section in (warmup, cube.draws)]
        if not all(phase.continues() for phase in phases):
            raise Replaced
        return phases


def _rows_by_chain(cube: Cube) -> list[int]:
    sections = [section.lengths for section in (cube.warmup, cube.draws) if section]
    return [sum(lengths) for lengths in zip(*sections, strict=True)]


class _Phase:
    """Brings chains up to date with one Section."""

    def __init__(self, cube: Cube, section: Section, columns: list[int], chains: list[ChainTrace]) -> None:
        self._is_warmup = section is not cube.draws
        self._compares_statistics = not cube.has_running_totals
        self._lengths = section.lengths
        self._chains = chains
        self._values = Gatherer(section.values, columns, len(cube.names))
        self._statistics = Gatherer(section.statistics, list(range(len(cube.statistics))), len(cube.statistics))
        blocks = self._values.blocks
        together, chunk_rows = max(blocks, key=lambda block: block.width).chunk if blocks else (1, 1)
        width = max(1, together * sum(block.width for block in blocks))
        whole_chunks = chunk_rows * max(1, VALUES_A_PIECE // (width * chunk_rows))
        self._step = max(1, min(whole_chunks, _MOST_VALUES_A_PIECE // width))
        self._batches = [
            slice(first, min(first + together, len(chains))) for first in range(0, len(chains), together or 1)
        ]

    def continues(self) -> bool:
        """Whether the file still has, in the same place, the last row that each chain holds.

        Zarr's arrays are written one at a time, so a row may have been read before its statistics were there.
        """
        for batch in self._batches:
            last_rows = {}
            for index in range(batch.start, batch.stop):
                chain, held, length = self._chains[index], self._held(index), self._lengths[index]
                if held > length or (self._is_warmup and chain.draws and held != length):
                    return False
                if held:
                    if held not in last_rows:
                        last_rows[held] = self._read(batch, slice(held - 1, held))
                    values, statistics = (part[index - batch.start, 0] for part in last_rows[held])
                    last = held - 1 if self._is_warmup else -1
                    if not _same(values, chain.values[last]):
                        return False
                    if self._compares_statistics and not _same(statistics, chain.statistics[last]):
                        return False
        return True

    def pieces(self) -> Iterator[None]:
        for batch in self._batches:
            while behind := [i for i in range(batch.start, batch.stop) if self._held(i) < self._lengths[i]]:
                start = min(map(self._held, behind))
                stop = min((start // self._step + 1) * self._step, max(self._lengths[index] for index in behind))
                values, statistics = self._read(batch, slice(start, stop))
                for index in behind:
                    new = index - batch.start, slice(self._held(index) - start, self._lengths[index] - start)
                    self._chains[index].append(values[new], statistics[new], warmup=len(values[new]) * self._is_warmup)
                yield

    def _read(self, chains: slice, rows: slice) -> tuple[Floats, Floats]:
        return self._values.read(chains, rows), self._statistics.read(chains, rows)

    def _held(self, index: int) -> int:
        return self._chains[index].warmup if self._is_warmup else self._chains[index].draws
