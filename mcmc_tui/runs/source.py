"""Source: anything that fills a Trace over time, whether by sampling or by reading files."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from mcmc_tui.errors import InputError
from mcmc_tui.trace import Trace


class Phase(StrEnum):
    STARTING = "starting"
    COMPILING = "compiling"
    LOADING = "loading"
    WARMUP = "warmup"
    SAMPLING = "sampling"
    FOLLOWING = "following"
    PAUSED = "paused"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"


@dataclass(frozen=True)
class Progress:
    phase: Phase
    done: int = 0  # rows a chain, warmup included; bytes while loading
    total: int | None = None
    seconds_left: float | None = None
    remark: str = ""  # such as "chain 3 has been quiet for 5 min"


class Source(ABC):
    """One thread calls `work`. Every other method and attribute is safe from any thread."""

    def __init__(self) -> None:
        # Empty until the parameters are known. The object may be replaced, so read it afresh each time.
        self.trace = Trace([])
        self.error: InputError | None = None
        # Called from the working thread whenever the Trace or the progress has changed.
        self.on_change: Callable[[], None] = lambda: None
        self._stopping = threading.Event()

    def work(self) -> None:
        """Fill the Trace until it is whole or `stop` is called. A fault ends up in `error`; the rows stay."""
        self.error = None
        try:
            self._fill()
        except InputError as error:
            self.error = error
        self.on_change()

    def stop(self) -> None:
        """Make `work` return soon, having saved what needs saving."""
        self._stopping.set()

    @property
    def saved_to(self) -> Path | None:
        """The file that holds the latest save, if there has been one."""
        return None

    @abstractmethod
    def progress(self) -> Progress: ...

    @abstractmethod
    def _fill(self) -> None: ...
