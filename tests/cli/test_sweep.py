import statistics

import pytest

from tests.cli.calling import call, json_of
from tests.runs.watching import model_file

SCAN = "sweep", "eight-schools-centered", "--vary", "target_accept=0.8,0.99", "--draws", 5000, "--seed", 1


def test_the_json_has_every_run_and_the_medians_of_each_value():
    report = json_of(*SCAN, "--repeats", 3)
    assert (report["vary"], report["repeats"], report["complete"]) == ("target_accept", 3, True)
    assert report["severity"] == "problem" and "persist" in report["verdict"]
    for value in report["values"]:
        cells = [cell for cell in report["cells"] if cell["value"] == value["value"]]
        assert [cell["seed"] for cell in cells] == [1, 2, 3]
        for figure in ("divergences", "step_size", "ess_per_gradient", "bias"):
            assert value[figure] == statistics.median(cell[figure] for cell in cells)
    cell = report["cells"][0]
    alone = json_of("run", "eight-schools-centered", "--draws", 5000, "--seed", 1)
    assert (cell["divergences"], cell["mean"]) == (alone["divergences"], alone["parameters"]["log_tau"]["mean"])
    assert cell["exact"] == pytest.approx(0.80214, abs=1e-4)


def test_the_report_has_a_table_four_plots_and_the_verdict():
    result = call("sweep", "poisson", "--vary", "target_accept=0.8,0.9", "--repeats", 2, "--seed", 1)
    assert result.exit_code == 0
    assert [line.split()[0] for line in result.stdout.splitlines()[3:6]] == ["target_accept", "0.8", "0.9"]
    for words in ("Step size", "Divergences", "ESS an evaluation", "Mean of rate", "gives the most ESS"):
        assert words in " ".join(result.stdout.split())


def test_a_model_that_raises_in_some_cells_costs_only_those(tmp_path):
    model = model_file(tmp_path, "    if abs(x[0]) > 100:\n        raise ValueError('too far')")
    options = "--sampler", "metropolis", "--engine", "numpy", "--warmup", 0, "--draws", 50, "--seed", 1
    report = json_of("sweep", model, "--vary", "proposal_scale=1,1000", "--repeats", 1, *options)
    sound, failed = report["cells"]
    assert sound["error"] is None and sound["ess"] > 0
    assert "too far" in failed["error"] and failed["ess"] is None
    assert [(value["runs"], value["failed"]) for value in report["values"]] == [(1, 0), (0, 1)]


def test_a_failed_cell_is_printed_with_its_reason():
    result = call("sweep", "islands", "--vary", "sampler=nuts,metropolis", "--repeats", 2)
    assert result.exit_code == 0 and "2 runs failed at sampler = nuts" in result.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["islands", "--vary", "sampler=nuts,hmc"], "Every run failed"),
        (["normal", "--vary", "dim=1,2", "--vary", "draws=5,6"], "one setting"),
        (["normal", "--vary", "dim=1,2", "--repeats", "many"], "repeats"),
    ],
)
def test_bad_usage_exits_with_2_and_one_message(words, message):
    result = call("sweep", *words)
    assert result.exit_code == 2 and message in result.stderr and not result.stdout
