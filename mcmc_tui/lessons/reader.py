"""Reads a lesson's file and checks all of it at once. Nothing in it is run."""

import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path

from mcmc_tui.errors import InputError, unknown_name
from mcmc_tui.lessons.figures import OF_A_SWEPT_VALUE, Figure, quoted
from mcmc_tui.lessons.lesson import Experiment, Lesson, Scan, Step
from mcmc_tui.lessons.table import Table
from mcmc_tui.runs.spec import RunSpec, built_in_model, samplers_for
from mcmc_tui.runs.sweep import REPEATS, Sweep
from mcmc_tui.settings import shown
from mcmc_tui.targets import TARGETS
from mcmc_tui.text import byte_size

MOST_BYTES = 200_000
MOST_CHARACTERS = 600  # of a step's text and invitation, which must leave room for the plots at 80x24
PACES = 7
_CHOICES = {"parameter": str, "partner": str, "log_scale": bool, "show_warmup": bool}
_STEP_KEYS = ("title", "text", "try", "run", "sweep", "view", "pane", "beside", "pace", "replay", "expect", *_CHOICES)
_STEP_HEADER = re.compile(r"\s*\[\[\s*step\s*\]\]")

Views = Mapping[str, Collection[str]]  # the labels of each view's panes


def read_lesson(path: Path, views: Views) -> Lesson:
    text = _text_of(path)
    try:
        top = Table(tomllib.loads(text), str(path), ("title", "about", "step"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    title, tables = top.get("title", str), top.get("step", list, [])
    if not tables:
        raise InputError(f"{path} has no steps. Begin each with a line that reads [[step]].")
    lines = [number for number, line in enumerate(text.split("\n"), 1) if _STEP_HEADER.match(line)]
    steps: list[Step] = []
    for index, table in enumerate(tables):
        place = f"{path}, step {index + 1}" + (f" (from line {lines[index]})" if len(lines) == len(tables) else "")
        steps.append(_step(Table(table, place, _STEP_KEYS), steps[-1] if steps else None, path.parent, views))
    return Lesson(title, steps)


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(f"{path} is too large for a lesson, which may have {byte_size(MOST_BYTES)}.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"The lesson {path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: This is not UTF-8 text. Save the file as UTF-8.") from None


def _step(table: Table, earlier: Step | None, folder: Path, views: Views) -> Step:
    run = _experiment(table, earlier, folder)
    spec = run.spec()
    names = built_in_model(spec.target, spec.settings).names if spec.is_built_in else None
    view, pace = table.get("view", str, earlier.view if earlier else "overview", views), table.get("pace", int, 2)
    with table.at("pace"):
        if not 1 <= pace <= PACES:
            raise InputError(f"This must be from 1 to {PACES}.")
    scan, swept = _scan(table, spec)
    choices = {key: table.get(key, kind, None, names if kind is str else None) for key, kind in _CHOICES.items()}
    text, invitation = _prose(table, names, swept)
    return Step(
        title=table.get("title", str),
        text=text,
        invitation=invitation,
        run=run,
        sweep=scan,
        view=view,
        pane=table.get("pane", str, None, views[view]),
        choices={"log_scale": False, "show_warmup": True} | {k: v for k, v in choices.items() if v is not None},
        beside=table.get("beside", str, None, samplers_for(spec.target)),
        pace=pace - 1,
        replay=table.get("replay", bool, False),
        expected=_expected(table, names, swept),
    )


def _experiment(step: Table, earlier: Step | None, folder: Path) -> Experiment:
    table = step.part("run")
    if table is None:
        with step.at("run"):
            if earlier is None:
                raise InputError('The first step needs a run, such as run = { target = "banana" }.')
        return earlier.run
    target, sampler = table.get("target", str), table.get("sampler", str, None)
    with table.at("target"):
        if target not in TARGETS and Path(target).suffix != ".py":
            raise unknown_name("target", target, TARGETS)
    values = {key: value for key, value in table.content.items() if key not in ("target", "sampler")}
    run = Experiment(target if target in TARGETS else str((folder / target).absolute()), sampler, values)
    with table.at():
        run.spec()
    return run


def _scan(step: Table, spec: RunSpec) -> tuple[Scan | None, list[str]]:
    """With the labels of its values."""
    table = step.part("sweep", ("vary", "values", "repeats"))
    if table is None:
        return None, []
    scan = Scan(table.get("vary", str), table.get("values", list), table.get("repeats", int, REPEATS))
    with step.at("sweep"):
        return scan, [shown(value) for value in Sweep(spec, scan.vary, scan.values, scan.repeats).values]


def _prose(step: Table, names: list[str] | None, swept: list[str]) -> tuple[str, str]:
    """A line break in the file is a space on the screen."""
    texts = {"text": " ".join(step.get("text", str).split()), "try": " ".join(step.get("try", str, "").split())}
    for key, text in texts.items():
        with step.at(key):
            if (length := sum(map(len, texts.values()))) > MOST_CHARACTERS:
                raise InputError(f"A step may have {MOST_CHARACTERS} characters, and this has {length:,}. Split it.")
            for figure in quoted(text):
                _check(figure, names, swept)
    return texts["text"], texts["try"]


def _expected(step: Table, names: list[str] | None, swept: list[str]) -> dict[Figure, tuple[float, float]]:
    table, expected = step.part("expect"), {}
    for key, limits in table.content.items() if table else ():
        with step.at(f"expect.{key}"):
            _check(figure := Figure.parse(key), names, swept)
            is_pair = isinstance(limits, list) and [type(limit) in (int, float) for limit in limits] == [True, True]
            if not (is_pair and limits[0] <= limits[1]):
                raise InputError("This must be the least and the greatest value, such as [0.9, 1] or [100, inf].")
            expected[figure] = limits[0], limits[1]
    return expected


def _check(figure: Figure, names: list[str] | None, swept: list[str]) -> None:
    """The names of a model file's parameters cannot be known without running it."""
    kind, known = ("swept value", swept) if figure.name in OF_A_SWEPT_VALUE else ("parameter", names)
    if figure.argument and known is not None and figure.argument not in known:
        raise unknown_name(kind, figure.argument, known)
