"""Runs that have barely begun, stopped early, or have chains of different lengths."""

from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.convergence import FEWEST_DRAWS
from mcmc_tui.diagnostics.finding import Finding, problem_if
from mcmc_tui.diagnostics.wording import chains_named
from mcmc_tui.text import counted


def too_few_draws(case: Case) -> Finding | None:
    if case.summary.draws >= FEWEST_DRAWS:
        return None
    return Finding(
        "too-few-draws",
        problem_if(not case.growing),
        "Too few draws to judge yet." if case.growing else "Too few draws to judge.",
        f"The shortest chain has {counted(case.summary.draws, 'draw')} after warmup, "
        f"and diagnostics need at least {FEWEST_DRAWS}.",
        "Let it run." if case.growing else "Sample for longer: 1,000 draws a chain is a usual start.",
    )


def incomplete(case: Case) -> Finding | None:
    trace, summary = case.trace, case.summary
    lengths = [chain.draws for chain in trace.chains]
    longest = max(lengths, default=0)
    left_out = sorted(set(range(len(lengths))) - set(summary.chains))
    if (case.growing and (case.young or not left_out)) or (trace.info.complete and trace.draws == longest):
        return None
    held = f"{longest:,}" if trace.draws == longest else f"{trace.draws:,} to {longest:,}"
    planned = f" of {trace.info.planned_draws:,}" if trace.info.planned_draws else ""
    state, advice = _shortfall(case)
    without = f", leaving out {chains_named(left_out)}" if left_out else ""
    return Finding(
        "incomplete",
        "note",
        f"{state}: {held}{planned} draws a chain.",
        f"Diagnostics use the first {counted(summary.draws, 'draw')} of each chain{without}."
        if summary.draws
        else "It has not got past warmup.",
        advice,
    )


def _shortfall(case: Case) -> tuple[str, str]:
    if case.growing:
        return "Some chains lag far behind", "If they do not catch up, look at their warmup."
    state = "The chains differ in length" if case.info.complete else "The run is incomplete"
    if case.info.spec:
        return state, "Go on with `mcmc-tui resume` if it was saved."
    return state, "If the sampler is no longer running, find out why it stopped."
