"""What to do about chains that mix slowly. Several checks come to that, and should give the same advice."""

from typing import NamedTuple

import numpy as np

from mcmc_tui.diagnostics import remedies
from mcmc_tui.diagnostics.camps import has_thin_archive
from mcmc_tui.diagnostics.case import USUAL_DRAWS, Case
from mcmc_tui.diagnostics.finding import Remedy

_MARGIN = 2  # an ESS under its limit is a rough figure, so aim well past it
_AMPLE_ESS = 3  # times the limit, at which R-hat is seldom over its own by chance
_HOPELESS_FACTOR = 50
_NO_SLOWER_THAN_NUTS = ("nuts", "walnuts", "tempering")


class Cure(NamedTuple):
    advice: str
    remedy: Remedy | None


def cure(case: Case) -> Cure:
    info, summary = case.info, case.summary
    goal = _AMPLE_ESS if case.high_rhat.is_real else _MARGIN
    factor = max(_MARGIN, goal * summary.ess_wanted / np.nanmin(summary.ess))
    wanted = max(USUAL_DRAWS, factor * summary.draws, _MARGIN * (info.planned_draws or 0) * case.growing)
    length = f"about {remedies.round_up(wanted):,} {'steps' if info.dependent_chains else 'draws a chain'}"
    if remedy := remedies.longer_warmup(info):
        return Cure("Warm up for longer, so that the chains leave their starts and tune their steps.", remedy)
    if remedy := remedies.non_centered(info):
        return Cure("Use the non-centered form: in the centered one, a scale can change only slowly.", remedy)
    if remedy := remedies.learnt_metric(info):
        return Cure("Let warmup learn the metric, so that the steps suit each parameter's scale.", remedy)
    is_hopeless = factor * case.share > _HOPELESS_FACTOR and len(summary.defined) > 1
    nuts = None if info.sampler in _NO_SLOWER_THAN_NUTS else remedies.other_sampler(info, "nuts", "NUTS")
    if has_thin_archive(case):
        return Cure("A short warmup leaves the archive too few directions: make it far longer, or use NUTS.", nuts)
    if is_hopeless and nuts:
        return Cure(f"Try NUTS, since this sampler would need {length}.", nuts)
    start = "drop the burn-in with --discard" if info.dependent_chains else "lengthen warmup"
    return Cure(
        f"Sample for longer: {length}. If the traces drift, {start}; if they wander slowly, reparameterise.",
        remedies.more_draws(info, wanted),
    )
