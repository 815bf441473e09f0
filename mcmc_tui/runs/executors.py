"""The one seam between a run and the cores that do its work."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Self

from mcmc_tui.errors import ModelError


class WorkerLost(ModelError):
    """A task took its worker down, twice."""


class Workers(ABC):
    """Tasks are functions of their arguments alone, so one whose worker dies can be run again."""

    cores: int
    slice_seconds = 0.05  # how long a task should last, given what it costs to hand one over

    @abstractmethod
    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]: ...

    def abandon(self, future: Future[Any], *, patience: float | None = 0.5) -> None:
        """Give up on a task. If it is still at work after `patience` seconds, end it by force if that can be done."""
        future.cancel()

    def warm(self) -> None:  # noqa: B027 (most workers need no head start)
        """Start getting ready for the first task, and return at once."""

    def close(self) -> None:  # noqa: B027
        """Let go of all workers, without waiting for their tasks."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Inline(Workers):
    """The calling thread."""

    cores = 1

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future


class Threads(Workers):
    """For the built-in targets: their compiled kernels release the interpreter, and cannot crash or hang."""

    def __init__(self, cores: int | None = None) -> None:
        self.cores = cores or usable_cores()
        self._pool = ThreadPoolExecutor(self.cores, "sampler")

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._pool.submit(function, *arguments)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def usable_cores() -> int:
    """Within the limits set by a batch system or a container."""
    from loky import cpu_count

    return int(cpu_count())
