"""`mcmc-tui [TARGET]`: explore interactively."""

from typing import Any

import click

from mcmc_tui.cli.options import complete_target, run_options, spec_from

DEFAULT_TARGET = "eight-schools-centered"

glyphs_option = click.option(
    "--glyphs",
    type=click.Choice(["braille", "block", "ascii"]),
    envvar="MCMC_TUI_GLYPHS",
    help="The characters that plots are drawn with. The default is braille, or ascii if the locale is not UTF-8.",
)
theme_option = click.option(
    "--theme",
    metavar="NAME",
    envvar="MCMC_TUI_THEME",
    help="dark (the default), light, or any that T lists in the app.",
)
view_option = click.option("--view", metavar="NAME", default="overview", help="The view to open on, such as pairs.")


@click.command("explore")
@click.argument("target", default=DEFAULT_TARGET, shell_complete=complete_target)
@run_options
@view_option
@glyphs_option
@theme_option
def command(target: str, view: str, glyphs: str | None, theme: str | None, **options: Any) -> None:
    """Watch TARGET being sampled, and change how. TARGET is a built-in name or a model file."""
    spec = spec_from(target, options)

    from mcmc_tui.ui.launch import launch

    launch(spec, view=view, glyphs=glyphs, theme=theme, cores=options["cores"])
