"""Actions that start, steer and lengthen a run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mcmc_tui.errors import InputError
from mcmc_tui.runs.saved import model_file_of, spec_of
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.targets import TARGETS
from mcmc_tui.text import counted
from mcmc_tui.ui.chrome.fields import Field
from mcmc_tui.ui.dialogs.picker import Choice, Picker
from mcmc_tui.ui.dialogs.questions import Confirm, Prompt
from mcmc_tui.ui.sitting import pace

if TYPE_CHECKING:
    from mcmc_tui.ui.app import Explorer

_MODEL_FILE = "a model file…"
_NOT_OURS = "These draws were not sampled here, so they cannot be rerun. s starts a run of your own."


def spec_in_hand(app: Explorer) -> RunSpec:
    if not app.sitting.job.spec:
        raise InputError(_NOT_OURS)
    return app.sitting.job.spec


def with_spec(app: Explorer, then: Callable[[RunSpec], object]) -> None:
    """Hand over the spec of the run in hand, which may be a saved one."""
    job = app.sitting.job
    if job.spec:
        then(job.spec)
    else:
        _with_consent(app, lambda model: then(spec_of(job.trace, model)))


def pause(app: Explorer) -> None:
    run = app.sitting.run
    if not (run and app.sitting.job.working):
        raise InputError("The run has ended: e extends it, and r reruns it." if run else "Nothing here can be paused.")
    run.paused = not run.paused


def rerun(app: Explorer) -> None:
    job = app.sitting.job
    if job.model_file:
        model_saved(app)
    elif job.paths and not job.trace.info.spec:
        app.sitting.open(app.sitting.files)
    else:
        with_spec(app, app.begin)


def reseed(app: Explorer) -> None:
    with_spec(app, lambda spec: app.begin(spec.changed({"seed": spec.seed + 1})))


def model_saved(app: Explorer) -> None:
    job = app.sitting.job
    if job.spec and job.model_file:
        app.begin(job.spec.changed({"target": job.spec.target.name}))
        app.say(f"Rerunning {job.model_file.name}." + " Compare has the run before." * bool(app.sitting.kept))


def extend(app: Explorer) -> None:
    job, run = app.sitting.job, app.sitting.run
    if run:
        run.extend(2 * run.spec.draws)
        app.sitting.go_on()
        app.say(f"Going on to {counted(run.spec.draws, 'draw')} a chain.")
    elif job.paths and job.trace.info.spec:
        _with_consent(app, partial(_ask_to_resume, app, job.paths[0]))
    else:
        raise InputError("Only a run of mcmc-tui's own samplers, live or opened from its file, can be extended.")


def change_pace(app: Explorer, *, faster: bool) -> None:
    app.set_pace((pace.faster if faster else pace.slower)(app.sitting.pace))
    now = app.sitting.pace
    app.say("Pace: full speed." if now is None else f"Pace: {now:,.0f} draws a second for each chain.")


def replay(app: Explorer, chain: int, row: int) -> None:
    app.show_view("steps")
    app.stage.view.replay(chain, row)  # type: ignore[attr-defined]


def pick(app: Explorer, field: Field) -> None:
    """Choose a value for a row of the form."""

    def chosen(value: str) -> None:
        if value == _MODEL_FILE:
            about = "The path of a Python model file. It is rerun whenever you save it."
            app.ask(Prompt("Model file", about, {"path": ""}, partial(_sample_file, app)))
        elif value != field.value:
            app.change({field.name: value})

    app.ask(Picker(field.name.capitalize(), _choices(app, field), str(field.value)), chosen)


def _choices(app: Explorer, field: Field) -> list[Choice[str]]:
    if field.name == "target":
        built_in = [Choice(name, name, target.teaches) for name, target in TARGETS.items()]
        return [*built_in, Choice(_MODEL_FILE, _MODEL_FILE, "Sample a model of your own.")]
    if field.name == "sampler":
        return [Choice(name, name, SAMPLERS[name].about) for name in field.choices]
    return [Choice(name, name) for name in field.choices]


def _sample_file(app: Explorer, path: str) -> None:
    app.change({"target": str(Path(path).expanduser())})


def _with_consent(app: Explorer, then: Callable[[str | None], object]) -> None:
    """Go on with a saved run, asking first if that means running a model file."""
    trace = app.sitting.job.trace
    if not trace.info.spec:
        raise InputError(_NOT_OURS)
    if model := model_file_of(trace):
        question = f"This run was sampled from the model file\n\n{model}\n\nGoing on runs its code. Do you trust it?"
        app.ask(Confirm("Run the model file?", question), lambda _: then(model))
    else:
        then(None)


def _ask_to_resume(app: Explorer, path: Path, model: str | None) -> None:
    from mcmc_tui.runs.resume import resume

    def start(draws: str) -> None:
        total = spec_of(trace, model).changed({"draws": draws}).draws
        app.aside(
            lambda: resume(path, app.workers_pool, draws=total, model=model),
            app.sitting.adopt,
        )

    trace = app.sitting.job.trace
    planned = trace.info.planned_draws or trace.draws
    about = f"Go on to this many draws a chain in all, saving them to {path.name}. Nothing else may be writing to it."
    app.ask(Prompt("Resume", about, {"draws": str(planned if trace.draws < planned else 2 * planned)}, start))
