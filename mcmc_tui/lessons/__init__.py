"""Lessons: guided experiments, each a TOML file. This module is quick to import, for `learn --list`."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from mcmc_tui.errors import unknown_name

BUILT_IN = ("islands", "proposals", "gibbs", "gradients", "trust", "divergences")


class Entry(NamedTuple):
    name: str
    title: str
    about: str


def entries() -> list[Entry]:
    """The built-in lessons, in the order in which they are best taken."""
    tables = {name: tomllib.loads(lesson_path(name).read_text("utf-8")) for name in BUILT_IN}
    return [Entry(name, table["title"], table["about"]) for name, table in tables.items()]


def lesson_path(lesson: str) -> Path:
    """Of a built-in lesson by its name or number, or of a teacher's own file."""
    name = {str(number): name for number, name in enumerate(BUILT_IN, 1)}.get(lesson, lesson)
    if name in BUILT_IN:
        return Path(__file__).with_name(f"{name}.toml")
    path = Path(name).expanduser()
    if not (path.suffix or path.parent.name or path.is_file()):
        raise unknown_name("lesson", name, BUILT_IN, "lesson")
    return path
