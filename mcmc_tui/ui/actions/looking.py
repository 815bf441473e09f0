"""Actions that change what is shown, and never the run."""

from typing import TYPE_CHECKING

from mcmc_tui.plots.look import GLYPHS
from mcmc_tui.ui.dialogs.picker import Choice, Picker
from mcmc_tui.ui.dialogs.reading import Reading
from mcmc_tui.ui.themes import theme_for

if TYPE_CHECKING:
    from mcmc_tui.ui.app import Explorer

PAGE = 20  # parameters


def turn_to(app: Explorer, slug: str) -> None:
    app.stage.turn_to(slug)


def next_pane(app: Explorer, step: int) -> None:
    view = app.stage.view
    panes = [pane for row in view.rows() for pane in row]
    view.reveal(panes[(panes.index(view.current_pane) + step) % len(panes)])


def maximise(app: Explorer) -> None:
    stage = app.stage
    stage.action_back()
    stage.maximized = None if stage.maximized else stage.view.current_pane


def step_back(app: Explorer) -> None:
    if app.stage.maximized:
        app.stage.maximized = None
    else:
        app.stage.search.value = ""


def explain(app: Explorer) -> None:
    pane = app.stage.view.current_pane
    app.ask(Reading(f"How to read: {pane.label}", pane.help))


def move(app: Explorer, step: int) -> None:
    scene = app.scene
    parameter = app.stage.parameters.neighbour(scene, scene.parameter, step)
    app.choose(parameter=parameter, partner=scene.parameter if parameter == scene.partner else scene.partner)


def move_partner(app: Explorer, step: int) -> None:
    scene, neighbour = app.scene, app.stage.parameters.neighbour
    partner = neighbour(scene, scene.partner, step)
    app.choose(partner=neighbour(scene, partner, step) if partner == scene.parameter else partner)


def swap(app: Explorer) -> None:
    app.choose(parameter=app.scene.partner, partner=app.scene.parameter)


def toggle_log_scale(app: Explorer) -> None:
    app.choose(log_scale=not app.scene.log_scale)
    app.say("Log scale, for parameters whose draws are all positive." if app.scene.log_scale else "Linear scale.")


def toggle_warmup(app: Explorer) -> None:
    app.choose(show_warmup=not app.scene.show_warmup)
    app.say("Warmup is shown." if app.scene.show_warmup else "Warmup is hidden.")


def cycle_chains(app: Explorer) -> None:
    count, shown = len(app.scene.trace.chains), app.scene.chains
    alone = shown[0] + 1 if len(shown) == 1 else 0
    app.choose(hidden=frozenset(range(count)) - {alone} if alone < count else frozenset())
    app.say(f"Chain {alone + 1} alone. c goes on to the next." if app.scene.hidden else "All chains are shown.")


def pick_chain(app: Explorer) -> None:
    hidden, chains = app.scene.hidden, range(len(app.scene.trace.chains))
    choices = [Choice(chain, f"{'Show' if chain in hidden else 'Hide'} chain {chain + 1}") for chain in chains]
    app.ask(Picker("Chains", choices), lambda chain: app.choose(hidden=hidden ^ {chain}))


def toggle_dark(app: Explorer) -> None:
    app.theme = theme_for(dark=not app.current_theme.dark, colours=app.colours)


def pick_theme(app: Explorer) -> None:
    themes = sorted(app.available_themes.values(), key=lambda theme: theme.name not in ("dark", "light"))
    choices = [Choice(theme.name, theme.name, "dark" if theme.dark else "light") for theme in themes]
    app.ask(Picker("Themes", choices, app.theme, explain=False), lambda name: setattr(app, "theme", name))


def cycle_glyphs(app: Explorer) -> None:
    names = list(GLYPHS)
    app.glyphs = names[(names.index(app.glyphs) + 1) % len(names)]
    app.refresh_css(animate=False)  # what is cached was drawn with the other glyphs
    app.say(f"Glyphs: {app.glyphs}.")
