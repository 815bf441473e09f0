"""A check looks at a Case and gives a Finding, or None."""

from collections.abc import Callable

from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.checks import (
    chains,
    completeness,
    correlation,
    divergences,
    geometry,
    support,
    symptoms,
    tuning,
)
from mcmc_tui.diagnostics.finding import Finding

# Causes come before their symptoms. A check may refer to what those before it found, and they are shown in this order.
CHECKS: tuple[Callable[[Case], Finding | None], ...] = (
    completeness.too_few_draws,
    support.nan_density,
    support.undeclared_bound,
    divergences.divergences,
    tuning.acceptance,
    chains.stuck_chain,
    support.non_finite_draws,
    tuning.swaps,
    correlation.correlation,
    tuning.tree_depth,
    geometry.low_bfmi,
    symptoms.rhat,
    symptoms.ess,
    geometry.heavy_tails,
    completeness.incomplete,
    symptoms.dependent_walkers,
)
