import resource
import subprocess
import sys

import h5py
import numpy as np
import pytest

from mcmc_tui import formats
from mcmc_tui.formats import lines
from tests.cli.calling import PROGRAM, call, json_of
from tests.formats.writers import assert_draws, normal, refusal, stan_head, write_stan


def test_json_holds_the_counts_and_the_figures(tmp_path):
    chains = normal(4, 500, 2)
    result = json_of("summary", write_stan(tmp_path, chains), "--parameters", "tau", "--check")
    assert [result[key] for key in ("chains", "draws", "warmup", "divergences", "seed")] == [4, 500, 0, 0, 7]
    assert list(result["parameters"]) == ["tau"]
    assert result["parameters"]["tau"]["mean"] == pytest.approx(chains[:, :, 1].mean())


def test_exit_codes(tmp_path):
    write_stan(tmp_path, normal(2, 100, 2) + np.array([0, 10])[:, None, None])
    assert [call("summary", tmp_path, *more).exit_code for more in ([], ["--check"], ["--parameters", "no"])] == [
        0,
        1,
        2,
    ]


def test_it_exports_but_replaces_nothing_unasked(tmp_path):
    chains, draws, table = normal(2, 20, 2), tmp_path / "draws.csv", tmp_path / "table.csv"
    words = ["summary", write_stan(tmp_path, chains), "--draws-csv", draws, "--csv", table]
    assert [call(*words, *more).exit_code for more in ([], [], ["--overwrite"])] == [0, 2, 0]
    assert_draws(formats.read(draws), chains)
    assert table.read_text().startswith("parameter,mean,sd,")


def test_names_with_markup_and_escapes_are_printed_as_text(tmp_path):
    names = ["[bold red]a[/]", "\x1b]0;title\x07", "\u202eb", "温度"]
    write_stan(tmp_path, normal(2, 20, 4) + np.array([0, 9])[:, None, None], names=names, model="\x1b[2J[/b]")
    shown = call("summary", tmp_path).output + call("summary", tmp_path, "--parameters", "no\x1b").output
    assert "[bold red]a[/]" in shown
    assert not {"\x1b", "\x07", "\u202e"} & set(shown)
    assert list(json_of("summary", tmp_path)["parameters"]) == names


def test_inputs_are_never_changed(tmp_path):
    formats.netcdf.save(formats.read(write_stan(tmp_path, normal(2, 20, 2))), tmp_path / "a.nc")
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tmp_path.iterdir()}
    assert all(call("summary", path).exit_code == 0 for path in before)
    assert {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tmp_path.iterdir()} == before


def under_a_cap(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)

    return subprocess.run([*PROGRAM, "summary", *words], capture_output=True, text=True, preexec_fn=cap)


needs_a_cap = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on the address space")


@needs_a_cap
def test_an_array_too_large_for_memory_is_refused_with_advice_that_works(tmp_path):
    """The file is sparse, so it takes no room on disk."""
    np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.uint8, (4, 1000, 50_000)).flush()
    refused = under_a_cap(tmp_path)
    assert (refused.returncode, "--parameters" in refused.stderr, len(refused.stderr.splitlines())) == (2, True, 1)
    assert under_a_cap(tmp_path, "--parameters", "x[7]").returncode == 0


@needs_a_cap
def test_text_too_large_for_memory_is_refused_from_its_first_rows(tmp_path):
    with (tmp_path / "a.csv").open("w") as file:
        file.write(stan_head() + "0,0,0,0,0,0,0,1,2\n" * 20_000)
        file.truncate(10**10)
    assert "needs about" in under_a_cap(tmp_path).stderr


@pytest.mark.parametrize(
    ("shape", "said"), [((1, 8, 10**9), "the limit is 2,000,000"), ((1, 10**9, 2), "the limit is 10,000")]
)
def test_shapes_past_the_limits_are_refused(tmp_path, shape, said):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_group("mcmc").attrs["nwalkers"] = shape[1]
        file["mcmc"].create_dataset("chain", shape, float, chunks=True)
    assert said in refusal(tmp_path)


def test_a_line_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "a.csv").open("w") as file:
        file.write(stan_head() + "0," * 5000)
        file.truncate(lines.LONGEST_LINE + 10**6)
    assert "over the limit of 100 MB" in refusal(tmp_path)
