import csv
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_tui import formats
from mcmc_tui.diagnostics import summarise
from mcmc_tui.errors import InputError
from mcmc_tui.formats import export, netcdf
from mcmc_tui.formats.atomic import FileExists
from mcmc_tui.runs.resume import resume
from mcmc_tui.trace import RunInfo, Trace
from tests.formats.writers import assert_draws, draws_of, normal, refusal
from tests.runs.watching import assert_same_rows, finished

FORMAT_1 = Path(__file__).with_name("format-1.nc")


def ragged(names, lengths=((3, 5), (3, 2), (1, 0), (0, 0))):
    trace = Trace(names, ["lp", "diverging"], len(lengths), RunInfo("<b>", seed=2**63, settings={"step_size": None}))
    for seed, (chain, (warmup, draws)) in enumerate(zip(trace.chains, lengths, strict=True)):
        values = normal(warmup + draws, len(names) + 2, seed=seed)
        values[:, -1] = values[:, -1] > 0
        chain.append(values[:, :-2], values[:, -2:], warmup=warmup)
    return trace


awkward = st.sampled_from(
    ["chain", "draw", "a", "a[1]", "a[2]", "a[01]", "a[1,2]", "a[]", "a_dim_0", ".", "a/b", "b[x]", "b[y]"]
)


@settings(max_examples=25)
@given(
    st.lists(awkward | st.text(max_size=6), min_size=1, max_size=8, unique=True),
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=3),
)
def test_any_names_and_lengths_come_back(tmp_path, names, lengths):
    trace = ragged(names, lengths)
    netcdf.save(trace, tmp_path / "a.nc", overwrite=True)
    back = netcdf.read(tmp_path / "a.nc")
    assert_same_rows(back, trace)
    assert back.info == trace.info
    xr.open_datatree(tmp_path / "a.nc", engine="h5netcdf").load().close()


def test_state_failures_tuning_and_rows_of_nan_come_back(tmp_path):
    trace = ragged(["a", "b"])
    chain = trace.chains[0]
    chain.append([[np.nan, np.nan]], [[0, 0]])
    chain.state = {"random": np.array([2**64 - 1], np.uint64), "directions": np.empty((0, 2)), "a/b": np.array(1.5)}
    chain.failures, chain.tuning = {4: np.array([np.inf, 2.0])}, {"swap_rates": [0.25]}
    netcdf.save(trace, tmp_path / "a.nc")
    back = netcdf.read(tmp_path / "a.nc")
    assert_same_rows(back, trace)
    for name, array in chain.state.items():
        np.testing.assert_array_equal(back.chains[0].state[name], array, strict=True)
    assert (back.chains[0].tuning, back.chains[1].state) == (chain.tuning, None)
    part = formats.read(tmp_path, "b").chains[0]
    assert (part.failures[4].tolist(), part.state) == ([2.0], None)


def test_many_separate_names_come_back(tmp_path):
    trace = ragged([f"p{index}" for index in range(2000)])
    netcdf.save(trace, tmp_path / "a.nc")
    assert_same_rows(netcdf.read(tmp_path / "a.nc"), trace)


def test_arviz_opens_it_unaided(tmp_path):
    arviz = pytest.importorskip("arviz")
    trace = ragged(["m[1,1]", "m[2,1]", "mu", "m[1,2]", "m[2,2]", "t[Choate]"], [(2, 9)] * 2)
    netcdf.save(trace, tmp_path / "a.nc")
    data = arviz.from_netcdf(tmp_path / "a.nc")
    np.testing.assert_array_equal(data["posterior"]["m"].sel(m_dim_0=2, m_dim_1=1), trace.parameter("m[2,1]"))
    assert data["sample_stats"]["diverging"].dtype == bool
    assert data["warmup_posterior"]["t"].shape == (2, 2, 1)


