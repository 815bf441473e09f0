"""Compiling never changes an answer."""

import numpy as np
import pytest

from mcmc_tui import ModelError
from mcmc_tui.targets.user.compiling import entries
from tests.models.building import build, evaluate, fit, is_compiled

COMPILED = {
    "helpers, a dict of lists and whole numbers in a product": """
        from types import SimpleNamespace
        data, prior = {"y": [1, 2, 4], "x": np.array([[1, 0], [2, 1], [0, 3]])}, SimpleNamespace(scale=2.0)
        def square(r, scale=1.0): return np.sum((r / scale) ** 2)
        ndim = 2
        def log_prob(b): return -square(data["y"] - data["x"] @ b) - square(b, scale=prior.scale)
    """,
    "a method, a partial and emcee's args": """
        import functools
        class Likelihood:
            def __init__(self): self.y = np.arange(6.0)[::2]
            def residual(self, mu): return self.y - mu
            def __call__(self, x, weight, shift): return -weight * np.sum(self.residual(x[0] + shift) ** 2) - x[1] ** 2
        ndim, args = 2, (0.5,)
        log_prob = functools.partial(Likelihood(), shift=1.0)
    """,
    "common SciPy functions": """
        from scipy import special, stats
        y = np.array([0.5, 1.5])
        parameters = {"a": Real(), "s": Positive()}
        def log_prob(a, s):
            terms = stats.norm.logpdf(y, a, scale=s) + special.expit(a * y) - special.gammaln(s + y)
            return special.logsumexp(terms) + special.logsumexp([a, s]) + np.sum(special.xlogy(y, s * y) - y)
    """,
    "frozen distributions": """
        from scipy import stats
        prior, y = stats.gamma(2, scale=3), np.array([0, 3])
        parameters = {"a": Real(), "s": Positive()}
        def log_prob(a, s):
            return prior.logpdf(s) + stats.t(4, scale=s).logpdf(a + 1) + stats.poisson(s).logpmf(y).sum()
    """,
    "what Numba has only for some arguments": """
        from scipy.special import logsumexp
        x, ndim = np.array([[1, 0], [2, 1], [0, 3]]), 2
        def log_prob(b):
            if any(b > 99) or not all(b > -99): return -np.inf
            sums = logsumexp(x * b, axis=-1) @ np.dot(x, b) + logsumexp(x * b, 0)[1]
            return sums + np.clip(b[0], -1, 1)
    """,
    "sums of expressions, with broadcasting": """
        y, counts, ndim = np.array([0.5, 1.5, 4.0]), np.array([3, 0, 1]), 2
        def log_prob(b):
            terms = y * b[0]
            first = np.sum(np.exp(-y / 2) * b[:1] - (counts - b[1]) ** 2) + np.sum(terms) + terms[1]
            return first + np.sum((y > 1) * b[1]) + np.sum(y[:0] * b[0]) + np.sum(counts * 2)
    """,
    "a gradient, and arguments changed in place": """
        parameters = {"s": Positive(), "z": Real((1, 1))}
        def log_prob(s, z):
            z -= 1.0
            return -s - np.sum(z * z)
        def grad_log_prob(s, z):
            z -= 1.0
            return {"z": -2 * z, "s": -1}
    """,
}


@pytest.mark.parametrize("source", COMPILED.values(), ids=COMPILED)
def test_ordinary_python_compiles_to_the_same_density(tmp_path, source):
    compiled, plain = build(tmp_path, source), build(tmp_path, source, "numpy")
    assert is_compiled(compiled), compiled.notes
    for position in np.random.default_rng(5).normal(0, 3, (5, 2)):
        (value, gradient), (expected, slope) = evaluate(compiled, position), evaluate(plain, position, "numpy")
        assert value == pytest.approx(expected, rel=1e-12)
        np.testing.assert_allclose(gradient, slope, rtol=1e-5, atol=1e-6)


def test_columns_of_a_data_frame_compile_unless_values_are_missing(tmp_path):
    pytest.importorskip("pandas")
    source = """
        import pandas
        frame, ndim = pandas.DataFrame({"y": [1.0, SECOND], "x": [1, 2]}), 1
        def log_prob(b): return -np.sum((frame["y"] - b[0] * frame.x.values) ** 2) + len(frame) - sum_x()
        def sum_x(): return frame["x"].to_numpy().sum() - 1
    """
    assert is_compiled(build(tmp_path, source.replace("SECOND", "2.0")))
    with_gap = build(tmp_path, source.replace("SECOND", "np.nan"))
    assert not is_compiled(with_gap)
    assert evaluate(with_gap, [3.0])[0] == -4


