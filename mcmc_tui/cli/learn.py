"""`mcmc-tui learn`: short guided experiments in the app."""

import click

from mcmc_tui.cli.explore import glyphs_option, theme_option
from mcmc_tui.lessons import BUILT_IN, entries


def _complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in BUILT_IN if name.startswith(typed)]


@click.command("learn")
@click.argument("lesson", required=False, shell_complete=_complete)
@click.option(
    "--list", "listing", is_flag=True, help="List the lessons or, given a LESSON, check it and list its steps."
)
@glyphs_option
@theme_option
def command(lesson: str | None, listing: bool, glyphs: str | None, theme: str | None) -> None:
    """Take a short guided lesson. LESSON is a name, a number or the path of a lesson file."""
    if listing and lesson is None:
        for number, entry in enumerate(entries(), 1):
            click.echo(f"{number}  {entry.name:<12} {entry.title}. {entry.about}".replace("?.", "?"))
        return

    from mcmc_tui.text import printable
    from mcmc_tui.ui.launch import launch
    from mcmc_tui.ui.lessons.choosing import panel_for

    panel = panel_for(lesson)
    if listing:
        for number, step in enumerate(panel.lesson.steps, 1):
            click.echo(f"{number}  {printable(step.title)}")
    else:
        launch(None, glyphs=glyphs, theme=theme, panel=panel)
