"""Explore Markov chain Monte Carlo in the terminal.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from mcmc_tui.api import Fit, load, sample
    from mcmc_tui.errors import InputError, ModelError
    from mcmc_tui.targets.user.constraints import Interval, Ordered, Positive, Real, Simplex

__all__ = [
    "Fit",
    "InputError",
    "Interval",
    "ModelError",
    "Ordered",
    "Positive",
    "Real",
    "Simplex",
    "explore",
    "load",
    "sample",
]

_HOMES = {
    **dict.fromkeys(("Fit", "load", "sample"), "mcmc_tui.api"),
    **dict.fromkeys(("InputError", "ModelError"), "mcmc_tui.errors"),
    **dict.fromkeys(("Interval", "Ordered", "Positive", "Real", "Simplex"), "mcmc_tui.targets.user.constraints"),
}


def explore(source: object, *, glyphs: Literal["braille", "block", "ascii"] | None = None) -> None:
    """Open the app on a Fit, an ArviZ object, a dict of chain x draw arrays or a path. Returns when the user quits."""
    from mcmc_tui.api import opening_of
    from mcmc_tui.ui.launch import launch

    launch(opening_of(source), glyphs=glyphs)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
