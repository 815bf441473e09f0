"""LessonPanel: the words of one step of a lesson. Turning to a step sets up its run and shows where to look."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, cast

from textual.binding import Binding, BindingType
from textual.content import Content

from mcmc_tui.lessons.figures import Evidence, exceptions, filled
from mcmc_tui.lessons.lesson import Lesson, Step
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.ui.dialogs.dialog import plain
from mcmc_tui.ui.dialogs.questions import Confirm
from mcmc_tui.ui.panel import Panel
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.steps.view import StepsView

if TYPE_CHECKING:
    from mcmc_tui.ui.app import Explorer

Action = Callable[["Explorer"], None]
_ROOMY = 36  # rows; on a lower screen, the pane to look at is maximised


class LessonPanel(Panel):
    DEFAULT_CSS = """
    LessonPanel {
        padding: 0 1;
        border-top: solid $accent;
        border-title-color: $accent;
        border-title-style: bold;
        background: $surface;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("full_stop", "turn(1)", "Go to the next step of the lesson", tooltip="next"),
        Binding("comma", "turn(-1)", "Go to the step before", tooltip="back"),
        Binding("R", "turn(0)", "Set this step up again", show=False),
        Binding("X", "leave", "Leave the lesson", tooltip="leave"),
    ]

    def __init__(self, lesson: Lesson, on_end: Action, on_start: Action | None = None) -> None:
        super().__init__()
        self.lesson, self.place = lesson, 0
        self._on_end, self._on_start = on_end, on_start
        self._trusted: set[Path] = set()
        self._spec: RunSpec | None = None  # of this step, once it has been started
        self._owes_replay = False
        self._shown: object = None
        self._words = Content("")

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def explorer(self) -> Explorer:
        return cast("Explorer", self.app)

    def on_mount(self) -> None:
        self.action_turn(0)
        if self._on_start:
            self._on_start(self.explorer)

    def render(self) -> Content:
        return self._words

    def show(self, scene: Scene) -> None:
        is_as_set = self._is_as_set(scene.spec)
        has_ended = is_as_set and self.explorer.sitting.job.judged and bool(scene.analysis)
        sweep = scene.sweep if self.step.sweep else None
        shown = self.place, id(scene.analysis), is_as_set, has_ended, sweep and (sweep.done, sweep.finished)
        if shown != self._shown:
            self._shown, self._analysis = shown, scene.analysis  # held, so that no other can take its `id`
            evidence = (
                Evidence(scene.trace, scene.analysis, sweep.scan() if sweep else None) if scene.analysis else None
            )
            self._write(evidence, is_as_set, has_ended and (not sweep or sweep.finished))
        if self._owes_replay and has_ended:
            self._owes_replay = False
            self.explorer.later(partial(self._steps.action_divergence, 1))

    def action_turn(self, way: int) -> None:
        if self.place + way == len(self.lesson.steps):
            self._on_end(self.explorer)
        elif self.place + way >= 0:
            self.place, self._spec, self._shown = self.place + way, None, None
            self.explorer.attempt(self._set_up if self.step.run.model_file in (None, *self._trusted) else self._ask)

    def action_leave(self) -> None:
        self.explorer.stage.minimize()
        self.explorer.close_panel()

    @property
    def _steps(self) -> StepsView:
        return cast(StepsView, self.explorer.stage.views[StepsView.slug])

    def _is_as_set(self, spec: RunSpec | None) -> bool:
        """What the text says holds for any seed."""
        return bool(spec and self._spec and replace(spec, seed=0).as_json() == replace(self._spec, seed=0).as_json())

    def _ask(self) -> None:
        def agreed(_: bool) -> None:
            self._trusted.add(model)
            self._set_up()

        model = cast(Path, self.step.run.model_file)
        question = f"This step samples the model file\n\n{model}\n\nThat runs its code. Do you trust it?"
        self.explorer.ask(Confirm("Run the model file?", question), agreed)

    def _set_up(self) -> None:
        app, step = self.explorer, self.step
        self._spec = spec = step.run.spec()
        self._owes_replay = step.replay
        app.set_pace(None)
        if not self._is_as_set(app.sitting.job.spec) or app.sitting.job.source.error:
            app.begin(spec)
        if step.sweep:
            app.start_sweep(step.sweep.vary, step.sweep.values, step.sweep.repeats, app.sitting.job.spec)
        self._steps.set_up(step.beside, step.pace)
        app.stage.minimize()
        app.choose(**step.choices, hidden=frozenset(), search="")
        app.show_view(step.view)
        if pane := next((pane for pane in app.stage.view.panes if pane.label == step.pane), None):
            app.stage.view.reveal(pane)
            if app.size.height < _ROOMY:
                app.stage.maximize(pane, container=False)

    def _write(self, evidence: Evidence | None, is_as_set: bool, has_ended: bool) -> None:
        step, steps = self.step, len(self.lesson.steps)
        self.border_title = plain(f" {self.lesson.title} · {self.place + 1} of {steps} · {step.title} ")
        last_line = (
            Content.assemble(("Try: ", "bold $accent"), _prose(step.invitation, evidence)) if step.invitation else None
        )
        if not is_as_set:
            changed = "The figures are of your own run now." if self._spec else "This step's run has not been started."
            last_line = plain(f"{changed} R sets up the lesson's.", "$warning")
        elif has_ended and evidence and (odd := exceptions(step.expected, evidence)):
            last_line = plain(f"This run is an exception: {', '.join(odd)}. n tries another seed.", "$warning")
        self._words = Content("\n").join([_prose(step.text, evidence), *filter(None, [last_line])])
        self.refresh(layout=True)


def _prose(text: str, evidence: Evidence | None) -> Content:
    return Content("").join(plain(part, "bold $primary" * is_figure) for part, is_figure in filled(text, evidence))
