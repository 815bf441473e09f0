"""mcmc-tui summary"""

from pathlib import Path

import click

from mcmc_tui.cli.report import report, report_options

parameters_option = click.option(
    "--parameters",
    multiple=True,
    metavar="PATTERN",
    help="Load only the parameters that match, as in 'mu,theta' or 'beta[1,*]'. Repeatable.",
)
discard_option = click.option(
    "--discard",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Count the first N draws of each chain as warmup, as emcee's burn-in needs.",
)


@click.command("summary")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@parameters_option
@discard_option
@click.option("--csv", "table", type=click.Path(path_type=Path), metavar="FILE", help="Also save the summary as CSV.")
@click.option(
    "--draws-csv", "draws", type=click.Path(path_type=Path), metavar="FILE", help="Also save the draws as CSV."
)
@click.option("--overwrite", is_flag=True, help="Replace those files if they exist.")
@report_options
def command(
    paths: tuple[Path, ...],
    parameters: tuple[str, ...],
    discard: int,
    table: Path | None,
    draws: Path | None,
    overwrite: bool,
    as_json: bool,
    check: bool,
) -> None:
    """Print the summary and the findings of saved draws.

    A PATH is a file, or a folder that holds one run: Stan CSV, ArviZ netCDF or Zarr, emcee HDF5, CODA,
    .npy, .npz, or a CSV or TSV table.
    """
    from mcmc_tui import formats
    from mcmc_tui.diagnostics import summarise
    from mcmc_tui.formats.atomic import check_writable

    for output in filter(None, (table, draws)):
        check_writable(output, overwrite)
    trace = formats.read(paths, parameters, discard)
    if draws:
        formats.export.save_draws(trace, draws, overwrite=overwrite)
    if table:
        formats.export.save_summary(summarise(trace), table, overwrite=overwrite)
    report(trace, as_json=as_json, check=check)
