import errno
import os
from pathlib import Path

import pytest

from mcmc_tui.errors import InputError
from mcmc_tui.formats import netcdf
from mcmc_tui.runs import keeper, recent
from mcmc_tui.runs.executors import Inline
from mcmc_tui.runs.resume import resume
from mcmc_tui.runs.run import Run, sample_here
from mcmc_tui.runs.saved import attach_exact
from mcmc_tui.runs.spec import plan
from mcmc_tui.samplers import SAMPLERS
from tests.runs.watching import assert_same_rows, finished, model_file

SPEC = plan("eight-schools-centered", seed=3, warmup=300, draws=200)


def interrupted(spec, path, rows):
    run = Run(spec, Inline(), output=path, pace=200)

    def stop_in_time():
        run.pace = rows / 2  # so that it makes about that many rows ahead, and no more
        if run.trace.rows:
            run.stop()

    run.on_change = stop_in_time
    assert not finished(run).info.complete
    return path


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("rows", [100, 700])
def test_resume_gives_the_draws_of_an_unbroken_run(tmp_path, sampler, rows):
    spec = SPEC.changed({"sampler": sampler, "draws": 500})
    path = interrupted(spec, tmp_path / "run.nc", rows)
    assert finished(resume(path, Inline())).info.notes == []
    assert_same_rows(netcdf.read(path), sample_here(spec))


def test_resume_lengthens_a_run_and_never_shortens_it(tmp_path):
    finished(Run(SPEC, Inline(), output=(path := tmp_path / "run.nc")))
    assert_same_rows(finished(resume(path, Inline(), draws=450)), sample_here(SPEC.changed({"draws": 450})))
    assert "none was dropped" in finished(resume(path, Inline(), draws=10)).info.notes[0]
    assert netcdf.read(path).draws == 450


def test_resume_after_an_upgrade_says_so(tmp_path):
    trace = sample_here(SPEC)
    trace.info.spec["kernel_version"] = "earlier"
    netcdf.save(trace, tmp_path / "run.nc")
    resumed = finished(resume(tmp_path / "run.nc", Inline(), draws=300))
    assert resumed.draws == 300
    assert "another version" in resumed.info.notes[0]


def test_a_saved_run_never_runs_a_model_unless_it_is_named(tmp_path):
    model = model_file(tmp_path, "", f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    spec = plan(str(model), engine="numpy", warmup=20, draws=10, seed=1)
    finished(Run(spec, Inline(), output=(path := tmp_path / "run.nc")))
    (tmp_path / "ran").unlink()
    with pytest.raises(InputError, match="--model"):
        resume(path, Inline(), draws=20)

    disguised = netcdf.read(path)
    disguised.info.spec["fingerprint"] = ""
    netcdf.save(disguised, tmp_path / "disguised.nc")
    attach_exact(disguised)
    with pytest.raises(InputError, match="damaged"):
        resume(tmp_path / "disguised.nc", Inline(), draws=20)
    assert not (tmp_path / "ran").exists()

    assert_same_rows(finished(resume(path, Inline(), draws=20, model=model)), sample_here(spec.changed({"draws": 20})))


def test_resume_refuses_changed_source_and_changed_data(tmp_path):
    (data := tmp_path / "centre.txt").write_text("1")
    model = model_file(tmp_path, "    x = x - centre", f"centre = np.loadtxt({str(data)!r})")
    finished(Run(plan(str(model), engine="numpy", warmup=20, draws=10), Inline(), output=(path := tmp_path / "run.nc")))
    saved = path.read_bytes()

    data.write_text("2")
    (run := resume(path, Inline(), draws=20, model=model)).work()
    assert "data has changed" in str(run.error)
    model.write_text(model.read_text().replace("x - centre", "x + centre"))
    with pytest.raises(InputError, match="has changed"):
        resume(path, Inline(), draws=20, model=model)
    assert path.read_bytes() == saved


def test_an_existing_file_is_refused_before_sampling(tmp_path):
    (path := tmp_path / "run.nc").write_text("mine")
    with pytest.raises(InputError, match="exists"):
        Run(SPEC, Inline(), output=path)
    assert finished(Run(SPEC, Inline(), output=path, overwrite=True)).draws == netcdf.read(path).draws


def test_a_full_disk_keeps_the_last_checkpoint_and_the_new_draws(tmp_path, monkeypatch):
    run = Run(SPEC, Inline(), output=(path := tmp_path / "run.nc"))
    finished(run)
    replace = os.replace

    def full_here(source, target, **options):
        if Path(target).parent == tmp_path:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        replace(source, target, **options)

    monkeypatch.setattr(os, "replace", full_here)
    run.extend(400)
    run.work()
    assert str(run.saved_to) in str(run.error)
    assert (netcdf.read(path).draws, netcdf.read(run.saved_to).draws) == (200, 400)


def test_only_slow_runs_get_automatic_copies(monkeypatch):
    monkeypatch.setattr(keeper, "_WORTH_A_COPY", 10**6)
    finished(Run(SPEC, Inline(), autosave=True))
    assert recent.recent_runs() == []
    monkeypatch.setattr(keeper, "_WORTH_A_COPY", 0)
    trace = finished(Run(SPEC, Inline(), autosave=True))
    [copy] = recent.recent_runs()
    assert copy.title == "eight-schools-centered"
    assert_same_rows(netcdf.read(copy.path), trace)


def test_the_cap_on_copies_spares_the_newest_and_the_users_files(monkeypatch, private_data_folder):
    monkeypatch.setattr(keeper, "_WORTH_A_COPY", 0)
    monkeypatch.setattr(recent, "COPIES_BYTES", 1)
    (folder := private_data_folder / "runs").mkdir()
    finished(Run(SPEC, Inline(), output=folder / "auto-mine.nc"))
    for _ in range(3):
        finished(run := Run(SPEC, Inline(), autosave=True))
    assert set(folder.iterdir()) == {folder / "auto-mine.nc", run.saved_to}
