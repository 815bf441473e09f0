"""Divergences: a cluster means bias, and a scatter means steps that are a little too long."""

from mcmc_tui.diagnostics import remedies
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.finding import Finding, Remedy, problem_if
from mcmc_tui.diagnostics.rounding import percent
from mcmc_tui.diagnostics.whereabouts import Whereabouts, locate
from mcmc_tui.diagnostics.wording import chains_named
from mcmc_tui.text import counted

_HANDFUL = 10
_TOLERATED_SHARE = 0.01
_MOST_RANKED = 5


def divergences(case: Case) -> Finding | None:
    flags, count = case.trace.statistic("diverging"), case.trace.total("diverging")
    if not flags or not count:
        return None
    where = locate(case, flags)
    tally = f"{counted(count, 'divergence')} ({percent(count / case.transitions)})"
    if where and where.is_gathered:
        severity, (headline, evidence, advice, remedy) = problem_if(True), _gathered(case, where, tally)
    else:
        is_many = count >= _HANDFUL and count > _TOLERATED_SHARE * case.transitions
        severity = problem_if(is_many or case.mixes_badly)
        headline, evidence, advice, remedy = _scattered(case, where, tally, count, is_many)
    if (case.trace.total("left_support") or case.trace.total("non_finite")) and not (where and where.is_neck):
        advice, remedy = (
            "They may be trajectories that ran into the edge of the support: declare the bound first.",
            None,
        )
    names = case.names(where.ranking[:_MOST_RANKED]) if where else ()
    pair = (case.trace.names[where.partner], names[0]) if where and where.partner is not None else None
    return Finding("divergences", severity, headline, evidence + _by_chain(case, count), advice, names, remedy, pair)


def _gathered(case: Case, where: Whereabouts, tally: str) -> tuple[str, str, str, Remedy | None]:
    info, name = case.info, case.trace.names[where.ranking[0]]
    accept = remedies.spelled(info, "target_accept")
    evidence = (
        f"A divergent draw lies further that way than another draw {percent(where.beyond)} of the time. "
        "The sampler fails in that region, so it visits it too seldom."
    )
    if where.is_neck and where.partner is not None:
        evidence += f" The spread of {case.trace.names[where.partner]} narrows there, as in the neck of a funnel."
        advice = (
            "Reparameterise: in the non-centered form, you sample standard normals and multiply them by the scale. "
            f"A higher {accept} only hides some of the divergences."
        )
        remedy = remedies.non_centered(info) or _walnuts(case) or remedies.shorter_steps(info)
    else:
        advice = (
            f"Reparameterise, or tighten the priors, to soften the curvature there. A higher {accept} is enough "
            "only if it makes the divergences vanish."
        )
        remedy = remedies.shorter_steps(info) or _walnuts(case)
    return f"{tally}, gathered where {name} is {where.place}: estimates are biased.", evidence, advice, remedy


def _scattered(
    case: Case, where: Whereabouts | None, tally: str, count: int, is_many: bool
) -> tuple[str, str, str, Remedy | None]:
    info = case.info
    if count < _HANDFUL or not where:
        headline = f"{tally}, too few to show a pattern." if count < _HANDFUL else f"{tally}."
        evidence = "A divergence is a trajectory that flew off because its steps were too long for the curvature."
    else:
        headline = f"{tally}, scattered: the steps are {'' if is_many else 'a little '}too long."
        evidence = "No parameter sets the divergent draws apart from the rest by more than chance would."
    if fixed := remedies.fixed_step(info):
        advice = f"Lower {fixed}, or let warmup choose it."
    else:
        advice = (
            f"Raise {remedies.spelled(info, 'target_accept')} for shorter steps. "
            "If they vanish, they were false alarms; if they persist, reparameterise."
        )
    other_form = remedies.non_centered(info) if case.mixes_badly and not fixed else None
    return headline, evidence, advice, other_form or remedies.shorter_steps(info)


def _walnuts(case: Case) -> Remedy | None:
    return remedies.other_sampler(case.info, "walnuts", "WALNUTS")


def _by_chain(case: Case, count: int) -> str:
    counts = [int((flag > 0).sum()) for flag in case.trace.statistic("diverging") or []]
    most = max(counts)
    if len(counts) < 3 or count < _HANDFUL or most < 0.75 * count:
        return ""
    return f" {'All' if most == count else f'{most:,}'} of them are in {chains_named([counts.index(most)])}."
