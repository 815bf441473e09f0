"""Poisson regression on simulated data, with a gradient of its own. It is checked before it is used."""

import numpy as np

from mcmc_tui import Real

rng = np.random.default_rng(1)
x = rng.normal(size=(100, 5))
counts = rng.poisson(np.exp(1 + x @ [0.5, -0.5, 0.2, 0.0, 0.0]))

parameters = {"alpha": Real(), "beta": Real(5)}


def log_prob(alpha, beta):
    log_rate = alpha + x @ beta
    return np.sum(counts * log_rate - np.exp(log_rate)) - alpha**2 / 50 - beta @ beta / 2


def grad_log_prob(alpha, beta):
    residual = counts - np.exp(alpha + x @ beta)
    return {"alpha": residual.sum() - alpha / 25, "beta": residual @ x - beta}
