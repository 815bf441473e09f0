"""Each fault in a model gets one message, at the user's own line and in their names."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui import ModelError
from mcmc_tui.targets.user import function_target
from mcmc_tui.targets.user.faults import crash_site
from tests.models.building import build, evaluate, write

NAMED = "parameters = {'mu': Real(), 'z': Positive(2)}\ndef log_prob(mu, z): return -mu**2 - z.sum()\n"
FLAT = "ndim = 2\ndef log_prob(x): return -x @ x\n"

FAULTS = [
    ("x = 1\ndef log_prob(x:\n", r"model.py, line 3: SyntaxError"),
    ("y = np.loadtxt('absent.txt')", r"model.py, line 2: FileNotFoundError.*absent.txt"),
    ("raise SystemExit(3)", r"line 2: SystemExit"),
    ("ndim = 2", "no function named log_prob"),
    ("def log_prob(x): return 0.0", "define parameters.* or ndim"),
    (FLAT + "ndim = 2.5", "ndim must be a whole number"),
    (FLAT + "ndim = 10**9", "at most 1,000,000 values"),
    (FLAT + "names = ['a']", "list of 2 names"),
    (FLAT + "names = ['a', 'a']", "'a' more than once"),
    (FLAT + "initial = [1, 2, 3]", r"shape \(3,\), but ndim is 2"),
    (FLAT + "initial = [1, np.nan]", "finite numbers"),
    (FLAT + "def log_prob(theta, x, y): pass", r"takes \(theta, x, y\), but it must take one vector"),
    (FLAT + "def log_prob(x): return -x**2", r"line 4: .*scalar.*shape \(2,\). Is a sum missing"),
    (FLAT + "def log_prob(x): pass", "returned None"),
    (FLAT + "def log_prob(x): return 0.0, 1.0", "a tuple.*derived"),
    (FLAT + "def log_prob(x): return 1j * x[0]", "complex"),
    (FLAT + "def log_prob(x): return -np.inf", r"No finite starting point(.|\n)*line 4: log_prob was -inf"),
    (FLAT + "def log_prob(x): return np.linalg.cholesky(-np.eye(2))", r"No finite start(.|\n)*line 4.*LinAlgError"),
    (FLAT + "def log_prob(x): raise ValueError('\\x1b[2J')", r"ValueError: \\x1b\[2J"),
    ("def lnprob(x): pass", "add: log_prob = lnprob"),
    (NAMED + "parameters = {'mu': Real}", r"write Real\(...\)"),
    (NAMED + "parameters = {'lambda': Real()}", "'lambda' cannot name a parameter"),
    (NAMED + "parameters['nu'] = Real()", r"must take the parameters by name: \(mu, z, nu\)"),
    (NAMED + "initial = {'z': [1, 0]}", "strictly within the constraint on z"),
    (NAMED + "initial = {'nu': 1}", "'nu', which is not among"),
    (NAMED + "def derived(mu, z): return mu", "derived must return a dict"),
    (NAMED + "def derived(mu, z): return {'z': z}", "derived cannot return 'z'"),
    (NAMED + "def derived(mu, z): return {'w': z[2]}", r"line 4, in derived: IndexError(.|\n)*at mu = .*, z = \["),
    (NAMED + "def grad_log_prob(mu, z): return {'mu': -2 * mu}", "no gradient for z"),
    (NAMED + "def grad_log_prob(mu, z): return {'mu': -2 * mu, 'z': -1}", r"shape \(\) for z"),
    (
        NAMED + "def grad_log_prob(mu, z): return {'mu': -2 * mu, 'z': [-1, -1.01]}",
        r"wrong for z\[2\].* -1.01, .* -1\n",
    ),
    (
        NAMED + "def grad_log_prob(mu, z): return {'mu': 2 * mu, 'z': [-1, -1]}",
        r"line 4: grad_log_prob is wrong for mu",
    ),
    (NAMED + "def grad_log_prob(mu, z): return {'mu': -2 * mu, 'z': [-1, np.nan]}", r"wrong for z\[2\]"),
    (FLAT + "ndim = 500\ndef grad_log_prob(x): return -2 * x * (np.arange(500) != 321)", r"wrong for x\[322\]"),
]


@pytest.mark.parametrize(("source", "message"), FAULTS)
def test_a_fault_is_named(tmp_path, source, message):
    with pytest.raises(ModelError, match=message):
        build(tmp_path, source, "numpy")


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=4), st.sampled_from([0.0, -1e6]), st.integers(0, 3))
def test_gradients_are_judged_rightly_at_any_scale(powers, level, culprit):
    scale = 10.0 ** np.array(powers)
    error = np.where(np.arange(len(scale)) == culprit % len(scale), 1.5, 1.0)

    def built(gradient):
        target = function_target(lambda x: level - np.sum(np.cosh(x / scale)), initial=scale, grad_log_prob=gradient)
        return target.build({}, "numpy")

    assert "checked" in built(lambda x: -np.sinh(x / scale) / scale).notes[0]
    with pytest.raises(ModelError, match=rf"wrong for x\[{culprit % len(scale) + 1}\]"):
        built(lambda x: -error * np.sinh(x / scale) / scale)


def test_the_gradient_of_a_simplex_may_differ_by_a_constant(tmp_path):
    source = "parameters = {'w': Simplex(3)}\ndef log_prob(w): return np.log(w).sum()\n"
    assert build(tmp_path, source + "def grad_log_prob(w): return {'w': 1 / w + 7}", "numpy").with_gradient
    with pytest.raises(ModelError, match="wrong for w:"):
        build(tmp_path, source + "def grad_log_prob(w): return {'w': 2 / w}", "numpy")


def test_arithmetic_that_fails_only_on_a_diverged_path_counts_as_nan(tmp_path):
    source = "parameters = {'s': Positive()}\ndef log_prob(s): return math.log(s * s) - math.exp(s)"
    model = build(tmp_path, source, "numpy")
    assert np.isnan([evaluate(model, [position], "numpy")[0] for position in (-400.0, 10.0)]).all()


def test_a_crash_is_traced_to_the_users_line(tmp_path):
    path = write(tmp_path, "import ctypes\ndef log_prob(): ctypes.string_at(0)\nlog_prob()")
    dump = subprocess.run([sys.executable, "-X", "faulthandler", path], capture_output=True, text=True).stderr
    assert (crash_site(dump), crash_site("")) == ("model.py, line 3, in log_prob", "")
