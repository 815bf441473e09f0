"""How a target tells Gibbs the exact law of one coordinate given the others.

`conditional(position, law, data)` reads the coordinate from `law`, writes the law's numbers there, and
returns its family. It draws no random numbers of its own.
"""

from mcmc_tui.engine import inlined
from mcmc_tui.marginal import Floats

COORDINATE = 3
AUXILIARY = 4  # a fresh Exponential(1) draw, for a conditional that needs a latent variable
LAW_SIZE = 5

UNKNOWN, NORMAL, LOG_GAMMA = 0.0, 1.0, 2.0


@inlined
def normal_law(law: Floats, mean: float, precision: float) -> float:
    law[0], law[1] = mean, precision**-0.5
    return NORMAL


@inlined
def log_gamma_law(law: Floats, shape: float, rate: float, power: float) -> float:
    """The law of `power` times the log of a Gamma variable."""
    law[0], law[1], law[2] = shape, rate, power
    return LOG_GAMMA
