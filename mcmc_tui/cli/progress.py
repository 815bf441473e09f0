"""Waiting for a Source with no screen: progress on stderr, and a save before any signal ends the program."""

import contextlib
import shlex
import signal
import threading
from collections.abc import Callable, Iterator

from mcmc_tui.errors import Interrupted
from mcmc_tui.runs.progress import say, showing
from mcmc_tui.runs.source import Source
from mcmc_tui.text import printable

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def work_with_progress(source: Source) -> None:
    """Raises the Source's error, if it ends with one."""
    with stopped_by_signals(source.stop, lambda: _farewell(source)), showing(source.progress):
        source.work()
    if source.error:
        raise source.error


@contextlib.contextmanager
def stopped_by_signals(stop: Callable[[], None], farewell: Callable[[], str] = lambda: "Stopped.") -> Iterator[None]:
    """A signal calls `stop`. Once the block has ended, Interrupted is raised."""
    caught: list[int] = []

    def catch(number: int, frame: object) -> None:
        caught.append(number)
        threading.Thread(target=stop).start()  # the interrupted code may hold a lock that `stop` needs

    # Under nohup, a hang-up is meant to be ignored.
    former = {number: signal.signal(number, catch) for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)
    if caught:
        say(farewell() + "\n")
        raise Interrupted(caught[0])


def _farewell(source: Source) -> str:
    trace, path = source.trace, source.saved_to
    if source.error:
        return printable(f"Stopped. {source.error}")
    if not path:
        return "Stopped."
    if not any(chain.state for chain in trace.chains):
        return printable(f"Stopped, and saved in {path}")
    stored = trace.info.spec or {}
    words = ["mcmc-tui", "resume", str(path), *(["--model", stored["model_file"]] if stored.get("model_file") else [])]
    return printable(f"Stopped at {trace.draws:,} draws a chain, and saved. To go on: {shlex.join(words)}")
