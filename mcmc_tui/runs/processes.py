"""Worker processes, each in a pool of its own, so that a crash or a forced stop touches one task only."""

import contextlib
import ctypes
import faulthandler
import importlib
import os
import re
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor
from loky.backend import resource_tracker as loky_tracker
from loky.process_executor import ShutdownExecutorError

from mcmc_tui.runs.executors import WorkerLost, Workers, usable_cores

# The chains are the parallelism, and a library's own threads would make draws depend on the machine's load.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_PR_SET_PDEATHSIG = 1


class _Process:
    """One worker, and the file in which it says where it was if it crashes."""

    def __init__(self, silent: bool) -> None:
        _start_trackers()
        self._dump, self._dump_path = tempfile.mkstemp(prefix="mcmc-tui-")
        arguments = os.getpid(), silent, self._dump_path
        self.pool = ProcessPoolExecutor(1, initializer=_settle_in, initargs=arguments, env=_ONE_THREAD)

    def kill(self) -> str:
        """Returns what it wrote on crashing."""
        self.pool.shutdown(kill_workers=True)
        Path(self._dump_path).unlink(missing_ok=True)
        with os.fdopen(self._dump, errors="replace") as dump:
            return dump.read()


@dataclass(eq=False)
class _Ticket:
    process: _Process | None = None
    is_abandoned: bool = False


class Processes(Workers):
    """They start when first needed, and never outlive this process. What they print is dropped, or goes to stderr."""

    slice_seconds = 0.1

    def __init__(self, cores: int | None = None, *, silent: bool = True) -> None:
        self.cores = cores or usable_cores()
        self._silent = silent
        self._relays = ThreadPoolExecutor(self.cores, "relay")
        self._lock = threading.Lock()
        self._idle: list[_Process] = []  # a stack, so that the warmest is used first
        self._tickets: dict[Future[Any], _Ticket] = {}
        self._is_closed = False

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        ticket = _Ticket()
        future = self._relays.submit(self._relay, ticket, function, arguments)
        self._tickets[future] = ticket
        future.add_done_callback(self._tickets.pop)
        return future

    def abandon(self, future: Future[Any], *, patience: float | None = 0.5) -> None:
        if not future.cancel() and patience is not None and (ticket := self._tickets.get(future)):
            timer = threading.Timer(patience, self._end, [ticket])
            timer.daemon = True
            timer.start()
            future.add_done_callback(lambda _: timer.cancel())

    def warm(self) -> None:
        self.submit(_import, "mcmc_tui.runs.task", "mcmc_tui.engine.compiler")

    def close(self) -> None:
        self._relays.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._is_closed = True
            idle, self._idle = self._idle, []
        for ticket in [*self._tickets.copy().values(), *map(_Ticket, idle)]:
            self._end(ticket)

    def _relay(self, ticket: _Ticket, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        for _ in range(2):  # the first death may have come from outside
            try:
                return self._hand_over(ticket, function, arguments).result()
            except (BrokenProcessPool, ShutdownExecutorError) as error:
                death, dump = error, self._kill(ticket)
            finally:
                self._release(ticket)
        raise WorkerLost(f"The model crashed its worker process{_cause(death)}{_site(dump)}.")

    def _hand_over(self, ticket: _Ticket, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        with self._lock:
            if ticket.is_abandoned or self._is_closed:
                raise CancelledError
            ticket.process = self._idle.pop() if self._idle else _Process(self._silent)
            return ticket.process.pool.submit(function, *arguments)

    def _release(self, ticket: _Ticket) -> None:
        with self._lock:
            if ticket.process and not self._is_closed:
                self._idle.append(ticket.process)
                ticket.process = None
        self._kill(ticket)

    def _end(self, ticket: _Ticket) -> None:
        ticket.is_abandoned = True
        self._kill(ticket)

    def _kill(self, ticket: _Ticket) -> str:
        with self._lock:
            process, ticket.process = ticket.process, None
        return process.kill() if process else ""


def _start_trackers() -> None:
    """They free the pools' semaphores in the end, so they must outlast a hang-up: they inherit its being blocked."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        with contextlib.redirect_stderr(sys.__stderr__):  # they want a real one, and Textual replaces it
            resource_tracker.ensure_running()
            loky_tracker.ensure_running()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _cause(death: Exception) -> str:
    found = re.search(r"\{(\w+)\((-?\d+)\)", str(death))  # loky lists exit codes as {SIGSEGV(-11)}
    if not found:
        return ""
    if found[1] == "SIGKILL":
        return " (SIGKILL, which often means that memory ran out)"
    return f" (exit status {found[2]})" if found[1] == "EXIT" else f" ({found[1]})"


def _site(dump: str) -> str:
    from mcmc_tui.targets.user.faults import crash_site

    return f" at {site}" if (site := crash_site(dump)) else ""


def _import(*modules: str) -> None:
    for module in modules:
        importlib.import_module(module)


def _settle_in(parent: int, silent: bool, dump_path: str) -> None:
    """Runs first in each worker."""
    faulthandler.enable(os.open(dump_path, os.O_WRONLY))
    Path(dump_path).unlink()  # both ends have it open, so nothing is left behind however they end
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what ctrl+c means
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    if silent:
        os.dup2(nowhere, 2)
        os.nice(12)  # silent workers serve a screen, which must not wait its turn behind them
    os.dup2(2, 1)
    if sys.platform == "linux":  # this works even while compiled code holds the interpreter
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
