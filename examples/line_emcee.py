"""A straight line through noisy points, in emcee's form: one vector in, and -inf outside the prior."""

import numpy as np

rng = np.random.default_rng(1)
x = np.linspace(0, 10, 50)
y = 4 - x + rng.normal(0, 0.5, 50)

ndim = 3
names = ["slope", "intercept", "log_sigma"]
initial = [-1.0, 4.0, 0.0]


def log_prior(theta):
    slope, intercept, log_sigma = theta
    return 0.0 if -5 < slope < 5 and 0 < intercept < 10 and -5 < log_sigma < 2 else -np.inf


def log_prob(theta):
    prior = log_prior(theta)
    if not np.isfinite(prior):
        return -np.inf
    slope, intercept, log_sigma = theta
    return prior - len(y) * log_sigma - np.sum((y - intercept - slope * x) ** 2) / (2 * np.exp(2 * log_sigma))
