"""Choosing a lesson, and opening it."""

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from mcmc_tui.lessons import BUILT_IN, entries, lesson_path
from mcmc_tui.lessons.reader import read_lesson
from mcmc_tui.ui.catalogue import TABS
from mcmc_tui.ui.dialogs.picker import Choice, Picker
from mcmc_tui.ui.dialogs.questions import Prompt
from mcmc_tui.ui.lessons.panel import LessonPanel

if TYPE_CHECKING:
    from mcmc_tui.lessons.lesson import Lesson
    from mcmc_tui.ui.app import Explorer

_FILE = "A lesson file…"


def load(lesson: str) -> Lesson:
    """By its name, its number or its path."""
    views = {slug: [pane.label for pane in view().panes] for slug, view in TABS.items()}
    return read_lesson(lesson_path(lesson), views)


def panel_for(lesson: str | None) -> LessonPanel:
    """With no lesson named, the first, with the list of them all over it."""
    name = lesson or BUILT_IN[0]
    return LessonPanel(load(name), on_end=partial(choose, after=name), on_start=None if lesson else choose)


def choose(app: Explorer, after: str | None = None) -> None:
    """The cursor starts on the lesson that follows `after`."""

    def chosen(name: str) -> None:
        if name == _FILE:
            app.ask(Prompt("Lesson file", "The path of a lesson, written in TOML.", {"path": ""}, begin))
        else:
            begin(name)

    def begin(lesson: str) -> None:
        app.open_panel(panel_for(lesson))

    choices = [Choice(entry.name, f"{number} {entry.title}", entry.about) for number, entry in enumerate(entries(), 1)]
    following = (
        {lesson_path(name): later for name, later in pairwise(BUILT_IN)}.get(lesson_path(after)) if after else None
    )
    app.ask(Picker("Lessons", [*choices, Choice(_FILE, _FILE, "Open a teacher's own lesson.")], following), chosen)
