"""`mcmc-tui sweep`"""

from typing import TYPE_CHECKING, Any

import click

from mcmc_tui.cli.options import complete_target, run_options, scheduler_option, spec_from
from mcmc_tui.cli.report import json_option, print_json, print_lines
from mcmc_tui.errors import InputError

if TYPE_CHECKING:
    from mcmc_tui.diagnostics.scan import Scan
    from mcmc_tui.runs.sweep import Sweep


@click.command("sweep", short_help="Vary one setting over repeated runs, and say what it does.")
@click.argument("target", shell_complete=complete_target)
@click.option(
    "--vary",
    required=True,
    multiple=True,
    metavar="NAME=V1,V2,...",
    help="A setting, a run option or `sampler`, and the values to try.",
)
@click.option("--repeats", metavar="N", help="Runs at each value, with seeds counting up from --seed.  [default: 5]")
@run_options
@scheduler_option
@json_option
def command(
    target: str,
    vary: tuple[str, ...],
    repeats: str | None,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Run TARGET at each value of a setting, on all cores, and compare step size, divergences, efficiency and bias."""
    from mcmc_tui.cli.progress import stopped_by_signals
    from mcmc_tui.runs.progress import showing
    from mcmc_tui.runs.start import workers_for
    from mcmc_tui.runs.sweep import REPEATS, Sweep, parse_vary

    if len(vary) > 1:
        raise InputError("A sweep varies one setting: give --vary once, and fix the others with --set.")
    sweep = Sweep(spec_from(target, options), *parse_vary(vary[0]), REPEATS if repeats is None else repeats)
    with workers_for(sweep.spec, options["cores"], scheduler) as workers, stopped_by_signals(sweep.stop):
        with showing(sweep.progress):
            sweep.work(workers)
        _report(sweep, as_json)  # after a signal too: the runs that finished are worth having


def _report(sweep: Sweep, as_json: bool) -> None:
    if all(cell.error for cell in sweep.cells):
        raise InputError(f"Every run failed. {sweep.cells[0].error}")
    scan = sweep.scan()
    if as_json:
        print_json(_as_json(sweep, scan))
    else:
        from mcmc_tui.plots.printed.sweep import sweep_lines

        print_lines(lambda page: sweep_lines(sweep, scan, page))


def _as_json(sweep: Sweep, scan: Scan) -> dict[str, Any]:
    from mcmc_tui.diagnostics.report import scan_as_json, score_as_json

    cells = [
        {
            "value": cell.value,
            "seed": cell.seed,
            "error": cell.error,
            "problems": cell.outcome and cell.outcome.problems,
        }
        | score_as_json(cell.outcome.score_for(scan.parameter) if cell.outcome else None)
        for cell in sweep.cells
        if cell.is_done
    ]
    extent = {"repeats": sweep.repeats, "seconds": sweep.seconds, "complete": sweep.done == sweep.total}
    return sweep.spec.as_json() | extent | scan_as_json(scan) | {"cells": cells}
