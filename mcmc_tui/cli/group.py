"""The table of commands. Each command is `command` in a module of its name, which loads nothing heavy until it runs."""

import difflib
import importlib
from pathlib import Path
from typing import Any

import click

from mcmc_tui.cli.options import complete_target
from mcmc_tui.errors import InputError, unknown_name
from mcmc_tui.text import printable

COMMANDS = ("explore", "run", "list", "open", "summary", "resume", "sweep", "learn", "screenshot", "completion")
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"{__package__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_bare = args[0] not in (*COMMANDS, *_OWN_OPTIONS) if args else not ctx.resilient_parsing
        if is_bare and args and not ctx.resilient_parsing:
            _refuse_mistyped_command(args[0])
        return super().parse_args(ctx, ["explore", *args] if is_bare else args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        explore = self.get_command(ctx, "explore") or self
        return [
            *super().shell_complete(ctx, incomplete),
            *explore.shell_complete(ctx, incomplete),
            *complete_target(ctx, explore.params[0], incomplete),
        ]

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _Refusal(printable(str(error), lines=True)) from error
        except MemoryError as error:
            raise _Refusal("Memory ran out. Keep fewer draws, or load fewer parameters.") from error
        except click.UsageError as error:
            raise _Refusal(printable(error.format_message())) from error


def _refuse_mistyped_command(word: str) -> None:
    if not difflib.get_close_matches(word, COMMANDS) or Path(word).suffix or Path(word).is_file():
        return
    from mcmc_tui.targets import TARGETS

    if word not in TARGETS:
        raise _Refusal(printable(str(unknown_name("command or target", word, [*COMMANDS, *TARGETS]))))


@click.group(
    cls=_Commands,
    subcommand_metavar="[COMMAND] [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="mcmc-tui", message="%(package)s %(version)s")
def commands() -> None:
    """Explore Markov chain Monte Carlo: can I trust these draws, and if not, what do I change?

    \b
    mcmc-tui                        watch NUTS struggle with eight schools
    mcmc-tui banana --sampler hmc   any target or model file (see explore --help)
    mcmc-tui learn                  short guided lessons
    mcmc-tui open results/          a fit by Stan, PyMC, emcee or others, even as it runs
    """
