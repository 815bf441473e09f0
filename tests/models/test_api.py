import json
import os
import runpy
import subprocess
import sys

import numpy as np
import psutil
import pytest

import mcmc_tui
from mcmc_tui import Fit, InputError, ModelError, Positive
from mcmc_tui.api import opening_of, standby
from mcmc_tui.targets.user import function_target
from mcmc_tui.trace import Trace
from tests.models.building import assert_means, write

QUICK = {"engine": "numpy", "chains": 2, "warmup": 50, "draws": 50, "seed": 1, "cores": 1}


@pytest.fixture(scope="module")
def fit():
    return mcmc_tui.sample("eight-schools-noncentered", seed=1, target_accept=0.9)


@pytest.fixture(autouse=True)
def no_workers_left():
    yield
    for key in list(standby._waiting):
        standby._dismiss(key)


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True, **options).stdout


def test_importing_the_package_loads_nothing_heavy():
    loaded = python("-c", "import sys, mcmc_tui; print(*sys.modules)").split()
    assert not {"numpy", "numba", "textual", "scipy"} & set(loaded)
    loaded = python("-c", "import sys; from mcmc_tui import *; print(*sys.modules)").split()
    assert not {"numba", "textual", "scipy"} & set(loaded)


def test_a_fit_has_what_the_command_line_prints(fit):
    options = ["--seed", "1", "--set", "target_accept=0.9", "--json"]
    printed = json.loads(python("-m", "mcmc_tui", "run", "eight-schools-noncentered", *options))
    assert fit.summary()["tau"] == printed["parameters"]["tau"]
    assert [finding.message for finding in fit.findings()] == [finding["message"] for finding in printed["findings"]]
    assert fit.statistics["diverging"].sum() == printed["divergences"]
    assert "theta[8]" in repr(fit)


def test_arrays_come_by_variable_or_by_element():
    draws = [np.arange(40.0).reshape(5, 8), np.arange(32.0).reshape(4, 8)]
    names = ["a", "m[1,1]", "m[2,1]", "m[1,2]", "m[2,2]", "t[x, y]", "t[z]", "v[1]"]
    fit = Fit(Trace.from_arrays(draws, names, warmup=1))
    assert {name: array.shape for name, array in dict(fit).items()} == {
        "a": (2, 3),
        "m": (2, 3, 2, 2),
        "t": (2, 3, 2),
        "v": (2, 3, 1),
    }
    assert fit["m"][0, 0].tolist() == [[9, 11], [10, 12]]
    assert np.array_equal(fit["m[2,1]"], fit["m"][:, :, 1, 0])
    with pytest.raises(KeyError, match="Unknown parameter"):
        fit["b"]


def test_a_saved_fit_loads_and_is_not_replaced_unasked(fit, tmp_path):
    fit.save(tmp_path / "fit.nc")
    loaded = mcmc_tui.load(tmp_path / "fit.nc")
    assert loaded.summary()["mu"] == fit.summary()["mu"] and np.array_equal(loaded["theta"], fit["theta"])
    assert mcmc_tui.load(str(tmp_path / "fit.nc"), parameters="mu").keys() == ["mu"]
    with pytest.raises(InputError, match="exists"):
        fit.save(tmp_path / "fit.nc")


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_to_arviz_and_back(fit):
    data = fit.to_arviz()
    assert np.array_equal(data.posterior["theta"], fit["theta"]) and data.sample_stats["diverging"].dtype == bool
    assert np.array_equal(Fit(opening_of(data))["theta"], fit["theta"])


