"""What other tools call the sampler's statistics."""

import re
from collections.abc import Iterable

from mcmc_tui.trace import STATISTICS

# Beside our own names, and best first: a file may hold several.
_OTHER_NAMES = {
    "lp": ("logp", "log_prob", "model_logp", "logdensity", "log_density"),
    "acceptance_rate": ("accept_stat", "mean_tree_accept", "accept_prob", "accepted"),
    "step_size": ("stepsize", "scaling"),
    "n_steps": ("n_leapfrog", "num_steps", "tree_size", "num_integration_steps"),
    "tree_depth": ("treedepth", "depth", "num_trajectory_expansions"),
    "diverging": ("divergent", "is_divergent", "numerical_error"),
    "energy": ("hamiltonian_energy",),
}
# Stan's closing underscores, and the number that PyMC's ZarrTrace gives each step method.
_DECORATION = re.compile(r"^sampler_[0-9]+__|__$")


def recognised(names: Iterable[str]) -> dict[str, str]:
    """For each of our statistics that is among `names`, what it is called there."""
    given = {_DECORATION.sub("", name): name for name in names}
    found = {
        ours: next((given[name] for name in (ours, *_OTHER_NAMES.get(ours, ())) if name in given), None)
        for ours in STATISTICS
    }
    return {ours: theirs for ours, theirs in found.items() if theirs}
