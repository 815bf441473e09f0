"""Gamma lifetimes, some still running when the test ended. SciPy's distribution keeps it in Python."""

import numpy as np
from scipy import stats

from mcmc_tui import Interval, Positive

failed_at = np.array([1.2, 2.9, 3.3, 4.1, 4.6, 5.2, 6.0, 6.8, 7.7, 9.1])
survivors, ended_at = 3, 10.0

parameters = {"shape": Interval(0.5, 10), "mean": Positive()}


def log_prob(shape, mean):
    failures = stats.gamma.logpdf(failed_at, shape, scale=mean / shape).sum()
    return failures + survivors * stats.gamma.logsf(ended_at, shape, scale=mean / shape) - mean / 10
