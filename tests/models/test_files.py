"""Model files as people save them."""

import pickle
import sys

import cloudpickle
import pytest

from mcmc_tui import InputError, ModelError
from mcmc_tui.targets.user import file_target, source_files
from tests.models.building import build, evaluate, write

SOURCE = "# Température\nndim = 1\nnames = ['é']\ndef log_prob(x):\n    return -x[0] ** 2 if x[0] < 9 else x[5]\n"


@pytest.mark.parametrize(
    "saved",
    [
        SOURCE.encode("utf-8-sig"),
        SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
        SOURCE.replace("    ", "\t").rstrip().encode(),
        SOURCE.replace("Température", "coding: latin-1").encode("latin-1"),
    ],
)
def test_encodings_and_line_ends_read_alike(tmp_path, saved):
    (tmp_path / "my model.py").write_bytes(saved)
    model = file_target(tmp_path / "my model.py").build({}, "numpy")
    assert (model.names, evaluate(model, [2.0], "numpy")[0]) == (["é"], -4)
    with pytest.raises(ModelError, match=r"my model.py, line 5, in log_prob: IndexError.*\n    return -x.*\nat é = 10"):
        evaluate(model, [10.0], "numpy")


@pytest.mark.parametrize("saved", [SOURCE.encode("utf-16"), SOURCE.encode("latin-1"), b"\x89HDF\r\n\x1a\n\0"])
def test_text_that_python_cannot_read_gets_a_message(tmp_path, saved):
    (tmp_path / "model.py").write_bytes(saved)
    with pytest.raises(ModelError, match=r"model.py.*UTF-8"):
        file_target(tmp_path / "model.py").build({}, "numpy")


def test_naming_a_file_runs_none_of_it(tmp_path):
    path = write(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    assert file_target(path).fingerprint and source_files(path) == [path]
    assert not (tmp_path / "ran").exists()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent.py: No such file"):
        file_target(tmp_path / "absent.py")


@pytest.mark.parametrize(("folder", "expected"), [("models", 3), (".", 7)])
def test_data_is_found_from_the_working_folder_and_else_beside_the_model(tmp_path, monkeypatch, folder, expected):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/y.txt").write_text("3")
    (tmp_path / folder / "y.txt").write_text(str(expected))
    monkeypatch.chdir(tmp_path)
    model = build(tmp_path / "models", "y, ndim = np.loadtxt('y.txt'), 1\ndef log_prob(x): return y", "numpy")
    assert evaluate(model, [0.0], "numpy")[0] == expected


def test_modules_beside_the_file_count_as_its_source_and_travel_with_it(tmp_path):
    (tmp_path / "parts").mkdir()
    files = {"parts/__init__.py": "", "parts/prior.py": "from .level import LEVEL", "parts/level.py": "LEVEL = 2.0"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    path = write(tmp_path, "from parts.prior import LEVEL\nndim = 1\ndef log_prob(x): return LEVEL")
    assert set(source_files(path)) == {path, *(tmp_path / name for name in files)}
    before = file_target(path)
    (tmp_path / "parts/level.py").write_text("LEVEL = 5.0")
    after = file_target(path)
    assert before.fingerprint != after.fingerprint
    for file in source_files(path):
        file.unlink()
    for target, level in ((before, 2), (after, 5)):
        model = pickle.loads(cloudpickle.dumps(target)).build({}, "numpy")
        assert evaluate(model, [0.0], "numpy")[0] == level


def test_a_script_serves_as_a_model_up_to_its_main_part_or_its_call_of_sample(tmp_path):
    source = """
        import argparse, dataclasses, mcmc_tui
        argparse.ArgumentParser().parse_args()
        @dataclasses.dataclass
        class Prior:
            scale: "float" = 2.0
        if __name__ == "__main__": raise RuntimeError
        mcmc_tui.sample(lambda mu: -mu / Prior().scale, parameters={"mu": Real()})
        raise RuntimeError
    """
    arguments = list(sys.argv)
    assert evaluate(build(tmp_path, source, "numpy"), [4.0], "numpy")[0] == -2
    assert sys.argv == arguments


@pytest.mark.parametrize("package", ["jax", "pymc"])
def test_a_missing_library_names_its_extra(tmp_path, monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ModelError, match=f'line 2: .* needs the "{package}" extra'):
        build(tmp_path, f"import {package}")
