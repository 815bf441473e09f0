"""Shapes of a posterior that samplers find hard: uneven energy and heavy tails."""

import numpy as np

from mcmc_tui.diagnostics import blocks, chance, remedies, tails
from mcmc_tui.diagnostics.case import Case
from mcmc_tui.diagnostics.finding import Finding, problem_if
from mcmc_tui.diagnostics.ranks import Indices, uniform_ranks
from mcmc_tui.diagnostics.series import BFMI_LIMIT, bfmi
from mcmc_tui.diagnostics.wording import chains_named, listed
from mcmc_tui.marginal import Floats

_FEWEST_ENERGIES = 20
_SAMPLE = 1000
_ENERGY_CORRELATION = 0.4

_NO_VARIANCE, _NO_ESTIMATE = 0.5, 0.7  # Pareto k
_LIGHT_TAIL = 0.2
# The furthest draw from the median, in half-widths of the middle 80%: about 3 for a normal, 5 for an exponential.
_FAR = 10


def low_bfmi(case: Case) -> Finding | None:
    energy = case.trace.statistic("energy")
    if not energy or case.young or case.summary.draws < _FEWEST_ENERGIES:
        return None
    values = bfmi([energy[chain] for chain in case.summary.chains])
    # An estimate from few draws is rough, so a growing run must be further under the limit.
    low = np.flatnonzero(values < BFMI_LIMIT * (2 + case.share) / 3)
    if not low.size:
        return None
    names = case.names(_tracking(case, energy))
    culprits = f" The energy moves with {listed(names)}." if names else ""
    which = "every chain" if len(low) == len(values) > 1 else chains_named(case.chain_indices(low))
    return Finding(
        "bfmi",
        "problem",
        f"E-BFMI is under {BFMI_LIMIT} in {which}: the tails are explored slowly.",
        f"It is {'as low as ' * (len(low) > 1)}{np.floor(100 * values[low].min()) / 100:.2f}: each fresh momentum "
        f"changes the energy too little to cover its range.{culprits}",
        "Reparameterise: use the non-centered form for a scale, or lighter-tailed priors.",
        names,
        remedies.non_centered(case.info),
    )


def _tracking(case: Case, energy: list[Floats]) -> Indices:
    """The parameters that rise or fall with the energy, closest first."""
    picked, columns = case.thinned(_SAMPLE), case.summary.defined
    lead = np.concatenate([energy[chain][: case.summary.draws][picked] for chain in case.summary.chains])
    chains, lead = [chain[picked] for chain in case.chains], uniform_ranks(lead[None])[0]
    closeness = np.empty(len(columns))
    for block in blocks.column_blocks(len(columns), len(lead)):
        ranks = uniform_ranks(blocks.gather(chains, columns[block]).reshape(-1, len(lead)))
        closeness[block] = np.abs(blocks.correlations(ranks, lead))
    return columns[np.argsort(-closeness, kind="stable")[: int((closeness > _ENERGY_CORRELATION).sum())]]


def heavy_tails(case: Case) -> Finding | None:
    summary = case.summary
    if case.young or not summary.defined.size or case.found("stuck-chain", "acceptance"):
        return None
    k, median = summary.pareto_k, summary.quantiles[0.5]
    # The standard error of a fitted k is (1 + k) over the root of the draws in the tail.
    worth = tails.tail_length(summary.size) * np.clip(summary.ess_tail / summary.size, 0.25, 1)
    doubt = chance.critical_z(len(summary.defined)) / np.sqrt(worth)
    furthest = np.maximum(summary.maximum - median, median - summary.minimum)
    reaches_far = furthest > _FAR * (summary.quantiles[0.9] - summary.quantiles[0.1]) / 2
    columns = np.flatnonzero(reaches_far & (k > _NO_VARIANCE) & (k > _LIGHT_TAIL + (1 + _LIGHT_TAIL) * doubt))
    if not columns.size:
        return None
    columns = columns[np.argsort(-k[columns])]
    is_grave = (k > np.maximum(_NO_ESTIMATE, _NO_VARIANCE + (1 + _NO_VARIANCE) * doubt))[columns].any()
    names = case.names(columns)
    return Finding(
        "heavy-tails",
        problem_if(is_grave),
        f"Heavy tails in {listed(names, len(columns))}: the mean, sd and MCSE are unreliable.",
        f"Pareto k is {k[columns[0]]:.2f} for {names[0]}. From 0.5 a tail looks as if it had no variance, and from 1 "
        "no mean, so a few extreme draws rule both.",
        "Report quantiles, or summarise a transform such as the logarithm. If you did not mean it, tighten the prior.",
        names,
    )
