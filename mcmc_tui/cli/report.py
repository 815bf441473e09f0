"""How `run`, `summary`, `resume` and `sweep` print their results."""

import json
import locale
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from mcmc_tui.plots.printed import Line, Page
    from mcmc_tui.trace import Trace


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with numbers unrounded.")
_check_option = click.option("--check", is_flag=True, help="Exit with status 1 if a finding is a problem.")


def report_options[Command: Callable[..., Any]](command: Command) -> Command:
    return json_option(_check_option(command))


def report(trace: Trace, *, as_json: bool, check: bool) -> None:
    """Print the summary and findings of the draws as they stand: what more draws would mend is not excused."""
    from mcmc_tui import diagnostics
    from mcmc_tui.diagnostics import report as values

    trace = trace.snapshot()
    analysis = diagnostics.analyse(trace, growing=False)
    if as_json:
        print_json(values.as_json(trace, analysis))
    else:
        from mcmc_tui.plots.printed import report_lines

        print_lines(lambda page: report_lines(trace, analysis, page))
    if check and analysis.has_problem:
        sys.exit(1)


def print_json(values: dict[str, Any]) -> None:
    click.echo(json.dumps(values, allow_nan=False, indent=2 if sys.stdout.isatty() else None))


def print_lines(compose: Callable[[Page], Iterable[Line]]) -> None:
    """Print what `compose` makes of a page that suits standard output."""
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    from mcmc_tui.plots.look import ASCII, BRAILLE, Look
    from mcmc_tui.plots.printed import PALETTE, Page

    console = Console()
    is_unicode = all(name.lower().startswith("utf") for name in (console.encoding, locale.getencoding()))
    page = Page(console.width, Look(BRAILLE if is_unicode else ASCII, PALETTE), console.is_terminal)
    styles = [Style.parse(style) for style in PALETTE.styles]
    segments = []
    for line in compose(page):
        if not page.is_screen or not line:
            segments.append(Segment("".join(text for text, _ in line).rstrip()))
        else:
            *rest, (last, last_ink) = line
            segments += [Segment(text, styles[ink]) for text, ink in [*rest, (last.rstrip(), last_ink)]]
        segments.append(Segment.line())
    console.print(Segments(segments), crop=False)
