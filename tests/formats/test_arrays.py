import json
import pickle
import sys

import emcee
import numpy as np
import pytest
import xarray as xr

from mcmc_tui import formats
from mcmc_tui.runs.follow import Follow
from mcmc_tui.runs.source import Phase
from tests.formats.writers import aged, assert_draws, normal, refusal

SAMPLE = ("chain", "draw")
DRAWS = normal(2, 30, 7)
NAMES = ["a", "b[x]", "b[y]", "m[1,1]", "m[1,2]", "m[2,1]", "m[2,2]"]


def posterior(draws):
    variables = {
        "a": (SAMPLE[::-1], draws[:, :, 0].T),
        "b": ((*SAMPLE, "label"), draws[:, :, 1:3]),
        "m": ((*SAMPLE, "row", "column"), draws[:, :, 3:].reshape(*draws.shape[:2], 2, 2)),
    }
    return xr.Dataset(variables, {"label": np.array(["x", "y"], object), "row": [0, 1]})


def tree(draws=DRAWS, statistics=None, attributes=None, **groups):
    stats = xr.Dataset(
        {name: ((*SAMPLE, "step")[: array.ndim], array) for name, array in (statistics or {}).items()}, attrs=attributes
    )
    return xr.DataTree.from_dict({"posterior": posterior(draws), "sample_stats": stats, **groups})


def stored(data, folder, kind):
    if kind == "memory":
        return formats.read_groups(data)
    if kind.startswith("zarr"):
        pytest.importorskip("zarr")
        data.to_zarr(folder / "fit.zarr", zarr_format=int(kind[-1]), consolidated=False)
    else:
        packed = {"/posterior": {"m": {"zlib": True, "chunksizes": (2, 7, 1, 2)}}} if kind == "compressed" else None
        data.to_netcdf(folder / "fit.nc", engine="h5netcdf", encoding=packed)
    return formats.read(folder)


every_kind = pytest.mark.parametrize("kind", ["netcdf", "compressed", "zarr2", "zarr3", "memory"])


@every_kind
def test_groups_give_names_draws_and_warmup(tmp_path, kind):
    warmup = normal(2, 9, 7, seed=1)
    trace = stored(
        tree(statistics={"diverging": DRAWS[:, :, 0] > 1}, warmup_posterior=posterior(warmup)), tmp_path, kind
    )
    assert (trace.names, trace.info.complete) == (NAMES, True)
    assert_draws(trace, DRAWS)
    np.testing.assert_array_equal([chain.values[: chain.warmup] for chain in trace.chains], warmup)
    assert trace.total("diverging") == (DRAWS[:, :, 0] > 1).sum()


@every_kind
def test_padding_is_trimmed_and_the_run_is_incomplete(tmp_path, kind):
    padded = DRAWS.copy()
    padded[0, 20:] = padded[1, 11:] = padded[:, :, 0] = padded[0, 5] = np.nan
    trace = stored(tree(padded), tmp_path, kind)
    assert_draws(trace, [padded[0, :20], padded[1, :11]])
    assert (trace.info.complete, trace.info.planned_draws) == (False, 30)


@pytest.mark.parametrize(
    "theirs",
    [
        ["lp", "acceptance_rate", "tree_depth", "n_steps"],
        ["logp", "mean_tree_accept", "depth", "n_steps"],
        ["lp", "accept_prob", "tree_depth", "num_steps"],
    ],
)
def test_each_tools_statistics_get_our_names(tmp_path, theirs):
    trace = stored(
        tree(statistics={name: DRAWS[:, :, i] for i, name in enumerate([*theirs, "other"])}), tmp_path, "netcdf"
    )
    assert len(trace.statistic_names) == 4
    for column, ours in enumerate(["lp", "acceptance_rate", "tree_depth", "n_steps"]):
        np.testing.assert_array_equal(trace.statistic(ours), DRAWS[:, :, column])


def test_a_draw_diverges_if_any_step_method_does(tmp_path):
    flags = DRAWS[:, :, :2] > 1
    assert (
        stored(tree(statistics={"diverging": flags}), tmp_path, "netcdf").total("diverging") == flags.any(axis=2).sum()
    )


def test_nutpies_settings_are_read(tmp_path):
    settings = json.dumps({"settings": {"maxdepth": 7, "seed": 3, "num_draws": 50}})
    attributes = {"inference_library": "nutpie", "inference_library_settings": settings}
    info = stored(tree(attributes=attributes), tmp_path, "netcdf").info
    assert (info.settings, info.seed, info.planned_draws, info.complete) == ({"max_depth": 7}, 3, 50, False)


def test_the_store_that_nutpie_writes_as_it_samples(tmp_path):
    data = tree()
    data.attrs = {"sampler": "nuts-rs", "adaptation_kind": "diagonal", "sampler_settings": {"maxdepth": 7}}
    info = stored(data, tmp_path, "zarr3").info
    assert (info.software, info.settings) == ("nutpie", {"max_depth": 7, "metric": "diagonal"})