@pytest.mark.parametrize(
    ("body", "reason", "expected"),
    [
        ("return stats.expon.logsf(abs(x[0]))", "cannot compile stats.expon.logsf (model.py, line 6)", -9),
        ("calls[0] += 1; return -x[0]", "it changes a variable outside itself", -9),
        ("return float(2 ** -int(x[0])) if x[0] > 8 else 0.0", "power of whole numbers", 2.0**-9),
        ("return big * big / 1e24 - x[0]", "where Python gives", -8),
        ("\n    try: return -math.log(9 - x[0])\n    except Exception: return 5.0", "try statement", 5),
    ],
)
def test_what_cannot_compile_faithfully_runs_as_python_and_says_why(tmp_path, body, reason, expected):
    source = f"from scipy import stats\nndim, calls, big = 1, np.zeros(1), 10**12\n\n\ndef log_prob(x): {body}"
    model = build(tmp_path, source)
    assert "runs as Python" in model.notes[0] and reason in model.notes[0]
    assert evaluate(model, [9.0])[0] == pytest.approx(expected)


def test_errors_far_from_the_probes_stay_errors(tmp_path):
    source = """
        y, ndim = np.arange(3.0), 1
        def pick(i): return y[i]
        def log_prob(x):
            case = int(x[0] / 10)
            if case == 1: return pick(case + 2)
            if case == 2: return y[-2 * case]
            if case == 3: return y[np.array([0, case])].sum()
            if case == 4: return math.log(-x[0])
            if case == 5: return 1 / (case - 5)
            if case == 6: return 1 / (x[0] - x[0])
            if case == 8: return np.sum(y * y[:2])
            if case != 7: return -x[0] ** 2
    """
    model = build(tmp_path, source)
    assert is_compiled(model), model.notes
    faults = ["line 3, in pick: IndexError", "line 7.*IndexError", "line 8.*IndexError", "line 9.*ValueError"]
    for case, fault in enumerate([*faults, "line 10.*ZeroDivisionError"], 1):
        with pytest.raises(ModelError, match=fault):
            evaluate(model, [10.0 * case + 1])
    assert evaluate(model, [61.0])[0] == np.inf  # as NumPy divides
    with pytest.raises(ModelError, match="returned None"):
        evaluate(model, [71.0])
    with pytest.raises(ModelError, match="could not be broadcast"):
        evaluate(model, [81.0])


def test_a_variable_that_may_be_unset_stays_an_error(tmp_path):
    source = """
        ndim = 1
        def log_prob(x):
            if x[0] < 10: level = -x[0] ** 2
            return level
    """
    model = build(tmp_path, source)
    assert is_compiled(model), model.notes
    with pytest.raises(ModelError, match="UnboundLocalError"):
        evaluate(model, [11.0])


def test_a_difference_that_only_the_chains_reach_stops_the_run(tmp_path):
    source = """
        ndim, big = 1, 10**12
        def log_prob(x): return -(x[0] - 50) ** 2 + (big * big / 1e24 if x[0] > 40 else 0.0)
    """
    with pytest.raises(ModelError, match="where Python gives"):
        fit(tmp_path, source, draws=100_000)


def test_machine_code_is_reused_only_while_code_and_data_are_the_same(tmp_path, monkeypatch):
    compiles, compile_afresh = [], entries._compile
    monkeypatch.setattr(entries, "_compile", lambda definition: compiles.append(1) or compile_afresh(definition))
    (tmp_path / "helper.py").write_text("import numpy\ny = numpy.loadtxt('y.txt', ndmin=1)\ndef f(x): return x * y[0]")
    source = "import helper\nndim = 1\ndef log_prob(x): return helper.f(x[0]) if x[0] > 9 else 0.0"

    def value(data):
        (tmp_path / "y.txt").write_text(data)
        model = build(tmp_path, source)
        assert is_compiled(model)
        return evaluate(model, [10.0])[0]

    assert (value("2"), value("2"), len(compiles)) == (20, 20, 1)
    assert (value("3"), len(compiles)) == (30, 2)
    (tmp_path / "helper.py").write_text((tmp_path / "helper.py").read_text().replace("x * y", "x + y"))
    assert value("3") == 13
