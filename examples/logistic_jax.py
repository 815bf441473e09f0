"""Logistic regression on simulated data, in jax.numpy. JAX gives the gradient."""

import jax
import jax.numpy as jnp
import numpy as np

from mcmc_tui import Real

rng = np.random.default_rng(1)
x = rng.normal(size=(200, 3))
y = rng.random(200) < 1 / (1 + np.exp(-(0.5 + x @ [1.0, -2.0, 0.0])))

parameters = {"alpha": Real(), "beta": Real(3)}


def log_prob(alpha, beta):
    logit = alpha + x @ beta
    return jnp.sum(y * logit - jax.nn.softplus(logit)) - (alpha**2 + beta @ beta) / 50
