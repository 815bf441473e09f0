"""Actions that write and open files."""

import itertools
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mcmc_tui.diagnostics import summarise
from mcmc_tui.errors import InputError
from mcmc_tui.formats.atomic import check_writable
from mcmc_tui.plots.look import Ink
from mcmc_tui.runs.files import Files
from mcmc_tui.runs.recent import RecentRun, recent_runs, remember
from mcmc_tui.runs.run import Run
from mcmc_tui.text import duration
from mcmc_tui.ui.dialogs.picker import Choice, Picker
from mcmc_tui.ui.dialogs.questions import Confirm, Prompt
from mcmc_tui.ui.sitting.job import Job

if TYPE_CHECKING:
    from mcmc_tui.ui.app import Explorer

Writer = Callable[[Job, Path, bool], None]  # (job, path, overwrite)


def save(app: Explorer) -> None:
    about = "ArviZ opens this file, and so does mcmc-tui, which can also resume it."
    _ask_where(app, "Save the run", about, ".nc", _write_run)


def export(app: Explorer) -> None:
    draws = partial(_ask_where, app, "Export the draws", "A row for each draw.", "-draws.csv", _write_draws)
    summary = partial(_ask_where, app, "Export the summary", "A row a parameter.", "-summary.csv", _write_summary)
    choices = [Choice(draws, "draws", "every kept draw"), Choice(summary, "summary", "estimates and diagnostics")]
    app.ask(Picker("Export as CSV", choices, explain=False), lambda ask: ask())


def open_recent(app: Explorer) -> None:
    def ask_path() -> None:
        about = "A file of draws, or a folder that holds one run."
        app.ask(Prompt("Open", about, {"path": ""}, lambda path: app.sitting.open(Files([_existing(path)]))))

    recent = [
        Choice(partial(app.sitting.open, Files([run.path])), run.title, _when_and_where(run)) for run in recent_runs()
    ]
    choices = [*recent, Choice(partial(ask_path), "another file or folder…", "Draws from Stan, PyMC, emcee, ...")]
    app.ask(Picker("Open a recent run", choices), lambda open_it: open_it())


def _when_and_where(run: RecentRun) -> str:
    return f"{duration(max(1, time.time() - run.saved_at))} ago · {run.path}"


def _existing(typed: str) -> Path:
    path = _path(typed)
    if not path.exists():
        raise InputError(f"There is no {path}.")
    return path


def _path(typed: str) -> Path:
    if not typed:
        raise InputError("Type a path.")
    try:
        path = Path(typed).expanduser()
        path.exists()
    except (OSError, RuntimeError) as error:
        raise InputError(f"{typed} cannot be used as a path: {error}") from error
    return path


def _ask_where(app: Explorer, heading: str, about: str, ending: str, writer: Writer) -> None:
    job = app.sitting.shown
    if not job.trace.rows:
        raise InputError("There are no draws yet.")

    def write(path: Path, overwrite: bool) -> None:
        app.say(f"Writing {path}…")
        app.aside(partial(writer, job, path, overwrite), lambda _: app.say(f"Saved {path}.", Ink.GOOD))

    def chosen(answers: list[str]) -> None:
        path = _path(answers[0])
        if path.exists():
            app.ask(Confirm("Replace the file?", f"{path} exists already. Replace it?"), partial(write, path))
        else:
            write(path, False)

    app.ask(Prompt(heading, about, {"file": _unused_name(job, ending)}, _check_writable), chosen)


def _check_writable(typed: str) -> None:
    check_writable(_path(typed), overwrite=True)


def _unused_name(job: Job, ending: str) -> str:
    stem = re.sub(r"[^\w-]+", "-", Path(job.trace.info.title).stem).strip("-")[:60] or "run"
    names = (f"{stem}{f'-{number}' * (number > 1)}{ending}" for number in itertools.count(1))
    return next(name for name in names if not Path(name).exists())


def _write_run(job: Job, path: Path, overwrite: bool) -> None:
    from mcmc_tui.formats import netcdf

    if isinstance(job.source, Run):
        job.source.save(path, overwrite=overwrite)
    else:
        netcdf.save(job.trace.snapshot(), path, overwrite=overwrite)
        remember(path, job.trace.info.title)


def _write_draws(job: Job, path: Path, overwrite: bool) -> None:
    from mcmc_tui.formats import export

    export.save_draws(job.trace.snapshot(), path, overwrite=overwrite)


def _write_summary(job: Job, path: Path, overwrite: bool) -> None:
    from mcmc_tui.formats import export

    export.save_summary(summarise(job.trace.snapshot()), path, overwrite=overwrite)
