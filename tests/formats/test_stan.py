import numpy as np
import pytest

from mcmc_tui import formats
from mcmc_tui.formats.stan_header import element_name
from tests.formats.writers import (
    append,
    assert_draws,
    normal,
    refusal,
    stan_head,
    stan_rows,
    stan_text,
    write_stan,
)


def test_a_folder_of_chains_is_one_run(tmp_path):
    chains = normal(11, 20, 2)
    trace = formats.read(write_stan(tmp_path, chains))
    assert_draws(trace, chains)  # output_10 comes after output_9
    info = trace.info
    assert (trace.names, info.title, info.seed, info.thin, info.complete) == (["mu", "tau"], "thinking", 7, 1, True)
    assert info.settings == {"target_accept": 0.9, "max_depth": 10, "metric": "stan"}
    assert dict(zip(trace.statistic_names, trace.chains[0].statistics[0], strict=True)) == {
        "lp": -1.5,
        "acceptance_rate": 0.9,
        "step_size": 0.25,
        "tree_depth": 3,
        "n_steps": 7,
        "diverging": 0,
        "energy": 2.5,
    }


@pytest.mark.parametrize("spelling", ["1", "true", "1 (Default)", "true (Default)"])
@pytest.mark.parametrize("marker", ["# Adaptation terminated", "#"])
def test_saved_warmup_is_set_apart_when_thinned(tmp_path, spelling, marker):
    warmup, draws = normal(3, 2), normal(6, 2, seed=1)
    text = stan_text(draws, warmup, warmup=10, draws=21, thin=4, save_warmup=spelling)
    (tmp_path / "a.csv").write_text(text.replace("# Adaptation terminated", marker))
    trace = formats.read(tmp_path)
    assert_draws(trace, [draws])
    assert (trace.total("diverging"), trace.total("diverging", warmup=True), trace.info.complete) == (0, 3, True)


def test_a_file_that_a_spreadsheet_or_an_editor_saved_again(tmp_path):
    draws = normal(6, 2)
    lines = stan_text(draws, normal(3, 2, seed=1), warmup=3, save_warmup="true").splitlines()
    (tmp_path / "a.csv").write_text("".join(line + "," * (8 - line.count(",")) + "\r\n" for line in lines) + " \r\n")
    trace = formats.read(tmp_path)
    assert (trace.chains[0].warmup, trace.info.complete) == (3, True)
    assert_draws(trace, [draws])


def test_a_row_waits_for_its_newline(tmp_path):
    draws = normal(5, 2)
    (tmp_path / "a.csv").write_text(stan_head() + stan_rows(draws)[:-4])
    trace = formats.read(tmp_path)
    assert_draws(trace, [draws[:4]])
    assert not trace.info.complete


def test_special_values_are_floats(tmp_path):
    (tmp_path / "a.csv").write_text(stan_head(list("abcde")) + "0,0,0,0,0,0,0,nan,-nan,inf,+inf,1.5e-322\n")
    assert_draws(formats.read(tmp_path), [np.array([[np.nan, np.nan, np.inf, np.inf, 1.5e-322]])])


@pytest.mark.parametrize("parameters", [None, "mu"])
@pytest.mark.parametrize("row", ["0,0,0,0,0,0,0,1 # x,2", "0,0,0,0,0,0,0,1", "0,0,0,0,0,0,0,1,2,3", "0,0,0,0,0,0,0,,2"])
def test_a_damaged_row_is_named_by_file_and_line(tmp_path, row, parameters):
    before = stan_head() + stan_rows(normal(3, 2))
    (tmp_path / "a.csv").write_text(f"{before}{row}\n{stan_rows(normal(3, 2))}")
    assert f"a.csv, line {len(before.splitlines()) + 1}: " in refusal(tmp_path, parameters)


def test_chains_keep_their_own_lengths(tmp_path):
    chains = [normal(100, 2), normal(80, 2, seed=1)]
    assert_draws(formats.read(write_stan(tmp_path, chains)), chains)


