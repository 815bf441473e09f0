"""`mcmc-tui completion`"""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command("completion", short_help="Print the script that gives a shell tab completion.")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the completion script for SHELL. For bash, put this in ~/.bashrc: eval "$(mcmc-tui completion bash)" """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "mcmc-tui", "_MCMC_TUI_COMPLETE").source())
