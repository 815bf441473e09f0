import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui.cli.group import commands
from mcmc_tui.errors import InputError
from mcmc_tui.lessons import BUILT_IN, lesson_path, reader
from mcmc_tui.lessons.figures import OF_A_PARAMETER, OF_A_SWEPT_VALUE, OF_THE_RUN
from mcmc_tui.ui.lessons.choosing import load
from mcmc_tui.ui.steps.player import PACES

START = """title = "Mine"

[[step]]
title = "One"
text = "The mean is {mean:x}."
run = { target = "banana" }

[[step]]
title = "Two"
"""
FAULTS = [
    ("text = 'a'\nveiw = 'pairs'", "veiw: Unknown key 'veiw'. Did you mean 'view'"),
    ("", "text: This key is missing"),
    ("text = 3", "text: This must be text"),
    ("text = 'a'\nview = 'pears'", "view: Unknown view 'pears'. Did you mean 'pairs'"),
    ("text = 'a'\npane = 'Traces'", "pane: Unknown pane 'Traces'. Did you mean 'Trace'"),
    ("text = 'a'\nparameter = 'mu'", "parameter: Unknown parameter 'mu'"),
    ("text = 'a'\npace = 8", "pace: This must be from 1 to 7"),
    ("text = 'a'\npace = true", "pace: This must be a whole number"),
    ("text = 'a'\nbeside = 'nut'", "beside: Unknown beside 'nut'"),
    ("text = '{mean:z}'", "text: Unknown parameter 'z'"),
    ("text = '{mean}'", "text: The figure mean takes a parameter"),
    ("text = '{draws.__class__}'", "text: Unknown figure"),
    ("text = 'a'\ntry = '{sweep_divergences:0.9}'", "try: Unknown swept value"),
    (f"text = '{'a' * 601}'", "text: A step may have 600 characters"),
    ("text = 'a'\nrun = { sampler = 'nuts' }", "run.target: This key is missing"),
    ("text = 'a'\nrun = { target = 'bananas' }", "run.target: Unknown target 'bananas'. Did you mean"),
    ("text = 'a'\nrun = { target = 'gone.py' }", "run.*gone.py"),
    ("text = 'a'\nrun = { target = 'islands', sampler = 'nuts' }", "run.sampler: NUTS moves through continuous"),
    ("text = 'a'\nrun = { target = 'donut', draws = 0 }", "run.draws: draws must be a whole number"),
    ("text = 'a'\nrun = { target = 'donut', draws = 1e12 }", "run.draws: A run of"),
    ("text = 'a'\nsweep = { vary = 'target_accept', values = [2] }", "sweep: .*target_accept must be"),
    ("text = 'a'\nexpect = { ess = 5 }", "expect.ess: This must be the least and the greatest"),
]


def read(tmp_path, content):
    path = tmp_path / "mine.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(str(path))


@pytest.mark.parametrize(("rest", "message"), FAULTS)
def test_a_fault_is_given_its_place(tmp_path, rest, message):
    with pytest.raises(InputError, match=rf"mine.toml, step 2 \(from line 8\), {message}"):
        read(tmp_path, START + rest)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (START + "text = unquoted\n", "is not valid TOML.*line 10, column 8"),
        ("", "title: This key is missing"),
        ("title = 'a'", "has no steps"),
        ("title = 'a'\nstep = [1]", "step 1: This must be a table"),
        ("title = 'a'\n[[step]]\ntitle = 'a'\ntext = 'a'", "run: The first step needs a run"),
        ((START + "text = 'é'").encode("latin-1"), "line 10: This is not UTF-8"),
        ("a = " + "[" * 100_000, "is not valid TOML"),
        ("#" * (reader.MOST_BYTES + 1), "too large"),
    ],
    ids=range(8),
)
def test_a_faulty_file_gets_one_message(tmp_path, content, message):
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        read(tmp_path, content)


def test_a_file_saved_on_windows_reads_like_any_other(tmp_path):
    content = START + 'text = """\nTwo\nlines é"""\n'
    assert read(tmp_path, content.replace("\n", "\r\n").encode("utf-8-sig")) == read(tmp_path, content)
    assert read(tmp_path, content).steps[1].text == "Two lines é"


@given(
    lesson=st.sampled_from(BUILT_IN),
    which=st.integers(0, 1000),
    value=st.sampled_from(["-1", "nan", "true", "[]", "[[1], {}]", "{}", "''", "'{'", "1979-05-27", '"\\u0000.py"']),
)
def test_any_value_anywhere_gives_a_lesson_or_a_message(tmp_path, lesson, which, value):
    text = lesson_path(lesson).read_text("utf-8")
    values = list(re.finditer(r'(?<= = )("[^"\n]+"|[\w.]+|\[[^]\n]*\])', text))
    spoilt = values[which % len(values)]
    try:
        assert read(tmp_path, text[: spoilt.start()] + value + text[spoilt.end() :]).steps
    except InputError as error:
        assert "mine.toml" in str(error)


def test_a_lesson_can_ask_for_every_pace():
    assert len(PACES) == reader.PACES


def test_the_command_lists_lessons_and_checks_one(tmp_path):
    def learn(*arguments):
        return CliRunner().invoke(commands, ["learn", *arguments])

    assert [line.split()[1] for line in learn("--list").output.splitlines()] == list(BUILT_IN)
    assert learn("6", "--list").output == learn("divergences", "--list").output
    assert learn("6", "--list").output.startswith("1  A short chain")
    for arguments, message in (("gibs", "Did you mean 'gibbs'"), ("gone.toml", "cannot be read"), ("1", "a terminal")):
        assert learn(arguments).exit_code == 2
        assert message in learn(arguments).output


def test_the_manuals_example_is_a_lesson_and_the_manual_has_every_figure(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    (tmp_path / "thinning.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert len(load(str(tmp_path / "thinning.toml")).steps) == 2
    assert set(re.findall(r"`\{(\w+)[:}]", manual)) >= {*OF_THE_RUN, *OF_A_PARAMETER, *OF_A_SWEPT_VALUE}
