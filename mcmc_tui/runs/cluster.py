"""Workers on a Dask cluster."""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from typing import Any

from mcmc_tui.engine.cache import kernel_version
from mcmc_tui.errors import InputError, missing_extra
from mcmc_tui.runs.executors import WorkerLost, Workers

_CONNECT_SECONDS = 10


class Cluster(Workers):
    """The scheduler gives a lost worker's tasks to another."""

    slice_seconds = 1.0

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise missing_extra("--scheduler", "dask") from error
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}", "scheduler") from error
        self._killed = distributed.KilledWorker
        self.cores = max(1, sum(self._client.nthreads().values()))

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        import cloudpickle

        # As bytes, so that Dask does not search the arguments for tasks of its own.
        remote = self._client.submit(_call, cloudpickle.dumps((function, arguments)), kernel_version(), pure=False)
        future: Future[Any] = Future()
        future.add_done_callback(lambda _: future.cancelled() and remote.cancel())
        remote.add_done_callback(lambda _: self._pass_on(remote, future))
        return future

    def close(self) -> None:
        self._client.close()

    def _pass_on(self, remote: Any, future: Future[Any]) -> None:
        with contextlib.suppress(InvalidStateError):  # it was abandoned
            try:
                future.set_result(remote.result())
            except InputError as error:
                future.set_exception(error)
            except self._killed:
                future.set_exception(WorkerLost("The model crashed every Dask worker that it was sent to."))
            except BaseException as error:
                future.set_exception(WorkerLost(f"The Dask cluster failed: {error!r}"))


def _call(task: bytes, version: str) -> Any:
    import cloudpickle

    if version != kernel_version():
        raise InputError("The Dask workers have another version of mcmc-tui. Install the same one everywhere.")
    function, arguments = cloudpickle.loads(task)
    return function(*arguments)
