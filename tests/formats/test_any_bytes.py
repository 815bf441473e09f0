"""Any cut of a valid file gives its complete rows or a clear error, and no damage gives a traceback."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_tui import formats
from mcmc_tui.errors import InputError
from mcmc_tui.formats.loader import Loader
from mcmc_tui.formats.reader import NothingYet
from mcmc_tui.trace import Trace
from tests.formats.writers import aged, assert_draws, normal, stan_text, write_coda

ROWS = normal(12, 2).round(6) + 0.0
TEXTS = {
    "stan": stan_text(ROWS[4:], ROWS[:4], warmup=4, save_warmup="1"),
    "stan, crlf": stan_text(ROWS).replace("\n", "\r\n"),
    "table": "chain,a,b\n" + "".join(f"1,{a:.6f},{b:.6f}\n" for a, b in ROWS),
    "table, european": '"a";"b"\r\n' + "".join(f"{a:.6f};{b:.6f}\r\n" for a, b in ROWS).replace(".", ","),
}


def write_valid(kind, folder):
    if kind == "coda":
        return write_coda(folder, ROWS[None], ["a", "b"]) / "CODAchain1.txt"
    path = folder / f"a.{'csv' if kind in TEXTS else kind}"
    if kind in TEXTS:
        path.write_bytes(TEXTS[kind].encode())
    elif kind == "nc":
        formats.netcdf.save(Trace.from_arrays(ROWS[None]), path)
    else:
        {"npy": np.save, "npz": np.savez_compressed}[kind](path, ROWS[None])
    return path


@pytest.fixture(scope="module", params=[*TEXTS, "coda", "nc", "npy", "npz"])
def valid(request, tmp_path_factory):
    path = write_valid(request.param, tmp_path_factory.mktemp("valid"))
    return path, path.read_bytes()


def rows_or_none(path, content):
    path.write_bytes(content)
    try:
        trace = formats.read(aged(path))
    except InputError as error:
        assert path.name in str(error)
        assert str(error).isprintable()
        return None
    return trace.chains[0].values if trace.chains else ROWS[:0]


@settings(max_examples=150)
@given(st.data())
def test_any_cut(valid, data):
    path, whole = valid
    size = len(whole) - data.draw(st.integers(0, len(whole)))
    rows = rows_or_none(path, whole[:size])
    assert rows is not None or size < len(whole)
    if rows is not None:
        np.testing.assert_array_equal(rows, ROWS[: len(rows)])
        ended = [line for line in whole[:size].splitlines(keepends=True) if line.endswith(b"\n")]
        if path.suffix == ".csv":
            assert len(rows) >= sum(line[:1] in b"-0123456789" for line in ended)


@settings(max_examples=100)
@given(st.data(), st.binary(min_size=1, max_size=4) | st.sampled_from([b",", b'"', b"\n", b"\r", b"#", b";", b" "]))
def test_any_damage(valid, data, noise):
    path, whole = valid
    at = data.draw(st.integers(0, len(whole) - 1))
    rows = rows_or_none(path, whole[:at] + noise + whole[at + len(noise) :])
    assert rows is None or rows.ndim == 2


@pytest.mark.parametrize("kind", TEXTS)
@given(st.lists(st.floats(0, 1), max_size=8))
def test_a_file_that_grows_in_any_steps_ends_as_if_read_at_once(tmp_path, kind, fractions):
    whole, path = TEXTS[kind].encode(), tmp_path / "a.csv"
    loader = Loader(path)
    for fraction in [*sorted(fractions), 1]:
        path.write_bytes(whole[: int(fraction * len(whole))])
        try:
            list(loader.update())
        except NothingYet:
            continue
        for chain in loader.trace.chains:
            np.testing.assert_array_equal(chain.values, ROWS[: chain.rows])
    assert_draws(loader.trace, [ROWS[4:] if kind == "stan" else ROWS])
