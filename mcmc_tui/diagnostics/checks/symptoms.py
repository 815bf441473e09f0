"""R-hat and effective sample size: they say that mixing failed, and leave it to earlier findings to say why."""

import numpy as np

from mcmc_tui.diagnostics import chance, remedies
from mcmc_tui.diagnostics.camps import Modes, modes
from mcmc_tui.diagnostics.case import USUAL_DRAWS, Case
from mcmc_tui.diagnostics.finding import Finding, Remedy, problem_if
from mcmc_tui.diagnostics.ranks import Indices
from mcmc_tui.diagnostics.rounding import ess_text, rhat_text
from mcmc_tui.diagnostics.summary import RHAT_LIMIT
from mcmc_tui.diagnostics.wording import chains_named, listed

# What may lie behind them, likeliest first.
_CAUSES = {
    "acceptance": "the acceptance rate",
    "divergences": "the divergences",
    "stuck-chain": "the odd chain",
    "swaps": "the swaps",
    "correlation": "the correlation",
    "tree-depth": "the tree depth",
    "bfmi": "the E-BFMI",
}
_MARGIN = 2  # an ESS under its limit is a rough figure, so aim well past it
_AMPLE_ESS = 3  # times the limit, at which R-hat is seldom over its own by chance
_HOPELESS_FACTOR = 50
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
    evidence = (
        f"Its {summary.size:,} draws are worth {ess_text(bulk)} independent ones for the bulk and {ess_text(tail)} "
        f"for the tails. Sound estimates need {summary.ess_wanted:,} of each, "
        f"which {_which(case, columns)} {'will likely lack' if case.share < 1 else 'lacks' if len(columns) == 1 else 'lack'}."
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
    is_short = bool(summary.draws < 50 * time)
    return Finding(
        "dependent-chains",
        "note",
        "The walkers depend on each other, so R-hat across them is not trusted.",
        f"The autocorrelation time is {'at least ' * is_short}{time:.1f} steps, for {name}, and the run is "
        f"{summary.draws / time:,.0f} times as long.",
        f"Run for 50 times as long, or {remedies.round_up(50 * time):,} steps, and discard the first few."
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
    for cause in filter(None, map(case.found, _CAUSES)):
        if cause.is_problem or cause.code == "correlation":
            return f"Deal with {_CAUSES[cause.code]} first, and sample for longer if this remains.", names, cause.remedy
    info, summary = case.info, case.summary
    goal = _AMPLE_ESS if case.high_rhat.is_real else _MARGIN
    factor = max(_MARGIN, goal * summary.ess_wanted / np.nanmin(summary.ess))
    wanted = max(USUAL_DRAWS, factor * summary.draws, _MARGIN * (info.planned_draws or 0) * case.growing)
    is_hopeless = factor * case.share > _HOPELESS_FACTOR and not case.uses_gradients and len(summary.defined) > 1
    remedy = (
        remedies.longer_warmup(info)
        or remedies.non_centered(info)
        or remedies.learnt_metric(info)
        or (remedies.other_sampler(info, "nuts", "NUTS") if is_hopeless and info.sampler != "tempering" else None)
        or remedies.more_draws(info, wanted)
    )
    longer = f"Sample for longer: about {remedies.round_up(wanted):,} draws a chain, if ESS grows in proportion."
    return f"{longer} If the traces drift, lengthen warmup; if they wander slowly, reparameterise.", names, remedy
