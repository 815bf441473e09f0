"""Chains with known faults, made without a sampler."""

import numpy as np
from scipy.signal import lfilter

from mcmc_tui.diagnostics import diagnose
from mcmc_tui.trace import RunInfo, Trace


def autoregressive(rho, chains=4, draws=1000, parameters=1, seed=0):
    """Stationary unit normals, as chain x draw x parameter. ESS is about N (1 - rho) / (1 + rho)."""
    noise = np.random.default_rng(seed).normal(size=(chains, draws, parameters))
    noise[:, 1:] *= np.sqrt(1 - rho**2)
    return lfilter([1.0], [1.0, -rho], noise, axis=1)


def independent(chains=4, draws=1000, parameters=1, seed=0):
    return autoregressive(0.0, chains, draws, parameters, seed)


def funnel(rho=0.0):
    """Three parameters: a bystander, x, and the logarithm of x's scale."""
    draws = autoregressive(rho, parameters=3)
    draws[..., 1] *= np.exp(draws[..., 2])
    return draws


def ours(sampler="nuts", warmup=1000, **settings):
    """The RunInfo of a run that we could repeat."""
    return RunInfo(software="mcmc-tui", sampler=sampler, settings=settings, spec={"warmup": warmup})


def findings_of(draws, names=None, info=None, growing=False, **statistics):
    """By code."""
    trace = Trace.from_arrays(draws, names, statistics, info=info)
    return {finding.code: finding for finding in reversed(diagnose(trace, growing=growing))}


def problems(findings):
    return {code for code, finding in findings.items() if finding.is_problem}
