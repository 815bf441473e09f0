"""A mixture of two normals on simulated data. Ordering the means keeps the components from swapping labels."""

import numpy as np

from mcmc_tui import Ordered, Positive, Simplex

rng = np.random.default_rng(1)
y = np.concatenate([rng.normal(-2, 1, 30), rng.normal(3, 1, 70)])

parameters = {"weight": Simplex(2), "mu": Ordered(2), "sigma": Positive()}
initial = {"mu": [-1, 1], "sigma": 1}


def log_normal(x, mean, sd):
    return -(((x - mean) / sd) ** 2) / 2 - np.log(sd)


def log_prob(weight, mu, sigma):
    first = np.log(weight[0]) + log_normal(y, mu[0], sigma)
    second = np.log(weight[1]) + log_normal(y, mu[1], sigma)
    return np.logaddexp(first, second).sum() + log_normal(mu, 0.0, 5.0).sum() + log_normal(sigma, 0.0, 2.0)
