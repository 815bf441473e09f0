import numpy as np

import mcmc_tui
from mcmc_tui.runs.follow import Follow
from tests.cli.calling import call, json_of
from tests.formats.writers import append, assert_draws, normal, stan_head, stan_rows, write_stan


def test_discarded_draws_count_as_warmup(tmp_path):
    chains = normal(2, 50, 2)
    result = json_of("summary", write_stan(tmp_path, chains), "--discard", 20)
    assert (result["warmup"], result["draws"]) == (20, 30)
    assert np.isclose(result["parameters"]["tau"]["mean"], chains[:, 20:, 1].mean())


def test_they_come_after_the_warmup_of_a_growing_file(tmp_path):
    rows, path = normal(20, 2), tmp_path / "a.csv"
    path.write_text(stan_head(warmup=5, draws=15, save_warmup="true") + stan_rows(rows[:7]))
    follow = Follow(path, discard=4)
    follow.poll()
    trace, chain = follow.trace, follow.trace.chains[0]
    assert (chain.warmup, chain.draws, follow.progress().total) == (7, 0, 20)
    append(path, stan_rows(rows[7:]))
    follow.poll()
    assert follow.trace is trace and trace.chains == [chain]
    assert_draws(trace, [rows[9:]])


def test_discarding_every_draw_is_refused(tmp_path):
    result = call("summary", write_stan(tmp_path, normal(2, 50, 2)), "--discard", 50)
    assert result.exit_code == 2
    assert "leaves none" in result.stderr


def test_a_shortened_run_of_ours_saves_whole_and_is_not_resumed(tmp_path):
    fit = mcmc_tui.sample("banana", seed=1, draws=100, output=tmp_path / "a.nc", progress=False)
    mcmc_tui.load(tmp_path / "a.nc", discard=30).save(tmp_path / "b.nc")
    np.testing.assert_array_equal(mcmc_tui.load(tmp_path / "b.nc")["x"], fit["x"][:, 30:])
    assert call("resume", tmp_path / "b.nc", "--draws", 200).exit_code == 2
