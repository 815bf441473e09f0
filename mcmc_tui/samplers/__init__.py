"""The samplers, by name."""

from mcmc_tui.errors import unknown_name
from mcmc_tui.samplers.adaptive_metropolis import AdaptiveMetropolis
from mcmc_tui.samplers.de_mcz import DeMcz
from mcmc_tui.samplers.gibbs import Gibbs
from mcmc_tui.samplers.hmc import Hmc
from mcmc_tui.samplers.mala import Mala
from mcmc_tui.samplers.metropolis import Metropolis
from mcmc_tui.samplers.nuts import Nuts
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.tempering import Tempering
from mcmc_tui.samplers.walnuts import Walnuts

SAMPLERS: dict[str, type[Sampler]] = {
    sampler.name: sampler
    for sampler in (Nuts, Walnuts, Hmc, Mala, Metropolis, AdaptiveMetropolis, Gibbs, DeMcz, Tempering)
}


def find_sampler(name: str) -> type[Sampler]:
    if name not in SAMPLERS:
        raise unknown_name("sampler", name, SAMPLERS, "sampler")
    return SAMPLERS[name]
