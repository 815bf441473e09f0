import subprocess
import sys
from importlib.metadata import version

import pytest

from mcmc_tui.cli.group import COMMANDS
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.targets import TARGETS
from tests.cli.calling import PROGRAM, call, json_of
from tests.runs.watching import model_file


def test_run_prints_the_documented_json():
    run = json_of("run", "eight-schools-centered", "--seed", 1, "--draws", 500, "--thin", 2)
    assert (run["chains"], run["warmup"], run["draws"], run["seed"]) == (4, 1000, 500, 1)
    assert run["gradient_evaluations"] > 8000
    assert run["sampling_seconds"] > 0
    assert {"mean", "sd", "q2.5", "q50", "q97.5", "mcse_mean", "ess_bulk", "ess_tail", "rhat"} <= set(
        run["parameters"]["theta[1]"]
    )


def test_what_does_not_apply_is_null():
    run = json_of("run", "islands", "--chains", 1, "--draws", 1, "--warmup", 0)
    assert run["divergences"] is run["gradient_evaluations"] is run["parameters"]["island"]["rhat"] is None


def test_check_sets_the_exit_status():
    assert call("run", "eight-schools-centered", "--seed", 1, "--draws", 5000, "--check").exit_code == 1
    assert call("run", "eight-schools-centered", "--seed", 1, "--draws", 5000).exit_code == 0
    assert call("run", "normal", "--seed", 1, "--check").exit_code == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run funel", "Did you mean 'funnel'"),
        ("rnu funnel", "Did you mean 'run'"),
        ("sumary", "Did you mean 'summary'"),
        ("run islands --sampler nuts", "no gradient"),
        ("run normal --set dim", "NAME=VALUE"),
        ("run normal --set draws=5", "use --draws"),
        ("run normal --draws -1", "draws must be"),
        ("run normal --cores 0", "--cores"),
        ("run normal --darws 3", "--draws"),
        ("run normal --draws 100000000000", "of memory"),
        ("run normal --output missing/run.nc", "missing"),
        ("run normal --data x.json", "Stan programs"),
        ("run nowhere.py", "nowhere.py"),
        ("run \x1b[2Jx", "\\x1b[2Jx"),
        ("run", "TARGET"),
        ("resume nowhere.nc", "nowhere.nc"),
        ("", "mcmc-tui run"),
    ],
)
def test_bad_usage_gets_one_message_and_status_2(line, words):
    result = call(*line.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
    assert result.stderr.count("\n") == 1


def test_list_names_every_target_sampler_and_setting():
    text, listed = call("list").stdout, json_of("list")
    assert [target["name"] for target in listed["targets"]] == list(TARGETS)
    assert [sampler["name"] for sampler in listed["samplers"]] == list(SAMPLERS)
    for owner in [*TARGETS.values(), *SAMPLERS.values()]:
        assert owner.name in text
        assert all(f"{setting.name}=" in text for setting in owner.settings)


def test_version():
    assert call("--version").stdout == f"mcmc-tui {version('mcmc-tui')}\n"


@pytest.mark.parametrize(("words", "spared"), [(["--help"], "numpy"), (["list"], "numba,scipy,textual,rich,h5py")])
def test_quick_commands_load_nothing_heavy(words, spared):
    done = subprocess.run([sys.executable, "-X", "importtime", *PROGRAM[1:], *words], capture_output=True, text=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "click" in loaded
    assert not loaded & set(spared.split(","))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert name in call("--help").stdout
    assert call(name, "--help").stdout.startswith("Usage: mcmc-tui")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ru", "run"),
        ("ban", "banana"),
        ("run fun", "funnel"),
        ("run x --sampler wal", "walnuts"),
        ("x --set ce", "centering="),
    ],
)
def test_completion(typed, offered):
    asking = {
        "_MCMC_TUI_COMPLETE": "bash_complete",
        "COMP_WORDS": f"mcmc-tui {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert f"plain,{offered}" in call(env=asking).stdout.split()
    assert "_MCMC_TUI_COMPLETE" in call("completion", "zsh").stdout


def test_what_a_model_prints_stays_out_of_the_json(tmp_path):
    model = model_file(tmp_path, "    print('chatter')", "import os; os.system('echo shell')")
    words = ["run", model, "--engine", "numpy", "--warmup", "5", "--draws", "5", "--json"]
    done = subprocess.run([*PROGRAM, *words], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("{")
    assert "chatter" not in done.stdout
    assert "chatter" in done.stderr
