"""`mcmc-tui resume`"""

from pathlib import Path

import click

from mcmc_tui.cli.options import cores_option
from mcmc_tui.cli.report import report, report_options
from mcmc_tui.cli.run import sample


@click.command("resume", short_help="Go on with a saved run.")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--draws", type=click.IntRange(min=1), metavar="N", help="Draws a chain in all.  [default: as planned]")
@click.option("--model", type=click.Path(), metavar="PATH", help="The model file, if the run is of your own model.")
@cores_option
@report_options
def command(file: Path, draws: int | None, model: str | None, cores: int | None, as_json: bool, check: bool) -> None:
    """Go on with the run in FILE, to the draws that an unbroken run would have given. No draw is ever dropped."""
    from mcmc_tui.runs.resume import resume

    run = resume(file, draws=draws, model=model, cores=cores)
    with run.workers:
        sample(run, file)
    report(run.trace, as_json=as_json, check=check)
