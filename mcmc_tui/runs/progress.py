"""Progress on stderr: one line that is redrawn on a terminal, and now and then a line in a log."""

import contextlib
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator

from mcmc_tui.runs.source import Phase, Progress
from mcmc_tui.text import duration, printable

_FIRST_WORD = 0.4  # seconds; a quick job says nothing
_LOG_EVERY = 10.0
_BAR = 24


@contextlib.contextmanager
def showing(progress: Callable[[], Progress]) -> Iterator[None]:
    ended = threading.Event()
    reporter = threading.Thread(target=_redraw if sys.stderr.isatty() else _log, args=(progress, ended), daemon=True)
    reporter.start()
    try:
        yield
    finally:
        ended.set()
        reporter.join()


def say(text: str) -> None:
    with contextlib.suppress(OSError):  # after a hang-up there is no terminal, and the save still matters
        sys.stderr.write(text)
        sys.stderr.flush()


def _redraw(progress: Callable[[], Progress], ended: threading.Event) -> None:
    if ended.wait(_FIRST_WORD):
        return
    while not ended.wait(0.1):
        say(f"\r{_line(progress(), _BAR)[: shutil.get_terminal_size().columns - 1]}\x1b[K")
    say("\r\x1b[K")


def _log(progress: Callable[[], Progress], ended: threading.Event) -> None:
    """A line for each change of phase, and otherwise ever more rarely."""
    started, due, last = time.monotonic(), 0.0, None
    while not ended.wait(_FIRST_WORD):
        now, seconds = progress(), time.monotonic() - started
        is_news = seconds > due or (now.phase, bool(now.remark)) != last
        if is_news and (now.remark or now.phase not in (Phase.STARTING, Phase.DONE)):
            say(_line(now, 0) + "\n")
            due, last = seconds + max(_LOG_EVERY, seconds / 10), (now.phase, bool(now.remark))


def _line(progress: Progress, bar: int) -> str:
    parts = [str(progress.phase)]
    if progress.total and progress.phase not in (Phase.STARTING, Phase.COMPILING):
        share = min(progress.done / progress.total, 1.0)
        if bar and not progress.remark:
            parts.append(f"[{'#' * round(bar * share):.<{bar}}]")
        parts.append(f"{share:.0%}" if progress.phase == Phase.LOADING else f"{progress.done:,}/{progress.total:,}")
    if progress.remark:
        parts.append(printable(progress.remark))
    elif progress.seconds_left and progress.seconds_left >= 1:
        parts.append(f"{duration(progress.seconds_left)} left")
    return "  ".join(parts)
