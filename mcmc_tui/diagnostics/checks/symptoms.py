"""R-hat and effective sample size: they say that mixing failed, and leave it to earlier findings to say why."""

import numpy as np

from mcmc_tui.diagnostics import chance, remedies
from mcmc_tui.diagnostics.camps import Modes, modes
from mcmc_tui.diagnostics.case import CAUSES, Case
from mcmc_tui.diagnostics.checks.slowness import cure
from mcmc_tui.diagnostics.finding import Finding, Remedy, problem_if
from mcmc_tui.diagnostics.ranks import Indices
from mcmc_tui.diagnostics.rounding import ess_text, rhat_text
from mcmc_tui.diagnostics.summary import RHAT_LIMIT
from mcmc_tui.diagnostics.wording import chains_named, listed

_TIMES_WANTED = 50
_BY_CHANCE = "Among so many parameters, chance alone would give that."


def rhat(case: Case) -> Finding | None:
    if case.young or not case.summary.defined.size:
        return None
    summary, (columns, is_real) = case.summary, case.high_rhat
    if not columns.size or (case.growing and not is_real):
        return None
    names, worst = case.names(columns), rhat_text(summary.rhat[columns[0]])
    if not is_real:
        headline = f"R-hat is just above {RHAT_LIMIT} for {_count(case, columns)}."
        evidence = f"It is {worst} at most, for {names[0]}. {_BY_CHANCE}"
        return Finding("rhat", "note", headline, evidence, "If those are the ones you need, sample for longer.", names)
    if found := modes(case):
        return _apart(case, found, names)
    parts = "chains disagree" if len(summary.chains) > 1 else "halves of the chain disagree"
    return Finding(
        "rhat",
        "problem",
        f"The {parts}: R-hat is {worst} for {names[0]}.",
        f"R-hat compares the halves of all chains, and is above {RHAT_LIMIT} for {_which(case, columns)}.",
        *_advice(case, names),
    )


def _apart(case: Case, found: Modes, names: tuple[str, ...]) -> Finding:
    summary, column = case.summary, found.column
    name = summary.names[column]
    camps = [
        f"near {summary.chain_mean[column, camp].mean():.3g} in {chains_named(case.chain_indices(camp))}"
        for camp in found.camps
    ]
    names = tuple(dict.fromkeys([name, *names]))
    return Finding(
        "rhat",
        "problem",
        f"The chains sit in different modes: R-hat is {rhat_text(summary.rhat[column])} for {name}.",
        f"{name} stays {'; '.join(camps[:4])}. No chain crosses, so the draws say nothing of the modes' weights.",
        "More draws will not help. Use parallel tempering or, if the modes are one solution relabelled, "
        "order the parameters.",
        names,
        remedies.tempering(case.info),
        (names[0], names[1]) if len(names) > 1 else None,
    )


def ess(case: Case) -> Finding | None:
    if case.young or not case.summary.defined.size:
        return None
    summary, (columns, is_real) = case.summary, case.low_ess
    is_many = len(summary.defined) > chance.FEW_PARAMETERS
    if not columns.size or (case.growing and not is_real and (is_many or case.share < 0.5)):
        return None
    names, first = case.names(columns), columns[0]
    bulk, tail = summary.ess_bulk[first], summary.ess_tail[first]
    worth = f"{'tail ' * bool(tail < bulk)}ESS is {ess_text(summary.ess[first])} for {names[0]}"
    ones = "one" if ess_text(bulk) == "1" else "ones"
    evidence = (
        f"Its {summary.size:,} draws are worth {ess_text(bulk)} independent {ones} for the bulk and "
        f"{ess_text(tail)} for the tails. Sound estimates need {summary.ess_wanted:,} of each. "
        f"{'Likely to fall short' if case.share < 1 else 'Short of that'}: {_which(case, columns)}."
    )
    if not (is_real or case.growing):
        advice = "If those are the ones you need, sample for longer."
        return Finding(
            "ess",
            "note",
            f"ESS is a little low for {_count(case, columns)}.",
            f"{evidence} {_BY_CHANCE}",
            advice,
            names,
        )
    headline = (
        f"On course for too few effective draws: {worth} so far."
        if case.share < 1
        else f"Too few effective draws: {worth}."
    )
    return Finding("ess", problem_if(is_real), headline, evidence, *_advice(case, names))


def dependent_walkers(case: Case) -> Finding | None:
    summary = case.summary
    if not summary.dependent_chains or not summary.defined.size:
        return None
    times = np.nan_to_num(summary.autocorrelation_time, nan=-1.0)
    slowest = int(times.argmax())
    time, name = max(times[slowest], 1.0), summary.names[slowest]
    is_short = bool(summary.draws < _TIMES_WANTED * time)
    return Finding(
        "dependent-chains",
        "note",
        "The walkers depend on each other, so R-hat across them is not trusted.",
        f"The autocorrelation time is {'at least ' * is_short}{time:.1f} steps, for {name}, and the run spans "
        f"{summary.draws / time:,.0f} of those.",
        f"Until it spans {_TIMES_WANTED}, that time is likely to be an underestimate."
        if is_short
        else "To look for missed modes, compare with a second ensemble from other starts.",
        (name,),
    )


def _count(case: Case, columns: Indices) -> str:
    return f"{len(columns):,} of {len(case.summary.defined):,} parameters"


def _which(case: Case, columns: Indices) -> str:
    return listed(case.names(columns), len(columns))


def _advice(case: Case, names: tuple[str, ...]) -> tuple[str, tuple[str, ...], Remedy | None]:
    """The advice, `names` and the remedy, in the order that a Finding takes them."""
    if modes(case):
        return "It stays low for as long as the chains keep to different modes.", names, remedies.tempering(case.info)
    if cause := case.cause():
        return f"Deal with {CAUSES[cause.code]} first, and sample for longer if this remains.", names, cause.remedy
    advice, remedy = cure(case)
    if (earlier := case.found("rhat")) and earlier.is_problem:  # it has just been said in full
        advice = advice.partition(". ")[0].removesuffix(".") + "."
    return advice, names, remedy