@pytest.mark.parametrize("has_ended", [False, True])
def test_the_store_that_pymc_writes_as_it_samples(tmp_path, has_ended):
    rows, first = DRAWS.copy(), 10 * has_ended
    rows[0, 25:] = rows[1, 6:] = 0
    groups = {"_sampling_state": xr.Dataset({"draw_idx": ("chain", [25, 6]), "tuning_steps": 10})}
    if has_ended:
        groups["warmup_posterior"] = posterior(rows[:, :10])
    trace = stored(tree(rows[:, first:], {"sampler_0__diverging": rows[:, first:, 0] > 0}, **groups), tmp_path, "zarr3")
    assert_draws(trace, [DRAWS[0, 10:25], DRAWS[1, :0]])
    np.testing.assert_array_equal(trace.chains[1].values, DRAWS[1, :6])
    assert trace.total("diverging") == (DRAWS[0, 10:25, 0] > 0).sum()
    assert (trace.info.planned_warmup, trace.info.planned_draws, trace.info.complete) == (10, 20, False)


def test_a_store_is_followed_from_before_its_draws_and_its_statistics_may_come_last(tmp_path):
    zarr = pytest.importorskip("zarr")
    path = tmp_path / "fit.zarr"
    zarr.create_group(path)
    follow = Follow(path)
    follow.poll()
    assert follow.progress().phase is Phase.STARTING
    tree(statistics={"diverging": np.zeros((2, 30), bool)}).to_zarr(path, mode="w", consolidated=False)
    follow.poll()
    zarr.open_array(path / "sample_stats" / "diverging")[:] = True
    follow.poll()
    assert follow.trace.total("diverging") == 60


def test_two_whole_runs_are_not_merged(tmp_path):
    for name in ("a.nc", "b.nc"):
        tree().to_netcdf(tmp_path / name, engine="h5netcdf")
    assert "different runs" in refusal(tmp_path)


def test_a_file_without_a_posterior(tmp_path):
    posterior(DRAWS).to_netcdf(tmp_path / "a.nc", engine="h5netcdf", group="prior")
    assert "posterior group" in refusal(aged(tmp_path / "a.nc"))


def test_zarr_names_its_extra(tmp_path, monkeypatch):
    (tmp_path / "zarr.json").write_text("{}")
    monkeypatch.setitem(sys.modules, "zarr", None)
    assert '"zarr" extra' in refusal(tmp_path)


class Marker:
    """Unpickling it leaves a file behind."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_zarr_is_never_unpickled(tmp_path):
    stored(tree(), tmp_path, "zarr2")
    array = tmp_path / "fit.zarr" / "posterior" / "a"
    described = json.loads((array / ".zarray").read_text()) | {"compressor": {"id": "pickle"}}
    (array / ".zarray").write_text(json.dumps(described))
    (array / "0.0").write_bytes(pickle.dumps(Marker(tmp_path / "ran")))
    assert "pickles" in refusal(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("name", "save"), [("a.npy", np.save), ("a.npz", np.savez)])
def test_numpy_is_never_unpickled(tmp_path, name, save):
    save(tmp_path / name, np.array([Marker(tmp_path / "ran")]))
    assert "pickled" in refusal(tmp_path / name)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("name", "save"), [("a.npy", np.save), ("a.npz", np.savez), ("a.npz", np.savez_compressed)])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, lambda array: array.astype(">f4")])
def test_an_array_is_chain_by_draw_by_parameter(tmp_path, name, save, form):
    array = form(normal(2, 700, 300))
    save(tmp_path / name, array)
    trace = formats.read(tmp_path / name, "x[2],x[300]")
    assert_draws(trace, array[:, :, [1, 299]].astype(float))


def test_arrays_by_name(tmp_path):
    np.savez(tmp_path / "a.npz", mu=DRAWS[:, :, 0], theta=DRAWS[:, :, 1:], seed=3)
    trace = formats.read(tmp_path)
    assert trace.names[:2] == ["mu", "theta[1]"]
    assert_draws(trace, DRAWS)
    assert "seed" in trace.info.notes[0]


def test_an_array_with_its_names(tmp_path):
    np.savez(tmp_path / "a.npz", draws=DRAWS, names=NAMES)
    assert formats.read(tmp_path).names == NAMES


def test_an_array_with_two_axes_is_one_chain_unless_it_is_wide(tmp_path):
    np.save(tmp_path / "a.npy", DRAWS[0])
    assert_draws(formats.read(tmp_path), DRAWS[:1])
    np.save(tmp_path / "a.npy", DRAWS[:, :, 0])
    assert "could be chain x draw or draw x parameter" in refusal(tmp_path)
    np.save(tmp_path / "a.npy", normal(500, 8, 2))
    assert "look swapped" in refusal(tmp_path)


def test_an_interrupted_emcee_run_has_only_the_steps_that_were_taken(tmp_path):
    sampler = emcee.EnsembleSampler(6, 2, lambda x: -x @ x / 2, backend=emcee.backends.HDFBackend(tmp_path / "a.h5"))
    for _ in zip(range(20), sampler.sample(normal(6, 2), iterations=30), strict=False):
        pass
    trace = formats.read(tmp_path)
    assert_draws(trace, sampler.get_chain().swapaxes(0, 1))
    np.testing.assert_array_equal(trace.statistic("lp"), sampler.get_log_prob().T)
    np.testing.assert_allclose(np.mean(trace.statistic("acceptance_rate"), axis=1), sampler.acceptance_fraction)
    assert (trace.draws, trace.info.planned_draws, trace.info.complete, trace.info.dependent_chains) == (
        20,
        30,
        False,
        True,
    )