def test_a_file_that_xarray_has_edited_is_read_for_what_it_now_holds(tmp_path):
    trace = ragged(["a", "b"], [(0, 9)] * 2)
    netcdf.save(trace, tmp_path / "a.nc")
    with xr.open_datatree(tmp_path / "a.nc", engine="h5netcdf") as data:
        data.isel(draw=slice(4, None), missing_dims="ignore").to_netcdf(tmp_path / "b.nc", engine="h5netcdf")
    assert_draws(formats.read(tmp_path / "b.nc"), [chain[4:] for chain in draws_of(trace)])


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    netcdf.save(ragged(["a"]), tmp_path / "a.nc")
    with h5py.File(tmp_path / "a.nc", "r+") as file:
        file.attrs["mcmc_tui_format"] = 2
    assert "format 2" in refusal(tmp_path)


def test_format_1_still_opens_and_goes_on(tmp_path):
    """The file is a run that SIGTERM stopped. Never write it again: it stands for the files that users have."""
    trace = netcdf.read(FORMAT_1)
    assert (trace.info.title, trace.info.seed, trace.info.complete) == ("eight-schools-centered", 1, False)
    assert [(chain.warmup, chain.draws) for chain in trace.chains] == [(40, 352), (40, 523)]
    assert trace.parameter("mu")[0][0] == 6.124788915348776
    (tmp_path / "a.nc").write_bytes(FORMAT_1.read_bytes())
    longer = finished(resume(tmp_path / "a.nc", draws=540))
    assert longer.draws == 540
    for before, after in zip(trace.chains, longer.chains, strict=True):
        np.testing.assert_array_equal(after.values[: before.rows], before.values)


def test_a_file_is_replaced_only_on_request_and_keeps_its_link_and_mode(tmp_path):
    real, link = tmp_path / "real.nc", tmp_path / "link.nc"
    real.write_text("precious")
    real.chmod(0o600)
    link.symlink_to(real)
    with pytest.raises(FileExists):
        netcdf.save(ragged(["a"]), link)
    assert real.read_text() == "precious"
    netcdf.save(ragged(["a"]), link, overwrite=True)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, netcdf.read(real).names) == (True, 0o600, ["a"])


@pytest.mark.parametrize(("name", "said"), [("nowhere/a.nc", "there is no folder"), (".", "it is a folder")])
def test_a_place_that_cannot_take_a_file(tmp_path, name, said):
    with pytest.raises(InputError, match=said):
        netcdf.save(ragged(["a"]), tmp_path / name, overwrite=True)


FILL_THE_DISK = """
import resource, sys
import h5netcdf, numpy as np
from mcmc_tui.errors import InputError
from mcmc_tui.formats import netcdf
from mcmc_tui.trace import Trace

for room in (0, 3000, 20_000, 400_000):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    try:
        netcdf.save(Trace.from_arrays(np.ones((4, 5000, 5)), list("abcde")), sys.argv[1], overwrite=True)
    except InputError as error:
        print(error)
"""


def test_a_full_disk_gives_one_message_and_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "a.nc"
    netcdf.save(ragged(["a"]), path)
    before = path.read_bytes()
    done = subprocess.run([sys.executable, "-B", "-c", FILL_THE_DISK, path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [f"Cannot save {path}: file too large. The earlier file is unchanged."] * 4
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_exported_draws_come_back_exactly_and_hold_no_formula(tmp_path):
    trace = ragged(["=1+1", "@a", 'm[1,"2"]', "größe", "draw", "chain"], [(3, 5), (3, 4)])
    export.save_draws(trace, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8").startswith(".chain,.iteration,'=1+1,'@a,")
    back = formats.read(tmp_path)
    assert (back.names, back.total("diverging")) == (trace.names, trace.total("diverging"))
    assert_draws(back, draws_of(trace))


def test_an_exported_summary_has_a_row_for_each_parameter(tmp_path):
    draws = normal(2, 50, 2)
    draws[:, :, 1] = 3
    export.save_summary(summarise(Trace.from_arrays(draws, ["-a", "\x1b[2J"])), tmp_path / "a.csv")
    moving, constant = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert (moving["parameter"], float(moving["mean"])) == ("'-a", pytest.approx(draws[:, :, 0].mean()))
    assert (constant["parameter"], constant["rhat"], constant["undefined"]) == ("\\x1b[2J", "", "constant")
