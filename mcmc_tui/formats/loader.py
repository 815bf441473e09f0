"""Loader: the files of one run as one Trace, brought up to date on request."""

import copy
import itertools
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from mcmc_tui import memory
from mcmc_tui.errors import InputError
from mcmc_tui.formats.agreement import check_one_run, different_runs, merged_info
from mcmc_tui.formats.atomic import PathLike
from mcmc_tui.formats.burn_in import BurnIn
from mcmc_tui.formats.discovery import Discovery
from mcmc_tui.formats.reader import KNOWN_FORMATS, LOAD_FEWER, Damaged, NothingYet, Reader, Replaced, fault
from mcmc_tui.formats.selection import Patterns, Selection
from mcmc_tui.text import printable
from mcmc_tui.trace import Trace

Paths = PathLike | Iterable[PathLike]

# A writer can be caught halfway, as emcee is for much of its time.
_ATTEMPTS = 40
_SECONDS_BETWEEN_ATTEMPTS = 0.02
# Diagnostics work on all the draws of one parameter at a time, with about this many copies of them.
_WORKING_COPIES = 18
_BYTES_A_PARAMETER = 4000  # its name, its summary and its line of the report


def read(paths: Paths, parameters: Patterns = None, discard: int = 0) -> Trace:
    """The run in `paths`, which are files or folders, as far as it has been written."""
    loader = Loader(paths, parameters, discard)
    for _ in loader.update():
        pass
    return loader.trace


class Loader:
    def __init__(self, paths: Paths, parameters: Patterns = None, discard: int = 0) -> None:
        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        self.paths = [Path(path).expanduser() for path in given]
        self.trace = Trace([])  # replaced when the files are, or when a chain comes ahead of the others
        self.readers: dict[Path, Reader] = {}
        self._selection = Selection(parameters)
        self._burn_in = BurnIn(discard)
        self._discovery = Discovery(self.paths)
        self._unstarted: list[Path] = []
        self._is_new = True

    def update(self) -> Iterator[None]:
        """Read what is new, yielding every few milliseconds. After an InputError, the Trace keeps its rows."""
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                return (yield from self._update())
            except Replaced:
                self._restart()
            except Damaged:
                if not (attempts_left and any(reader.stamp.is_fresh for reader in self.readers.values())):
                    raise
            except InputError:
                self._restart()
                raise
            time.sleep(_SECONDS_BETWEEN_ATTEMPTS)
            yield
        raise self._fault("it keeps being rewritten.")

    def _restart(self) -> None:
        self.readers, self._is_new = {}, True
        self._discovery.forget()

    def _update(self) -> Iterator[None]:
        try:
            yield from self._look()
            self._publish(loading=self._is_new)
            yield
            for reader in self.readers.values():
                yield from reader.pieces()
        except OSError as error:
            raise fault(error.filename or self.paths[0], f"{(error.strerror or str(error)).lower()}.") from error
        except MemoryError as error:
            raise self._fault(f"memory ran out while reading it. {LOAD_FEWER}") from error
        self._publish(loading=False)

    def _look(self) -> Iterator[None]:
        files = self._discovery.files()
        if not self.readers.keys() <= files.keys():
            raise Replaced
        kinds = {path: kind for path, kind in files.items() if kind}
        started = [path for path, reader in self.readers.items() if reader.header]
        for first, second in itertools.pairwise(kinds):
            if kinds[first] is not kinds[second]:
                raise different_runs(first, second, "their formats differ")
        self.readers = {path: self.readers.get(path) or kind(path, self._selection) for path, kind in kinds.items()}
        for reader in self.readers.values():
            reader.look()
            yield
        headers = {path: reader.header for path, reader in self.readers.items() if reader.header}
        self._unstarted = [path for path in files if path not in headers]
        if not headers:
            what = f"{next(iter(files))}: it holds no draws yet." if files else self._no_files()
            raise NothingYet(printable(what))
        if list(headers) != started:
            check_one_run(headers)
            self._check_memory(len(next(iter(headers.values())).names))

    def _no_files(self) -> str:
        return f"{', '.join(map(str, self.paths))}: there is no file of draws here. {KNOWN_FORMATS}"

    def _check_memory(self, parameters: int) -> None:
        size = sum(reader.rows_ahead * (reader.bytes_a_row + 8 * _WORKING_COPIES) for reader in self.readers.values())
        memory.require(size + parameters * _BYTES_A_PARAMETER, printable(f"Reading {self._subject}"), LOAD_FEWER)

    def _publish(self, *, loading: bool) -> None:
        headers = [reader.header for reader in self.readers.values() if reader.header]
        chains = self._burn_in.applied_to([chain for reader in self.readers.values() for chain in reader.chains])
        trace = Trace(headers[0].names, headers[0].statistics) if self._is_new else self.trace
        if chains[: len(trace.chains)] != trace.chains:
            trace = copy.copy(trace)
        info = merged_info(headers)
        info.exact = trace.info.exact
        info.complete &= not (loading or self._unstarted)
        info.notes += [printable(f"{path.name} holds no draws yet.") for path in self._unstarted]
        self._burn_in.amend(info)
        trace.chains, trace.info = chains, info
        self.trace, self._is_new = trace, False

    @property
    def _subject(self) -> Path:
        return self.paths[0] if len(self.paths) == 1 else Path(f"{self.paths[0]} and {len(self.paths) - 1} more")

    def _fault(self, message: str) -> InputError:
        return fault(self._subject, message)
