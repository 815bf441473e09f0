import pytest

from mcmc_tui import formats, memory
from tests.formats.writers import normal, refusal, write_stan

LAYOUTS = {
    "container": ("0::/", {"memory.max": "900000", "memory.stat": "anon 800000\nfile 50000"}),
    "slurm": (
        "0::/job_1/step_0",
        {
            "job_1/memory.max": "900000",
            "job_1/memory.stat": "anon 800000\nfile 50000",
            "job_1/step_0/memory.max": "max",
        },
    ),
    "version 1": (
        "5:cpu:/\n4:memory:/job_1\n0::/",
        {"memory/job_1/memory.limit_in_bytes": "900000", "memory/job_1/memory.stat": "cache 50000\ntotal_rss 800000"},
    ),
}


@pytest.mark.parametrize(("membership", "files"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_cgroup_leaves_its_limit_less_what_is_in_use(tmp_path, monkeypatch, membership, files):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    assert "100 kB is free. Load only some parameters" in refusal(write_stan(tmp_path, normal(2, 1000, 2)))


def test_many_parameters_count_even_with_few_draws(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 10**6)
    write_stan(tmp_path, normal(1, 4, 1000), names=[f"b.{index + 1}" for index in range(1000)])
    assert "--parameters" in refusal(tmp_path)
    assert formats.read(tmp_path, "b[7]").names == ["b[7]"]
