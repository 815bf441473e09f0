"""`mcmc-tui open PATH...`: explore saved draws."""

from pathlib import Path

import click

from mcmc_tui.cli.explore import glyphs_option, theme_option, view_option
from mcmc_tui.cli.summary import discard_option, parameters_option


@click.command("open")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(exists=True, path_type=Path))
@parameters_option
@discard_option
@view_option
@glyphs_option
@theme_option
def command(
    paths: tuple[Path, ...], parameters: tuple[str, ...], discard: int, view: str, glyphs: str | None, theme: str | None
) -> None:
    """Explore saved draws, and follow them while they grow. A PATH is a file, or a folder that holds one run."""
    from mcmc_tui.runs.files import Files
    from mcmc_tui.ui.launch import launch

    launch(Files(paths, parameters, discard), view=view, glyphs=glyphs, theme=theme)
