import numpy as np
import pytest

from mcmc_tui import ModelError
from tests.models.building import assert_means, build, evaluate, fit

pytest.importorskip("jax")


def test_jax_gives_the_gradient_in_float64(tmp_path):
    source = """
        import jax, jax.numpy as jnp
        y = jnp.array([1 + 1e-12, 2.0])
        parameters = {"s": Positive(), "z": Real(2)}
        @jax.jit
        def log_prob(s, z): return -s - jnp.sum((z.at[1].add(1.0) - y) ** 2) / 2
        def derived(s, z): return {"twice": jnp.multiply(2, s), "first": z[0]}
    """
    model = build(tmp_path, source)
    assert "JAX" in model.notes[0]
    value, gradient = evaluate(model, [0.0, 1.0, 0.0])
    assert value == -1.5
    np.testing.assert_allclose(gradient, [0, 1e-12, 1], rtol=1e-3)
    result = fit(tmp_path, source, chains=2, warmup=300, draws=500)
    assert result.keys() == ["s", "z", "twice", "first"]
    assert_means(result, {"s": 1, "z[2]": 1, "twice": 2})


def test_an_index_out_of_range_is_an_error_though_jax_would_clamp_it(tmp_path):
    with pytest.raises(ModelError, match="IndexError"):
        build(tmp_path, "import jax.numpy as jnp\nndim = 2\ndef log_prob(x): return -jnp.square(x[2])")


def test_a_function_that_jax_cannot_trace_runs_as_python(tmp_path):
    source = "import jax.numpy as jnp\nndim = 1\ndef log_prob(x): return -jnp.exp(x[0]) if x[0] > 0 else -jnp.inf"
    model = build(tmp_path, source)
    assert "runs as Python" in model.notes[0] and "model.py, line 4" in model.notes[0]
    np.testing.assert_allclose(evaluate(model, [1.0])[1], [-np.e])
