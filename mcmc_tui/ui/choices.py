"""How the user's choices carry over from one Trace to the next."""

from dataclasses import replace

from mcmc_tui.trace import Trace
from mcmc_tui.ui.scene import Scene


def fitted_to(scene: Scene, trace: Trace) -> Scene:
    """`scene` on another Trace. What was chosen stays if it is there, and waits while the Trace has no names."""
    if not trace.names:
        return replace(scene, trace=trace)
    parameter = scene.parameter if scene.parameter in trace.columns else _first_parameter(trace.names)
    partner = scene.partner if scene.partner in trace.columns else parameter
    if partner == parameter:
        partner = _first_partner(trace.names, parameter)
    hidden = scene.hidden if scene.hidden < set(range(len(trace.chains))) else frozenset()
    return replace(scene, trace=trace, parameter=parameter, partner=partner, hidden=hidden)


def _first_parameter(names: list[str]) -> str:
    """A log scale, if there is one: it is where a hierarchical model goes wrong."""
    return next((name for name in names if name.startswith("log_")), "y" if names == ["x", "y"] else names[0])


def _first_partner(names: list[str], parameter: str) -> str:
    """The name after `parameter`, or the one before it if it is the last."""
    place = names.index(parameter)
    return names[place + 1 if place + 1 < len(names) else place - 1]
