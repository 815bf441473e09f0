"""Score one peer's NUTS on one case, at its defaults and fully compiled. sampling.py runs this.

It needs an environment with: nutpie pymc numpyro blackjax arviz-stats
"""

import argparse
import json
import time

from cases import CASES, CHAINS, WARMUP, ess_a_second, use_one_core

use_one_core()

import numpy as np  # noqa: E402

EFFECTS, ERRORS = np.array([28.0, 8, -3, 7, -1, 1, 18, 12]), np.array([15.0, 10, 16, 11, 9, 11, 10, 18])


def logistic_data(rows, coefficients):
    """As in mcmc_tui.targets.logistic, which the peers' environment need not hold."""
    rng = np.random.default_rng(20240101)
    predictors, beta = rng.standard_normal((rows, coefficients)), rng.standard_normal(coefficients)
    return predictors, (rng.random(rows) < 1 / (1 + np.exp(-predictors @ beta))).astype(float)


def density(case, xp, softplus):
    """(log density, dimension), in the array library `xp`."""
    if case.target == "logistic":
        predictors, outcomes = logistic_data(**case.settings)

        def logistic(beta):
            logits = xp.dot(predictors, beta)
            return xp.sum(outcomes * logits - softplus(logits)) - xp.sum(beta**2) / 2

        return logistic, predictors.shape[1]
    if case.target == "normal":
        dimension, rho = case.settings["dim"], case.settings.get("correlation", 0)
        scales = case.settings.get("scale_ratio", 1) ** np.linspace(-0.5, 0.5, dimension)

        def normal(x):
            shared = rho / (1 + (dimension - 1) * rho) * xp.sum(x / scales) ** 2 if rho else 0
            return (shared - xp.sum((x / scales) ** 2)) / (2 - 2 * rho)

        return normal, dimension

    def schools(x):
        tau = xp.exp(x[1])
        misses = (EFFECTS - x[0] - tau * x[2:]) / ERRORS
        return x[1] - xp.log1p(tau**2 / 25) - (x[0] ** 2 / 25 + xp.sum(x[2:] ** 2) + xp.sum(misses**2)) / 2

    return schools, 10


def nutpie(case):
    import nutpie
    import pymc
    import pytensor.tensor

    log_density, dimension = density(case, pytensor.tensor, pytensor.tensor.softplus)
    with pymc.Model() as model:
        pymc.Potential("density", log_density(pymc.Flat("x", shape=dimension)))
    compiled = nutpie.compile_pymc_model(model, backend="numba")

    def sample(seed):
        fit = nutpie.sample(
            compiled, tune=WARMUP, draws=case.draws, chains=CHAINS, cores=1, seed=seed, progress_bar=False
        )
        return fit.posterior["x"].values

    return sample


def numpyro_chain(log_density, start, key, draws):
    import jax
    from numpyro.infer import NUTS

    kernel = NUTS(potential_fn=lambda x: -log_density(x))

    def advance(state, _):
        return (state := kernel.sample(state, (), {})), state.z

    return jax.lax.scan(advance, kernel.init(key, WARMUP, start), length=WARMUP + draws)[1][WARMUP:]


def blackjax_chain(log_density, start, key, draws):
    import blackjax
    import jax

    keys = jax.random.split(key, draws + 1)
    state, tuning = blackjax.window_adaptation(blackjax.nuts, log_density).run(keys[0], start, WARMUP)[0]
    kernel = blackjax.nuts(log_density, **tuning)

    def advance(state, key):
        return (state := kernel.step(key, state)[0]), state.position

    return jax.lax.scan(advance, state, keys[1:])[1]


def in_jax(chain):
    def prepare(case):
        import jax

        log_density, dimension = density(case, jax.numpy, jax.nn.softplus)
        compiled = jax.jit(lambda start, key: chain(log_density, start, key, case.draws))

        def sample(seed):
            starts = np.random.default_rng(seed).uniform(-2, 2, (CHAINS, dimension))
            return np.array([*map(compiled, starts, jax.random.split(jax.random.PRNGKey(seed), CHAINS), strict=True)])

        return sample

    return prepare


PEERS = {"nutpie": nutpie, "numpyro": in_jax(numpyro_chain), "blackjax": in_jax(blackjax_chain)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--reps", type=int, default=5)
    arguments = parser.parse_args()
    sample = PEERS[arguments.peer](CASES[arguments.case])

    def timed(seed):
        started = time.perf_counter()
        return sample(seed), time.perf_counter() - started

    print(json.dumps({"ess_per_wall_s": ess_a_second(timed, arguments.reps)}))


if __name__ == "__main__":
    main()
