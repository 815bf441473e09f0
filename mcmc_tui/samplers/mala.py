"""The Metropolis-adjusted Langevin algorithm (Roberts and Tweedie 1996).

One leapfrog step from a fresh momentum is exactly the Langevin proposal, and its energy error is
exactly the Metropolis-Hastings ratio, so this is HMC's transition with a path of one step.
"""

from mcmc_tui.samplers.hamiltonian import METRIC, STEP_SIZE, GradientSampler, target_accept
from mcmc_tui.samplers.hmc import Path, hmc_transition
from mcmc_tui.samplers.walker import new_point


class Mala(GradientSampler):
    name = "mala"
    title = "MALA"
    about = "A random walk whose proposals lean uphill, along the gradient."
    settings = (target_accept(0.574), STEP_SIZE, METRIC)
    statistics = ("lp", "acceptance_rate", "step_size", "n_steps", "diverging")
    transition = staticmethod(hmc_transition)

    def new_workspace(self) -> Path:
        return Path(new_point(self.dimension), 1, 0.0)
