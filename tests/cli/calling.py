import json
import sys

from click.testing import CliRunner

from mcmc_tui.cli.group import commands

PROGRAM = [sys.executable, "-m", "mcmc_tui"]


def call(*words, **options):
    return CliRunner().invoke(
        commands, [str(word) for word in words], catch_exceptions=False, prog_name="mcmc-tui", **options
    )


def json_of(*words):
    result = call(*words, "--json")
    assert result.exit_code == 0, result.output

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(result.stdout, parse_constant=refuse)
