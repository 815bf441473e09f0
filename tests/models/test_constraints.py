import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui import Interval, Ordered, Positive, Real, Simplex
from mcmc_tui.targets.user import transforms
from mcmc_tui.targets.user.layout import Layout
from tests.models.building import assert_means, fit

shapes = st.lists(st.integers(1, 3), max_size=2).map(tuple)
vector_shapes = st.builds(lambda outer, last: (*outer, last), shapes, st.integers(2, 4))
constraints = st.one_of(
    st.builds(Real, shapes),
    st.builds(Positive, shapes),
    st.builds(Interval, st.sampled_from([-np.inf, -3.0, 0.5]), st.sampled_from([1.0, 40.0, np.inf]), shapes),
    st.just(Interval([0.0, -np.inf, 2.0], [1.0, 0.0, np.inf])),
    st.builds(Ordered, vector_shapes),
    st.builds(Simplex, vector_shapes),
)
declarations = st.lists(constraints, min_size=1, max_size=3).map(lambda cs: {f"p{i}": c for i, c in enumerate(cs)})
generators = st.integers(0, 10**6).map(np.random.default_rng)


def jacobian(function, position):
    return np.array([(function(position + h) - function(position - h)) / 2e-6 for h in 1e-6 * np.eye(len(position))])


@given(declarations, generators)
def test_values_keep_their_constraints_and_map_back(parameters, rng):
    layout = Layout(parameters, "numpy")
    position = rng.normal(0, 2, layout.dimension)
    values = layout.constrained(position)
    for constraint, value in zip(parameters.values(), layout.by_name(values).values(), strict=True):
        assert value.shape == constraint.shape
        if isinstance(constraint, Interval):
            assert np.all((constraint.low < value) & (value < constraint.high))
        elif isinstance(constraint, Ordered):
            assert np.all(np.diff(value) > 0)
        else:
            assert np.all(value > 0) and np.allclose(value.sum(axis=-1), 1)
    np.testing.assert_allclose(layout.unconstrained(values), position, atol=1e-7)
    np.testing.assert_allclose(Layout(parameters, "numba").constrained(position), values, rtol=1e-10, atol=1e-12)


@given(constraints, generators)
def test_log_jacobian_is_that_of_the_map(constraint, rng):
    layout = Layout({"p": constraint}, "numpy")
    position = rng.normal(0, 1, layout.dimension)

    def free_values(position):
        values = layout.constrained(position).reshape(constraint.shape)
        return (values[..., :-1] if isinstance(constraint, Simplex) else values).ravel()

    expected = np.linalg.slogdet(jacobian(free_values, position))[1]
    assert transforms.constrain(position, np.empty(layout.size), layout.pieces) == pytest.approx(expected, abs=1e-5)


@given(declarations, generators)
def test_pull_back_is_the_chain_rule(parameters, rng):
    layout = Layout(parameters, "numpy")
    position, slopes = rng.normal(0, 1, layout.dimension), rng.normal(0, 1, layout.size)

    def density(position):
        values = np.empty(layout.size)
        return transforms.constrain(position, values, layout.pieces) + slopes @ values

    gradient = np.empty(layout.dimension)
    transforms.pull_back(position, slopes, gradient, layout.pieces)
    np.testing.assert_allclose(gradient, jacobian(density, position), atol=1e-5)


@pytest.mark.parametrize(
    ("constraint", "position"),
    [(Positive(), [-800]), (Positive(), [800]), (Interval(0, 1), [40]), (Ordered(2), [1, -40]), (Simplex(2), [40])],
)
def test_a_value_that_rounds_onto_its_boundary_is_rejected(constraint, position):
    layout = Layout({"p": constraint}, "numpy")
    with np.errstate(all="ignore"):
        assert transforms.constrain(np.array(position, float), np.empty(layout.size), layout.pieces) == -np.inf


@pytest.mark.parametrize("make", [lambda: Real(0), lambda: Real(2.5), lambda: Interval(1, 1), lambda: Simplex(1)])
def test_senseless_declarations_are_refused(make):
    with pytest.raises((TypeError, ValueError), match=r"shape|needs"):
        make()


@pytest.mark.parametrize("sampler", ["nuts", "gibbs"])
def test_draws_under_each_constraint_have_the_exact_means(tmp_path, sampler):
    source = """
        parameters = {"rate": Positive(), "p": Interval(2, 6), "o": Ordered(2), "w": Simplex(3), "m": Real((2, 2))}
        centre = np.array([[1.0, 2.0], [3.0, 4.0]])
        def log_prob(m, w, o, p, rate):
            return 2 * np.log(rate) - rate - o @ o / 2 + np.log(w[1]) + 2 * np.log(w[2]) - np.sum((m - centre) ** 2)
    """
    exact = {"rate": 3, "p": 4, "o[1]": -(np.pi**-0.5), "o[2]": np.pi**-0.5, "w[1]": 1 / 6, "w[3]": 1 / 2, "m[2,1]": 3}
    assert_means(fit(tmp_path, source, sampler), exact)
