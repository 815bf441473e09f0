"""Non-centered eight schools (Rubin 1981), in plain NumPy with named parameters."""

import numpy as np

from mcmc_tui import Positive, Real

y = np.array([28.0, 8, -3, 7, -1, 1, 18, 12])
sigma = np.array([15.0, 10, 16, 11, 9, 11, 10, 18])

parameters = {"mu": Real(), "tau": Positive(), "z": Real(8)}


def log_prob(mu, tau, z):
    prior = -(mu**2) / 50 - np.log1p(tau**2 / 25) - z @ z / 2
    return prior - np.sum(((y - mu - tau * z) / sigma) ** 2) / 2


def derived(mu, tau, z):
    return {"theta": mu + tau * z}
