"""Reader: one file, read a short piece at a time, and read on from there when it grows."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mcmc_tui import memory
from mcmc_tui.errors import InputError
from mcmc_tui.formats.selection import Selection
from mcmc_tui.text import printable
from mcmc_tui.trace import ChainTrace, RunInfo

MOST_COLUMNS = 2_000_000
MOST_CHAINS = 10_000
_SECONDS_FRESH = 2.0
LOAD_FEWER = "Load only some parameters, with --parameters PATTERN."
KNOWN_FORMATS = "mcmc-tui reads Stan CSV, ArviZ netCDF and Zarr, emcee HDF5, CODA, .npy, .npz, and CSV or TSV tables."


class Replaced(Exception):
    """What was read is no longer what the file holds, so reading must start again."""


class NothingYet(InputError):
    """There is nothing to read, as when a sampler has only just started."""


class Damaged(InputError):
    """The bytes make no sense, as may also happen for a moment while they are being written."""


def fault(path: Path, message: str, line: int | None = None, kind: type[InputError] = InputError) -> InputError:
    place = path if line is None else f"{path}, line {line}"
    return kind(printable(f"{place}: {message}"))


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def check_limit(path: Path, count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise fault(path, f"it has {count:,} {noun}, and the limit is {limit:,}.")


def natural_order(text: str) -> list[str | tuple[int, str]]:
    """A key that sorts `chain10` after `chain9`."""
    return [(len(part), part) if index % 2 else part for index, part in enumerate(re.split("([0-9]+)", text))]


class Stamp(NamedTuple):
    """Changes whenever the file does."""

    size: int
    modified: float
    inode: int

    @property
    def is_fresh(self) -> bool:
        """Whether its writer may still be at work, or could write again within one tick of the file's clock."""
        return abs(time.time() - self.modified) < _SECONDS_FRESH

    @classmethod
    def of(cls, path: Path) -> Stamp:
        # Opening, unlike a bare stat, makes NFS drop the attributes that it has cached.
        with path.open("rb"):
            status = path.stat()
        return cls(status.st_size, status.st_mtime, status.st_ino)


@dataclass
class Header:
    """What a file says ahead of its draws."""

    names: list[str]  # of the selected parameters
    statistics: list[str]
    info: RunInfo
    # What all the files of one run agree on, by the word that a message would use for it.
    shared: dict[str, object] = field(default_factory=dict)
    chain_id: str | None = None  # the sampler's own number for this chain
    whole_run: bool = False  # no other file belongs with this one


class Reader(ABC):
    def __init__(self, path: Path, selection: Selection) -> None:
        self.path = path
        self.selection = selection
        self.header: Header | None = None  # None until enough has been written
        self.chains: list[ChainTrace] = []
        self.stamp = Stamp(0, 0.0, 0)
        self.bytes_read = 0
        self.rows_ahead = 0  # about how many `pieces` will add, over all chains
        self.seconds_a_row: float | None = None  # the sampler's pace, if the file tells it
        self._room: dict[ChainTrace, int] = {}

    @abstractmethod
    def look(self) -> None:
        """Take stock of the file as it is now, reading little. Raises Replaced."""

    @abstractmethod
    def pieces(self) -> Iterator[None]:
        """Append the rows that `look` found, yielding every few milliseconds. Raises Replaced."""

    def current_stamp(self) -> Stamp:
        return Stamp.of(self.path)

    @property
    def bytes_a_row(self) -> int:
        return 8 * (len(self.header.names) + len(self.header.statistics)) if self.header else 0

    def new_chain(self) -> ChainTrace:
        assert self.header
        check_limit(self.path, len(self.chains) + 1, MOST_CHAINS, "chains or more")
        self.chains.append(ChainTrace(len(self.header.names), len(self.header.statistics)))
        return self.chains[-1]

    def make_room(self, chain: ChainTrace, rows: int, likely: int = 0) -> None:
        """For `rows` in all, or the `likely` number in the end. A chain that keeps growing is seldom copied."""
        if rows > self._room.get(chain, 0):
            rows = max(rows, likely, chain.rows * 3 // 2)
            if rows * self.bytes_a_row > 10**7:
                memory.require(rows * self.bytes_a_row, printable(f"Reading {self.path}"), LOAD_FEWER)
            chain.reserve(rows)
            self._room[chain] = rows
