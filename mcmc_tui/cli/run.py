"""`mcmc-tui run`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcmc_tui.cli.options import complete_target, run_options, scheduler_option, spec_from
from mcmc_tui.cli.report import report, report_options
from mcmc_tui.errors import InputError
from mcmc_tui.text import printable

if TYPE_CHECKING:
    from mcmc_tui.runs.source import Source


@click.command("run", short_help="Sample with no screen, and print a summary.")
@click.argument("target", shell_complete=complete_target)
@run_options
@click.option(
    "--until-ess",
    type=click.IntRange(min=1),
    metavar="N",
    help="Stop once every parameter has this bulk and tail ESS. --draws is the ceiling.",
)
@click.option("--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help="Save the run here as it goes.")
@click.option("--overwrite", "--force", is_flag=True, help="Replace the output file if it exists.")
@scheduler_option
@report_options
def command(
    target: str,
    until_ess: int | None,
    output: Path | None,
    overwrite: bool,
    scheduler: str | None,
    as_json: bool,
    check: bool,
    **options: Any,
) -> None:
    """Sample TARGET, a built-in name or a model file. Progress goes to stderr and the summary to stdout."""
    from mcmc_tui.runs.start import start, workers_for

    spec = spec_from(target, options)
    with workers_for(spec, options["cores"], scheduler) as workers:
        source = start(spec, workers, output=output, overwrite=overwrite, autosave=True, until_ess=until_ess)
        sample(source, output)
    report(source.trace, as_json=as_json, check=check)


def sample(source: Source, output: Path | None) -> None:
    """Work to the end, and say where the draws are if the user cannot know."""
    from mcmc_tui.cli.progress import work_with_progress
    from mcmc_tui.runs.progress import say

    try:
        work_with_progress(source)
    except InputError as error:
        if source.saved_to and error.field != "output":
            raise InputError(f"{error}\nThe draws so far are in {source.saved_to}.") from error
        raise
    if source.saved_to and not output:
        say(printable(f"A copy of this run is in {source.saved_to}") + "\n")
