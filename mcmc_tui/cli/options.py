"""The options that describe a run, shared by every command that makes one."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from mcmc_tui.errors import InputError
from mcmc_tui.runs.options import RUN_OPTIONS
from mcmc_tui.settings import Setting, shown

if TYPE_CHECKING:
    from mcmc_tui.runs.spec import RunSpec


def _starting(names: Iterable[str], incomplete: str) -> list[CompletionItem]:
    return [CompletionItem(name) for name in names if name.startswith(incomplete)]


def complete_target(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[CompletionItem]:
    from mcmc_tui.targets import TARGETS

    is_option = incomplete.startswith("-")
    return _starting(TARGETS, incomplete) or ([] if is_option else [CompletionItem(incomplete, type="file")])


def _complete_sampler(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[CompletionItem]:
    from mcmc_tui.samplers import SAMPLERS

    return _starting(SAMPLERS, incomplete)


def _complete_setting(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[CompletionItem]:
    from mcmc_tui.samplers import SAMPLERS
    from mcmc_tui.targets import TARGETS

    owners: list[Any] = [*TARGETS.values(), *SAMPLERS.values()]
    return _starting(sorted({f"{setting.name}=" for owner in owners for setting in owner.settings}), incomplete)


def _option_for[Command: Callable[..., Any]](setting: Setting) -> Callable[[Command], Command]:
    return click.option(
        f"--{setting.name}",
        metavar="|".join(setting.choices) or "N",
        help=f"{setting.help}  [default: {'random' if setting.default is None else shown(setting.default)}]",
        shell_complete=lambda context, parameter, incomplete: _starting(setting.choices, incomplete),
    )


cores_option = click.option(
    "--cores", type=click.IntRange(1, 4096), metavar="N", help="Cores to use. They change no draw.  [default: all]"
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Sample on the workers of this Dask scheduler.")

_OPTIONS = [
    click.option("--sampler", metavar="NAME", shell_complete=_complete_sampler, help="See `list`.  [default: nuts]"),
    *map(_option_for, RUN_OPTIONS),
    cores_option,
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="NAME=VALUE",
        shell_complete=_complete_setting,
        help="A setting of the target or the sampler. Repeatable; see `list`.",
    ),
    click.option("--data", type=click.Path(), metavar="FILE", help="The data of a Stan program."),
]


def run_options[Command: Callable[..., Any]](command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def spec_from(target: str, options: Mapping[str, Any]) -> RunSpec:
    from mcmc_tui.runs.spec import plan

    given = {option.name: options[option.name] for option in RUN_OPTIONS if options[option.name] is not None}
    return plan(target, options["sampler"], dict(map(_pair, options["settings"])), data=options["data"], **given)


def _pair(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, not {assignment!r}.")
    return name.strip().replace("-", "_"), value
