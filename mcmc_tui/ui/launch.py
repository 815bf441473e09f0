"""Run the app in this terminal, and see that whatever ends it saves the run first."""

import gc
import locale
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from mcmc_tui.errors import InputError
from mcmc_tui.runs.processes import Processes
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.text import printable
from mcmc_tui.ui.switching import WHILE_WAITING, switching_every

if TYPE_CHECKING:
    from mcmc_tui.ui.app import Explorer
    from mcmc_tui.ui.panel import Panel
    from mcmc_tui.ui.sitting.sitting import Opening

_ENDINGS = (signal.SIGHUP, signal.SIGTERM, signal.SIGINT)


def launch(
    opening: Opening,
    *,
    glyphs: str | None = None,
    theme: str | None = None,
    cores: int | None = None,
    view: str = "overview",
    panel: Panel | None = None,
) -> None:
    """Returns when the user quits."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "The explorer needs a terminal, and there is none here. `mcmc-tui run TARGET` samples without one, "
            "and `mcmc-tui summary PATH` judges saved draws."
        )
    glyphs = glyphs or ("braille" if locale.getencoding() == "UTF-8" else "ascii")
    with Processes(cores) as workers:
        if isinstance(opening, RunSpec):
            workers.warm()  # it loads Numba while this process loads Textual
        with _uncollected():
            from mcmc_tui.ui.app import Explorer

            app = Explorer(opening, workers, glyphs=glyphs, theme=theme or "dark", view=view, panel=panel)
        with _ended_by_signals(app), switching_every(WHILE_WAITING), _frozen_imports():
            try:
                app.run()
            finally:
                if app.sitting.job.working and app.sitting.job.source.saved_to:
                    _say("Saving the run...")
                app.sitting.close()
    if saved_to := app.sitting.job.source.saved_to:
        _say(f"The run is saved in {saved_to}. In the app, ctrl+o reopens it.")
    if app.return_code:
        raise SystemExit(app.return_code)


@contextmanager
def _ended_by_signals(app: Explorer) -> Iterator[None]:
    def end(*_: object) -> None:
        app.sitting.stop()  # at once: the screen may be stuck behind a dead link
        app.leave()

    earlier = {ending: signal.signal(ending, end) for ending in _ENDINGS}
    try:
        yield
    finally:
        for ending, handler in earlier.items():
            signal.signal(ending, handler)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Imports make many objects and no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def _frozen_imports() -> Iterator[None]:
    """Keep the collector's walk over every imported object from holding up a key."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _say(text: str) -> None:
    with suppress(OSError):  # the terminal has hung up
        print(printable(text), flush=True)
