import numpy as np
import pytest

from mcmc_tui import formats
from tests.formats.writers import assert_draws, draws_of, normal, refusal, write_coda

CHAINS = np.array([[[0.5, -1.25], [1.5, 2.25], [2.5, 0.75]], [[3.5, 4.25], [4.5, -5.75], [0.5, 6.25]]])
PLAIN = "chain,draw,mu,tau\n" + "".join(
    f"{chain},{draw},{mu},{tau}\n" for chain, rows in enumerate(CHAINS, 1) for draw, (mu, tau) in enumerate(rows, 1)
)
HEADER, *ROWS = PLAIN.splitlines()


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def saved(folder, text, name="draws.csv"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


SPELLINGS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "blanks": PLAIN.replace(",", "  "),
    "European spreadsheet": "\ufeffsep=;\r\n" + PLAIN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "no last newline": PLAIN.rstrip(),
    "title and empty rows": lines("Run of 3 May,,,", ",,,", HEADER, *ROWS[:2], "", *ROWS[2:], ",,,"),
    "units": lines(HEADER, "-,-,kg,kg", *ROWS),
    "empty last column": PLAIN.replace("\n", ",\n"),
    "all quoted": lines(*('"' + line.replace(",", '","') + '"' for line in PLAIN.splitlines())),
    "typeset minus": PLAIN.replace("-", "\N{MINUS SIGN}"),
    "pandas index": lines(f",{HEADER}", *(f"{index},{row}" for index, row in enumerate(ROWS))),
    "write.csv": lines('"",".chain",".iteration","mu","tau"', *(f'"{i}",{row}' for i, row in enumerate(ROWS, 1))),
    "write.table": lines(
        '"chain" "draw" "mu" "tau"', *(f'"{i}" {row.replace(",", " ")}' for i, row in enumerate(ROWS, 1))
    ),
    "savetxt": lines("# chain draw mu tau", *(row.replace(",", " ") for row in ROWS)),
    "chains interleaved": lines(HEADER, *(ROWS[index] for index in (3, 0, 4, 1, 5, 2))),
    "chains named": lines(HEADER, *(f'"run, no. {row[0]}"{row[1:]}' for row in ROWS)),
    "count starts again": lines("iter,mu,tau", *(row[2:] for row in ROWS)),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, spelling):
    trace = formats.read(saved(tmp_path, SPELLINGS[spelling]))
    assert (trace.names, trace.info.complete) == (["mu", "tau"], True)
    assert_draws(trace, CHAINS)


@pytest.mark.parametrize("header", ["", "0,1\n", "x[1],x[2]\n"])
def test_unnamed_columns_count_from_one(tmp_path, header):
    trace = formats.read(saved(tmp_path, header + "0.5,1.5\n2.5,3.5\n"))
    assert trace.names == ["x[1]", "x[2]"]
    assert_draws(trace, [np.array([[0.5, 1.5], [2.5, 3.5]])])


def test_a_file_for_each_chain(tmp_path):
    chains = normal(3, 10, 1)
    for number, chain in enumerate(chains):
        np.savetxt(tmp_path / f"chain{number}.csv", chain, header="rate", comments="")
    assert_draws(formats.read(tmp_path), chains)


def test_statistics_warmup_and_text_are_not_parameters(tmp_path):
    text = lines(
        "lp__,divergent__,tune,m.1.2,energy,remark", "-1,TRUE,True,9,9,a", "-2,FALSE,False,3,4,b", "-3,TRUE,False,NA,,c"
    )
    trace = formats.read(saved(tmp_path, text))
    assert (trace.names, trace.statistic_names) == (["m[1,2]", "energy"], ["lp", "diverging"])
    assert_draws(trace, [np.array([[3.0, 4.0], [np.nan, np.nan]])])
    assert (trace.total("diverging"), trace.info.notes) == (1, ["Columns of text were left out: remark."])


def test_a_discrete_parameter_is_not_taken_for_a_counter(tmp_path):
    trace = formats.read(saved(tmp_path, lines("step,state,m[1,2]", "10,1,0", "20,2,0", "30,3,1", "40,2,0")))
    assert trace.names == ["state", "m[1,2]"]


def test_a_last_number_that_looks_cut_is_left_out_with_a_note(tmp_path):
    trace = formats.read(saved(tmp_path, PLAIN[:-2]))
    assert [len(chain) for chain in draws_of(trace)] == [3, 2]
    assert "line 7" in trace.info.notes[0]
    assert not trace.info.complete


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (lines("a;b", "1,234;5", "2,345;6"), "line 2: the comma in '1,234' could mark decimals or thousands"),
        (lines("a;b", "1,5;5", "1.234;6"), "line 3: '1.234' in column 'a'"),
        (lines("a,b", "1,2", "#DIV/0!,3", "4,5"), "line 3: '#DIV/0!' in column 'a'"),
        (lines("a,b", "1,2", "3", "4,5"), "line 3: the row has 1 value"),
        (lines("a,b", "1,2,3", "4,5", "6,7"), "line 2: the row has 3 values"),
        (lines("a,b", "1", "4,5", "6,7"), "line 2: the row has 1 value"),
        (lines("a,a", "1,2"), "two columns have the title 'a'"),
        (lines("Chain,Parameter,value", "1,mu,0.5", "1,tau,0.7"), "a column for each parameter"),
        (lines("chain,a", "1,0.5", ",0.7"), "line 3: the row does not say which chain"),
        (lines("warmup,a", "0,0.5", "1,0.7"), "line 3: a row of warmup comes after"),
        (lines("Dear reader,", "this is a letter."), "not a table of numbers"),
        ("", "no draws yet"),
        (PLAIN.encode("utf-16"), "UTF-16"),
        (b"\x80\x04\x95pickled", "pickle"),
        (b"\x7fELF\0\0\0", "the format is not known"),
    ],
)
def test_what_is_damaged_or_ambiguous_gets_a_message(tmp_path, text, said):
    message = refusal(saved(tmp_path, text))
    assert "draws.csv" in message
    assert said in message


def test_a_path_that_is_not_there(tmp_path):
    assert "gone.csv: no such file" in refusal(tmp_path / "gone.csv")
    assert "there is no file of draws here" in refusal(tmp_path)


@pytest.mark.parametrize("given", ["", "CODAindex.txt"])
def test_coda(tmp_path, given):
    chains = normal(2, 9000, 3)
    trace = formats.read(write_coda(tmp_path, chains, ["mu", "p[1]", "p[2]"]) / given, "p")
    assert (trace.names, trace.info.thin) == (["p[1]", "p[2]"], 2)
    assert_draws(trace, chains[:, :, 1:])


def test_coda_whose_last_line_has_no_ending(tmp_path):
    chain = write_coda(tmp_path, normal(1, 5, 2), ["a", "b"]) / "CODAchain1.txt"
    chain.write_text(chain.read_text().rstrip())
    assert "CODAchain1.txt, line 10: it has no line ending" in refusal(tmp_path)


def test_coda_needs_an_index_that_fits(tmp_path):
    write_coda(tmp_path, normal(1, 5, 2), ["a", "b"])
    for index, said in [("a 1 5\n", "more whole lines"), ("a 1 5\nb six 10\n", "CODAindex.txt, line 2")]:
        saved(tmp_path, index, "CODAindex.txt")
        assert said in refusal(tmp_path)
    (tmp_path / "CODAindex.txt").unlink()
    assert "is not beside it" in refusal(tmp_path / "CODAchain1.txt")
