"""Divergences: a cluster means bias, and a scatter means steps that are a little too long."""

from mcmc_tui.diagnostics import remedies
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.checks.slowness import Cure
from mcmc_tui.diagnostics.finding import Finding, Remedy, problem_if
from mcmc_tui.diagnostics.rounding import percent
from mcmc_tui.diagnostics.whereabouts import Whereabouts, locate
from mcmc_tui.diagnostics.wording import chains_named
from mcmc_tui.text import counted

_HANDFUL = 10
_TOLERATED_SHARE = 0.01
_MOST_RANKED = 5
_LEANING = 0.65  # the share of the other draws that divergent ones lie beyond
_FEWEST_LEANING = 3
_FURTHER = {"low": "lower", "high": "higher", "near its middle": "nearer its middle", "far out": "further out"}


def divergences(case: Case) -> Finding | None:
    flags, count = case.trace.statistic("diverging"), case.trace.total("diverging")
    if not flags or not count:
        return None
    where = locate(case, flags)
    is_many = count >= _HANDFUL and count > _TOLERATED_SHARE * case.transitions
    # Too few to pass the test of significance, they still point at a funnel if the chains mix badly too.
    is_leaning = where and where.is_neck and where.beyond > _LEANING and count >= _FEWEST_LEANING
    is_placed = where and (where.is_gathered or (is_leaning and case.mixes_badly))
    if where and is_placed:
        pattern, evidence = _place(case, where)
        advice, remedy = _in_a_neck(case) if where.is_neck else _in_a_corner(case)
    else:
        pattern, evidence = _no_place(count, is_many, has_looked=bool(where))
        advice, remedy = _shorter_steps(case)
    if (case.trace.total("left_support") or case.trace.total("non_finite")) and not (where and where.is_neck):
        advice, remedy = Cure("They may have run into the edge of the support: declare the bound first.", None)
    names = case.names(where.ranking[:_MOST_RANKED]) if where else ()
    return Finding(
        "divergences",
        problem_if(is_placed or is_many or case.mixes_badly),
        f"{counted(count, 'divergence')} ({percent(count / case.transitions)}){pattern}.",
        evidence + _by_chain(case, count),
        advice,
        names,
        remedy,
        (case.trace.names[where.partner], names[0]) if where and where.partner is not None else None,
        is_incidental=not (is_placed or is_many),
    )


def _place(case: Case, where: Whereabouts) -> tuple[str, str]:
    """The end of the headline, and the evidence."""
    name = case.trace.names[where.ranking[0]]
    further = f"{name} is {_FURTHER[where.place]}"
    evidence = f"In the average divergent draw, {further} than in {percent(where.beyond)} of the others."
    if where.is_neck and where.partner is not None:
        evidence += f" The spread of {case.trace.names[where.partner]} narrows there, as in the neck of a funnel."
    if where.is_gathered:
        return (
            f", gathered where {name} is {where.place}: estimates are biased",
            f"{evidence} The sampler fails in that region, and so gives it the wrong weight.",
        )
    return (
        f", mostly where {name} is {where.place}: a sign of bias",
        f"{evidence} Alone they could be chance, but the chains also mix badly.",
    )


def _no_place(count: int, is_many: bool, has_looked: bool) -> tuple[str, str]:
    if count < _HANDFUL or not has_looked:
        meaning = "A divergence is a trajectory that flew off because its steps were too long for the curvature."
        return ", too few to show a pattern" * (count < _HANDFUL), meaning
    return (
        f", scattered: the steps are {'' if is_many else 'a little '}too long",
        "No parameter sets the divergent draws apart from the rest by more than chance would.",
    )


def _in_a_neck(case: Case) -> Cure:
    info = case.info
    other_form, walnuts = remedies.non_centered(info), _walnuts(case)
    advice = (
        "Reparameterise: in the non-centered form, you sample standard normals and multiply them by the scale. "
        f"A higher {remedies.spelled(info, 'target_accept')} only hides some of the divergences"
    )
    if walnuts and not other_form:
        return Cure(f"{advice}, but WALNUTS shortens its steps as far as the neck needs.", walnuts)
    return Cure(f"{advice}.", other_form or remedies.shorter_steps(info))


def _in_a_corner(case: Case) -> Cure:
    advice = "Reparameterise, or tighten the priors, to soften the curvature there."
    shorter, accept = remedies.shorter_steps(case.info), remedies.spelled(case.info, "target_accept")
    if not shorter and (walnuts := _walnuts(case)):
        return Cure(f"{advice} Or use WALNUTS, which shortens its steps where it must.", walnuts)
    return Cure(f"{advice} Shorter steps (a higher {accept}) are enough only if the divergences then vanish.", shorter)


def _shorter_steps(case: Case) -> Cure:
    info = case.info
    if fixed := remedies.fixed_step(info):
        return Cure(f"Lower {fixed}, or let warmup choose it.", remedies.adapted_step(info))
    if remedy := remedies.longer_warmup(info):
        return Cure("Warm up for longer, so that the step size is tuned.", remedy)
    if case.mixes_badly and (remedy := remedies.non_centered(info)):
        return Cure("The chains also mix badly, which shorter steps will not mend: use the non-centered form.", remedy)
    return Cure(
        f"Raise {remedies.spelled(info, 'target_accept')} for shorter steps. "
        "If they vanish, they were false alarms; if they persist, reparameterise.",
        remedies.shorter_steps(info),
    )


def _walnuts(case: Case) -> Remedy | None:
    return remedies.other_sampler(case.info, "walnuts", "WALNUTS")


def _by_chain(case: Case, count: int) -> str:
    counts = [int((flag > 0).sum()) for flag in case.trace.statistic("diverging") or []]
    most = max(counts)
    if len(counts) < 3 or count < _HANDFUL or most < 0.75 * count:
        return ""
    return f" {'All' if most == count else f'{most:,}'} of them are in {chains_named([counts.index(most)])}."
