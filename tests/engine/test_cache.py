import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mcmc_tui


@pytest.fixture
def install(tmp_path):
    package = tmp_path / "site" / "mcmc_tui"
    shutil.copytree(Path(mcmc_tui.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    return package


def acceptance(install, cache):
    environment = {**os.environ, "MCMC_TUI_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "mcmc_tui", "run", "islands", "--seed", "1", "--json"]
    done = subprocess.run(command, cwd=install.parent, env=environment, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)["acceptance"]


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_kernels_are_cached_outside_the_install_until_a_helper_changes(install, tmp_path):
    cache, installed = tmp_path / "cache", files(install)
    first = acceptance(install, cache)
    cached = files(cache)
    assert any(path.suffix == ".nbc" for path in cached)
    assert acceptance(install, cache) == first
    assert files(cache) == cached
    assert files(install) == installed

    helper = install / "samplers" / "acceptance.py"
    helper.write_text(helper.read_text().replace("min(ratio, 1.0)", "0.5 * min(ratio, 1.0)"))
    assert acceptance(install, cache) == pytest.approx(first / 2)


def test_a_cache_that_cannot_be_written_costs_only_time(install, tmp_path):
    (tmp_path / "file").touch()
    installed = files(install)
    assert 0 < acceptance(install, tmp_path / "file" / "cache") < 1
    assert files(install) == installed


def test_a_damaged_cache_costs_only_time(install, tmp_path):
    first = acceptance(install, tmp_path / "cache")
    for path in files(tmp_path / "cache"):
        path.write_bytes(path.read_bytes()[:40])
    assert acceptance(install, tmp_path / "cache") == first
