import numpy as np
import pytest

from mcmc_tui import ModelError
from mcmc_tui.targets.user import function_target
from tests.models.building import build, evaluate, is_compiled

pm = pytest.importorskip("pymc")


@pytest.mark.parametrize("engine", ["numba", "numpy"])
def test_density_gradient_and_names_are_those_of_pymc(engine):
    with pm.Model(coords={"kind": ["a", "b", "c"]}) as model:
        share = pm.Dirichlet("share", [1.0, 2.0, 3.0], dims="kind")
        scale = pm.HalfNormal("scale", initval=2.0)
        pm.Deterministic("grid", scale * np.ones((1, 2)))
        pm.Normal("y", share, scale, observed=pm.Data("seen", [0.1, 0.2, 0.9]))
    pm.set_data({"seen": [0.5, 0.2, 0.3]}, model=model)
    built = function_target(model).build({}, engine)
    assert is_compiled(built) == (engine == "numba"), built.notes
    assert built.names == ["share[a]", "share[b]", "share[c]", "scale", "grid[1,1]", "grid[1,2]"]
    position, point = np.array([0.3, -0.4, 0.5]), {"share_simplex__": np.array([0.3, -0.4]), "scale_log__": 0.5}
    value, gradient = evaluate(built, position, engine)
    assert value == pytest.approx(model.compile_logp(mode="FAST_COMPILE")(point))
    np.testing.assert_allclose(gradient, model.compile_dlogp(mode="FAST_COMPILE")(point))
    (row,) = built.reported(position[None])
    np.testing.assert_allclose([row[:3].sum(), *row[3:]], [1, *[np.exp(0.5)] * 3])


def test_an_op_with_no_gradient_is_differenced(tmp_path):
    source = """
        import pymc as pm, pytensor.tensor as pt
        from pytensor.graph import Op
        class Box(Op):
            itypes, otypes = [pt.dscalar], [pt.dscalar]
            def perform(self, node, inputs, outputs): outputs[0][0] = np.array(-inputs[0] ** 4)
        with pm.Model() as model:
            pm.Potential("box", Box()(pm.Flat("x")))
    """
    model = build(tmp_path, source)
    assert "central differences" in model.notes[0]
    np.testing.assert_allclose(np.hstack(evaluate(model, [2.0])), [-16, -32])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pm.Poisson('n', 3)", "n is discrete"),
        ("pass", "no free variables"),
        ("pm.Normal('y', pm.Normal('x', shape=2)[pm.Data('i', np.array([2]))], observed=[1.0])", "IndexError"),
    ],
)
def test_a_model_that_cannot_be_sampled_says_why(tmp_path, body, message):
    with pytest.raises(ModelError, match=message):
        build(tmp_path, f"import pymc as pm\nwith pm.Model() as model: {body}")


def test_keeping_scalars_out_of_arrays_changes_no_answer():
    from mcmc_tui.targets.user.pymc_graphs import Graphs
    from mcmc_tui.targets.user.pymc_scalars import Total, numba_mode

    with pm.Model() as model:
        rate, one = pm.Gamma("rate", 2, 1), pm.Uniform("one", -1, 3, shape=(1, 1))
        grid = pm.StudentT("grid", rate + 2, one, shape=(2, 3))
        pm.Poisson("count", pm.math.exp(grid.sum(axis=1)) + rate, observed=[1, 4])
        pm.Potential("penalty", -grid[-1, -1] * (grid > 0).sum())
    graphs = Graphs(model)
    plain, rewritten = (graphs.function(graphs.density, mode) for mode in ("FAST_COMPILE", numba_mode()))
    assert any(isinstance(node.op, Total) for node in rewritten.maker.fgraph.apply_nodes)
    for position in np.random.default_rng(1).normal(size=(5, 8)):
        np.testing.assert_allclose(np.hstack(rewritten(position)), np.hstack(plain(position)), rtol=1e-9)
