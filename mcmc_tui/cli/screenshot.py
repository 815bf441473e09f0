"""`mcmc-tui screenshot`: a picture of the app at the end of a run, with no terminal."""

import re
from pathlib import Path
from typing import Any

import click

from mcmc_tui.cli.explore import DEFAULT_TARGET, glyphs_option, theme_option, view_option
from mcmc_tui.cli.options import complete_target, run_options, spec_from
from mcmc_tui.errors import InputError

_LARGEST = 500  # cells each way


@click.command("screenshot")
@click.argument("target", default=DEFAULT_TARGET, shell_complete=complete_target)
@run_options
@view_option
@click.option("--size", default="120x40", show_default=True, metavar="COLUMNSxROWS", help="The size of the screen.")
@click.option("--keys", default="", metavar="'KEY ...'", help="Keys to press first, such as 'j z' or 'f'.")
@glyphs_option
@theme_option
@click.option("--output", "-o", required=True, type=click.Path(path_type=Path), help="FILE.svg or FILE.txt.")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def command(target: str, size: str, keys: str, output: Path, overwrite: bool, **options: Any) -> None:
    """Sample TARGET, and save the app's screen as SVG or as text."""
    if output.suffix.lower() not in (".svg", ".txt"):
        raise InputError(f"--output must end in .svg or .txt, and {output.name!r} does not.")
    cells = _parse_size(size)
    looks = {name: value for name in ("view", "glyphs", "theme") if (value := options.pop(name))}
    spec = spec_from(target, options)

    from mcmc_tui.formats.atomic import check_writable, replacing
    from mcmc_tui.runs.start import workers_for
    from mcmc_tui.ui.app import Explorer
    from mcmc_tui.ui.capture import capture

    check_writable(output, overwrite)
    with workers_for(spec, options["cores"]) as workers:
        app = Explorer(spec, workers, colours=256, **looks)
        picture = capture(app, cells, keys.split(), svg=output.suffix.lower() == ".svg")
    with replacing(output, overwrite) as file:
        file.write(picture.encode())


def _parse_size(size: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,4})[x×](\d{1,4})", size.strip().lower())
    if not match or not all(1 <= int(side) <= _LARGEST for side in match.groups()):
        raise InputError(f"--size must be COLUMNSxROWS, such as 120x40, each from 1 to {_LARGEST}; not {size!r}.")
    return int(match[1]), int(match[2])
