"""Samplers that are badly tuned: acceptance far from useful, trees cut short, rungs too far apart."""

import numpy as np

from mcmc_tui.diagnostics import remedies
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.finding import Finding, Remedy, problem_if
from mcmc_tui.diagnostics.rounding import percent

_USEFUL_WALK = 0.1, 0.9
_USEFUL_GRADIENT = 0.35, 0.995
_HOPELESS = 0.01
_CRAWL = 0.1  # ESS a draw
_USUAL_DEPTH = 10
_TOLERATED_SATURATION = 0.01
_FEWEST_SWAPS = 0.05


def acceptance(case: Case) -> Finding | None:
    rate, info = case.mean("acceptance_rate"), case.info
    # Gibbs accepts everything and Stan's fixed_param nothing, with no step to tune.
    is_nominal = rate in (0, 1) and not case.mean("step_size") > 0
    if case.young or not case.summary.draws or is_nominal or info.sampler == "gibbs":
        return None
    low, high = _USEFUL_GRADIENT if case.uses_gradients else _USEFUL_WALK
    is_low = rate < low
    is_asked_for = case.uses_gradients and not remedies.fixed_step(info)
    if not is_low and (not rate > high or is_asked_for):
        return None
    effect = "most steps overshoot, and the chains stand still" if is_low else _of_short_steps(case)
    if not effect:
        return None
    advice, remedy = _retuning(case, is_low)
    return Finding(
        "acceptance",
        problem_if(rate < _HOPELESS or case.mixes_badly),
        f"Acceptance is {'only ' * is_low}{percent(rate)}: {effect}.",
        "Gradient samplers do best at 60% to 95%." if case.uses_gradients else "A random walk does best at 20% to 50%.",
        advice,
        remedy=remedy,
    )


def _of_short_steps(case: Case) -> str | None:
    """Short steps do no harm if a path has enough of them, though NUTS then pays for more than it needs."""
    if np.fmin.reduce(case.summary.ess_bulk, initial=np.inf) < _CRAWL * case.summary.size:
        return "the steps are tiny, and the chains crawl"
    return "the steps are shorter than they need be" if case.trace.statistic("tree_depth") else None


def _retuning(case: Case, is_low: bool) -> tuple[str, Remedy | None]:
    info = case.info
    if fixed := remedies.fixed_step(info):
        return f"{'Lower' if is_low else 'Raise'} {fixed}, or let warmup choose it.", remedies.adapted_step(info)
    if case.uses_gradients:
        accept = remedies.spelled(info, "target_accept")
        return f"Raise {accept}, or warm up for longer.", remedies.shorter_steps(info)
    advice = f"Make the proposals {'narrower' if is_low else 'wider'}, or tune them for longer."
    return advice, remedies.longer_warmup(info)


def tree_depth(case: Case) -> Finding | None:
    chains, info = case.trace.statistic("tree_depth"), case.info
    if not chains or case.young or not case.transitions:
        return None
    known = remedies.number(info, "max_depth")
    limit = int(known or max(np.fmax.reduce(chain, initial=_USUAL_DEPTH) for chain in chains))
    share = sum(int((chain >= limit).sum()) for chain in chains) / case.transitions
    if share < _TOLERATED_SATURATION:
        return None
    cause, setting = case.found("acceptance", "correlation"), remedies.spelled(info, "max_depth")
    return Finding(
        "tree-depth",
        problem_if(case.mixes_badly),
        f"{percent(share)} of trajectories were cut short at a tree depth of {limit}.",
        "They ran out of steps before turning back, which slows mixing but brings no bias."
        + ("" if known else " The file does not give the limit, so this takes the usual or the deepest one."),
        f"Raise {setting} or, better, remove the need: put the parameters on like scales and lessen their correlation.",
        remedy=(cause and cause.remedy) or remedies.learnt_metric(info) or remedies.deeper_trees(info, limit),
    )


def swaps(case: Case) -> Finding | None:
    ladders = [chain.tuning["swap_rates"] for chain in case.trace.chains if chain.tuning.get("swap_rates")]
    if case.young or not ladders or not case.transitions:
        return None
    rates = np.mean(ladders, axis=0)
    if rates.min() >= _FEWEST_SWAPS:
        return None
    rung = int(rates.argmin()) + 1
    return Finding(
        "swaps",
        problem_if(case.mixes_badly),
        f"Temperatures {rung} and {rung + 1} seldom swap: {percent(rates.min())} of the time.",
        "What the hot replicas find seldom reaches the cold one, so modes may be missed.",
        "Use more temperatures, or a lower max_temperature.",
        remedy=remedies.more_temperatures(case.info),
    )
