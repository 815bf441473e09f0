"""`mcmc-tui list`"""

import json
import math
import shutil
import textwrap
from collections.abc import Iterable
from typing import Any

import click

from mcmc_tui.settings import Setting, shown

_INDENT = 28


@click.command("list", short_help="List the targets, the samplers and their settings.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(as_json: bool) -> None:
    """List the targets, the samplers, and the settings that --set takes for each."""
    from mcmc_tui.samplers import SAMPLERS
    from mcmc_tui.targets import TARGETS

    if as_json:
        targets = [
            _described(name, target.teaches, target.settings)
            | {"samplers": [sampler.name for sampler in SAMPLERS.values() if not sampler.refusal(target)]}
            for name, target in TARGETS.items()
        ]
        samplers = [_described(name, sampler.about, sampler.settings) for name, sampler in SAMPLERS.items()]
        click.echo(json.dumps({"targets": targets, "samplers": samplers}, indent=2))
        return
    first_owners: dict[str, str] = {}
    click.secho("Targets", bold=True, underline=True)
    for name, target in TARGETS.items():
        _print(name, target.teaches, target.settings, first_owners)
    click.secho("\nSamplers", bold=True, underline=True)
    for name, sampler in SAMPLERS.items():
        _print(name, sampler.about, sampler.settings, first_owners)


def _print(name: str, about: str, settings: Iterable[Setting], first_owners: dict[str, str]) -> None:
    click.echo(click.style(name.ljust(_INDENT), bold=True) + _wrapped(about))
    for setting in settings:
        label = f"  {setting.name}={shown(setting.default)}".ljust(_INDENT)
        allowed = setting.allowed[0].upper() + setting.allowed[1:]
        text = f"{setting.help} {allowed}. {setting.extremes}"
        owner = first_owners.setdefault(text, name)
        click.echo(label + click.style(_wrapped(text if owner == name else f"As for {owner}."), dim=True))


def _wrapped(text: str) -> str:
    width = max(min(shutil.get_terminal_size().columns, 130) - _INDENT - 1, 20)
    return ("\n" + " " * _INDENT).join(textwrap.wrap(text, width))


def _described(name: str, about: str, settings: Iterable[Setting]) -> dict[str, Any]:
    return {"name": name, "about": about, "settings": [_declaration(setting) for setting in settings]}


def _declaration(setting: Setting) -> dict[str, Any]:
    return {
        "name": setting.name,
        "type": setting.kind.__name__,
        "default": setting.default,
        "low": setting.low if math.isfinite(setting.low) else None,
        "high": setting.high if math.isfinite(setting.high) else None,
        "exclusive": setting.exclusive,
        "choices": setting.choices or None,
        "help": setting.help,
        "extremes": setting.extremes or None,
    }