def test_explore_opens_the_app_on_each_kind_of_source(fit, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("mcmc_tui.ui.launch.launch", lambda opening, glyphs: opened.append(opening))
    for source in (fit, dict(fit), str(tmp_path), write(tmp_path, ""), "funnel"):
        mcmc_tui.explore(source)
    assert opened[0].names == opened[1].names == fit.names and opened[2].paths == [tmp_path]
    assert [spec.target.name for spec in opened[3:]] == [str(tmp_path / "model.py"), "funnel"]
    with pytest.raises(InputError, match="not a float"):
        mcmc_tui.explore(1.5)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("funel", {}, "Did you mean 'funnel'"),
        ("funnel", {"target_acept": 0.9}, "Did you mean 'target_accept'"),
        ("funnel", {"draws": 0}, "draws must be"),
        ("funnel", {"cores": 0}, "cores must be"),
        ("funnel", {"ndim": 2}, "ndim goes with a function"),
        (3, {}, "sample takes"),
    ],
)
def test_bad_input_is_refused(target, options, message):
    with pytest.raises(InputError, match=message):
        mcmc_tui.sample(target, **options)


def test_a_function_is_sampled_in_another_process_with_its_data_as_it_is_now():
    rate = np.array([1.0])

    def run():
        return mcmc_tui.sample(
            lambda wait: -rate[0] * wait,
            parameters={"wait": Positive()},
            derived=lambda wait: {"process": os.getpid()},
            **QUICK | {"draws": 500},
        )

    first, again = run(), run()
    assert first["process"][0, 0] == again["process"][0, 0] != os.getpid()
    rate[0] = 10.0
    assert_means(first, {"wait": 1.0})
    assert_means(run(), {"wait": 0.1})
    assert not psutil.pid_exists(int(first["process"][0, 0]))


def test_a_fault_in_a_function_is_raised_at_its_line():
    with pytest.raises(ModelError, match=r"test_api.py, line \d+: IndexError"):
        mcmc_tui.sample(lambda x: x[2], ndim=2, **QUICK)


SCRIPT = """
import numpy as np
import mcmc_tui
print("top level")
y = np.array([1.0, 2.0, 3.0])
def misfit(mu, data): return np.sum((data - mu) ** 2)

def log_prob(x, data): return -misfit(x[0], data) / 2

fit = mcmc_tui.sample(log_prob, ndim=1, names=["mu"], args=[y], seed=1, cores=1)
print("result", abs(fit["mu"].mean() - 2) < 4 * fit.summary()["mu"]["mcse_mean"], fit.notes)
"""


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    output = python("script.py", cwd=tmp_path)
    assert output.count("top level") == 1 and "result True ['log_prob was compiled" in output


TYPED = """
import typing
if typing.TYPE_CHECKING:
    from numpy.typing import NDArray

class Bowl:
    def __call__(self, x: NDArray) -> float:
        return -0.5 * np.sum(x**2)

bowl = Bowl()
ndim = 2

def log_prob(x: NDArray) -> float:
    return bowl(x[:1] - 3.0) + bowl(x[1:])
"""


@pytest.mark.parametrize("given_as", ["file", "function"])
def test_a_model_may_hold_slices_and_annotations_that_only_type_checkers_can_resolve(tmp_path, given_as):
    path = write(tmp_path, TYPED)
    if given_as == "file":
        fit = mcmc_tui.sample(path, seed=1)
    else:
        fit = mcmc_tui.sample(runpy.run_path(path)["log_prob"], ndim=2, seed=1)
    assert "was compiled" in fit.notes[0]
    assert_means(fit, {"x[1]": 3, "x[2]": 0})


def test_a_function_is_known_again_whatever_else_refers_to_its_constants(tmp_path):
    log_prob = runpy.run_path(write(tmp_path, "def log_prob(x): return -0.123 * x[:2].sum()"))["log_prob"]
    before = function_target(log_prob, ndim=2).fingerprint
    held = log_prob.__code__.co_consts
    assert -0.123 in held
    assert function_target(log_prob, ndim=2).fingerprint == before


def test_a_function_typed_into_ipython_is_compiled_and_sampled(tmp_path):
    pytest.importorskip("IPython")
    output = python("-m", "IPython", "--simple-prompt", f"--ipython-dir={tmp_path}", input=SCRIPT, cwd=tmp_path)
    assert "result True ['log_prob was compiled" in output