@pytest.mark.parametrize(
    ("title", "name"),
    [("m.2.1", "m[2,1]"), ("z.real", "z.real"), ("z.3.imag", "z[3].imag"), ("t:2.1", "t.2[1]"), ("a.1:2", "a[1].2")],
)
def test_element_names(title, name):
    assert element_name(title) == name


def test_fixed_param_has_no_warmup_and_no_statistics(tmp_path):
    head = stan_head(draws=4, save_warmup="true").replace("algorithm = hmc (Default)", "algorithm = fixed_param")
    (tmp_path / "a.csv").write_text(head + stan_rows(normal(4, 2)))
    trace = formats.read(tmp_path)
    assert (trace.draws, trace.statistic_names) == (4, [])


def test_optimisation_is_not_a_chain(tmp_path):
    (tmp_path / "a.csv").write_text(stan_text(normal(1, 2)).replace("method = sample (Default)", "method = optimize"))
    assert "optimize" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"model": "other"}, "the model is"),
        ({"data": "other.json"}, "the data file is"),
        ({"names": ["mu", "sigma"]}, "parameters differ"),
        ({"thin": 2}, "the thin is"),
        ({"chain": 1}, "each holds chain 1"),
    ],
)
def test_files_of_different_runs_are_named(tmp_path, change, reason):
    write_stan(tmp_path, normal(1, 20, 2))
    (tmp_path / "stray.csv").write_text(stan_text(normal(20, 2), **{"chain": 2} | change))
    message = refusal(tmp_path, "mu")
    assert all(part in message for part in ("output_1.csv", "stray.csv", "different runs", reason))


def test_chains_launched_one_by_one_share_an_id(tmp_path):
    for seed in (1, 2):
        (tmp_path / f"{seed}.csv").write_text(stan_text(normal(20, 2, seed=seed), seed=seed))
    assert len(formats.read(tmp_path).chains) == 2


def test_what_else_lies_in_the_folder_is_passed_over(tmp_path):
    chains = normal(2, 20, 2)
    write_stan(tmp_path, chains, diagnostics="out/latent.csv")
    (tmp_path / "latent_1.csv").write_text(
        stan_text(normal(20, 3), names=["mu", "p_mu", "g_mu"], diagnostics="out/latent.csv")
    )
    for name in ("data.csv", "output_1-stdout.txt", "model.stan", "profile.csv", ".output_3.csv"):
        (tmp_path / name).write_text("x,y\n1,2\n3,4\n")
    (tmp_path / "empty.csv").touch()
    trace = formats.read([tmp_path, tmp_path / "output_1.csv"])
    assert_draws(trace, chains)
    assert trace.info.complete


def test_no_chain_is_lost_in_silence(tmp_path):
    write_stan(tmp_path, normal(2, 20, 2))
    (tmp_path / "output_3.csv").touch()
    info = formats.read(tmp_path).info
    assert (info.complete, info.notes) == (False, ["output_3.csv holds no draws yet."])
    append(tmp_path / "output_3.csv", "Segmentation fault\n")
    assert "output_3.csv" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("patterns", "columns"),
    [("m", [0, 1, 2]), ("m[2,1]", [1]), ("mu,m[1,*]", [0, 2, 3]), (["m?", "m[1,1]"], [0, 3]), ("*", [0, 1, 2, 3])],
)
def test_patterns_choose_columns(tmp_path, patterns, columns):
    chains = normal(2, 20, 4)
    trace = formats.read(write_stan(tmp_path, chains, names=["m.1.1", "m.2.1", "m.1.2", "mu"]), patterns)
    assert trace.names == [["m[1,1]", "m[2,1]", "m[1,2]", "mu"][column] for column in columns]
    assert_draws(trace, chains[:, :, columns])


def test_a_pattern_that_matches_nothing_gets_the_nearest_name(tmp_path):
    assert "Did you mean 'tau'?" in refusal(write_stan(tmp_path, normal(1, 20, 2)), "mu,taw")


def test_rows_longer_than_a_piece(tmp_path):
    chains = normal(1, 3, 30_000)
    assert_draws(formats.read(write_stan(tmp_path, chains, names=[f"b.{i + 1}" for i in range(30_000)])), chains)
