"""Every key of the app, declared once. The help, the palette and the reference are made from these rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import format_key

from mcmc_tui.ui.actions import advice, files, looking, running
from mcmc_tui.ui.catalogue import TABS
from mcmc_tui.ui.chrome.form import Form
from mcmc_tui.ui.dialogs.entry import Entry
from mcmc_tui.ui.dialogs.findings import Findings
from mcmc_tui.ui.dialogs.picker import Choice, Picker
from mcmc_tui.ui.dialogs.reading import Help
from mcmc_tui.ui.lessons import choosing

if TYPE_CHECKING:
    from mcmc_tui.ui.app import Explorer

Listing = list[tuple[str, str]]  # keys as they are shown, and what they do


@dataclass(frozen=True)
class Key:
    keys: str  # Textual's names, with commas between; none for a command that is only in the palette
    description: str
    action: Callable[[Explorer], object]


def show_help(app: Explorer) -> None:
    """The keys of what is in sight come first."""
    groups, here = every_key(), f"In {app.stage.view.label}"
    panel = {"In the panel": _listed(app.stage.panel_keys())} if app.stage.panel else {}
    app.ask(Help({**panel, "Run": groups["Run"], "Diagnose": groups["Diagnose"], here: groups[here], **groups}))


def show_palette(app: Explorer) -> None:
    choices: list[Choice[Callable[[], object]]]
    choices = [Choice(partial(key.action, app), key.description, _shown(key.keys)) for key in _ALL]
    for owner, bindings in ((app.stage.view, app.stage.view.keys()), (app.stage.panel, app.stage.panel_keys())):
        for binding in bindings:
            act = partial(app.call_later, app.run_action, binding.action, owner)
            choices.append(Choice(act, binding.description, _shown(binding.key)))
    app.ask(Picker("Commands", choices, explain=False), lambda act: act())


GROUPS: dict[str, list[Key]] = {
    "Run": [
        Key("s", "Change the target, sampler or settings", lambda app: app.stage.open_form()),
        Key("space", "Pause, or go on", running.pause),
        Key("r", "Rerun with the same seed", running.rerun),
        Key("n", "Rerun with a new seed", running.reseed),
        Key("e", "Extend the run, or resume a saved one", running.extend),
        Key("plus,equals_sign", "Sample faster, up to full speed", partial(running.change_pace, faster=True)),
        Key("minus", "Sample more slowly", partial(running.change_pace, faster=False)),
    ],
    "Diagnose": [
        Key("F", "Read the findings", advice.show_findings),
        Key("p", "Show where the problem lies", advice.point),
        Key("f", "Apply the remedy, and compare the two runs", advice.fix),
        Key("S", "Sweep a setting over several values", advice.sweep),
        Key("h", "Explain how to read this pane", looking.explain),
    ],
    "Views": [
        *(
            Key(str(number), f"Show {view.label}", partial(looking.turn_to, slug=slug))
            for number, (slug, view) in enumerate(TABS.items(), 1)
        ),
        Key("tab", "Focus the next pane", partial(looking.next_pane, step=1)),
        Key("shift+tab", "Focus the pane before", partial(looking.next_pane, step=-1)),
        Key("z", "Maximise the pane, or restore it", looking.maximise),
        Key("escape", "Restore the pane, or clear the search", looking.step_back),
    ],
    "Parameters and chains": [
        Key("j,down", "Go to the next parameter", partial(looking.move, step=1)),
        Key("k,up", "Go to the parameter before", partial(looking.move, step=-1)),
        Key("pagedown", "Go a page down the parameters", partial(looking.move, step=looking.PAGE)),
        Key("pageup", "Go a page up the parameters", partial(looking.move, step=-looking.PAGE)),
        Key("slash", "Find parameters by name", lambda app: app.stage.open_search()),
        Key("right_square_bracket", "Pair it with the next parameter", partial(looking.move_partner, step=1)),
        Key("left_square_bracket", "Pair it with the parameter before", partial(looking.move_partner, step=-1)),
        Key("x", "Swap the axes of the pair", looking.swap),
        Key("l", "Use a log scale for positive parameters, or not", looking.toggle_log_scale),
        Key("w", "Show or hide warmup", looking.toggle_warmup),
        Key("c", "Show each chain alone in turn, then all", looking.cycle_chains),
        Key("C", "Hide a chain, or show it again", looking.pick_chain),
    ],
    "Files": [
        Key("ctrl+s", "Save the run as netCDF", files.save),
        Key("ctrl+e", "Export the draws or the summary as CSV", files.export),
        Key("ctrl+o", "Open a recent run, or any draws", files.open_recent),
    ],
    "App": [
        Key("L", "Learn: take a guided lesson", choosing.choose),
        Key("t", "Switch between the dark and light themes", looking.toggle_dark),
        Key("T", "Choose a theme", looking.pick_theme),
        Key("g", "Switch glyphs: braille, block, ascii", looking.cycle_glyphs),
        Key("colon,ctrl+p", "Open the command palette", show_palette),
        Key("question_mark", "List the keys", show_help),
        Key("q,ctrl+c", "Quit, saving a long run first", lambda app: app.exit()),
    ],
}
_ALL = [key for group in GROUPS.values() for key in group]
_BY_NAME = {name: key for key in _ALL for name in key.keys.split(",")}


def every_key() -> dict[str, Listing]:
    """Every key with its description, under the titles of their groups."""
    return {
        **{title: [(_shown(key.keys), key.description) for key in group] for title, group in GROUPS.items()},
        **{f"In {view.label}": _listed(view.keys()) for view in TABS.values()},
        "In the settings": _listed(Binding.make_bindings(Form.BINDINGS)),
        "In the findings": _listed(Binding.make_bindings(Findings.BINDINGS)),
    }


async def take(app: Explorer, press: events.Key) -> bool:
    """Act on a key before the next is read, so that keys typed ahead land where they should.

    Typing has the first say, then a panel, the widget in focus and its view, and last the rows above.
    """
    if dialog := app.opening_dialog:
        app.opening_dialog = None
        await dialog
    app.say("")
    stage, focused = app.stage, app.focused
    typist = focused if isinstance(focused, Entry | Form) else None
    if typist and typist.check_consume_key(press.key, press.character):
        typist.take(press.character or "")
        return True
    on_stage = app.screen is stage
    bound: list[tuple[str, DOMNode | None]] = []
    if on_stage and not typist:
        bound += [(key.action, stage.panel) for key in stage.panel_keys() if key.key == press.key]
    if active := app.screen.active_bindings.get(press.key):
        bound.append((active.binding.action, active.node))
    for action, owner in bound:
        if await app.run_action(action, owner):
            app.call_later(app.redraw)  # after any message that the action sent
            return True
    if key := _BY_NAME.get(press.key) if on_stage else None:
        app.attempt(partial(key.action, app))
    return key is not None


def _shown(keys: str) -> str:
    return " ".join(
        key if key in ("up", "down", "left", "right", "enter") else format_key(key) for key in keys.split(",")
    )


def _listed(bindings: Iterable[Binding]) -> Listing:
    keys: dict[str, list[str]] = {}
    for binding in bindings:
        if binding.description:
            keys.setdefault(binding.description, []).append(binding.key)
    return [(_shown(",".join(names)), description) for description, names in keys.items()]
