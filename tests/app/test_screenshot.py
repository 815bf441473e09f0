import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.segment import Segment
from rich.style import Style
from rich.terminal_theme import DEFAULT_TERMINAL_THEME

from mcmc_tui.ui.svg import screen_svg
from tests.cli.calling import call

RUN = ("screenshot", "islands", "--seed", 1, "--engine", "numpy", "--warmup", 20, "--draws", 100, "--cores", 1)
SVG = "{http://www.w3.org/2000/svg}"


def drawn(text, style=None):
    return ElementTree.fromstring(screen_svg([[Segment(text, style)]], 20, DEFAULT_TERMINAL_THEME, "<title>"))


def test_text_has_the_size_and_the_view_asked_for():
    assert call(*RUN, "--view", "mixing", "--size", "90x36", "--output", "screen.txt").exit_code == 0
    lines = Path("screen.txt").read_text().splitlines()
    assert (max(map(len, lines)), len(lines)) == (90, 36)
    assert re.search("islands.*done +100 draws", lines[0]) and "Autocorrelation" in "".join(lines)


def test_svg_shows_what_the_keys_led_to_and_fetches_nothing():
    assert call(*RUN, "--keys", "e 2", "--output", "screen.svg").exit_code == 0
    picture = Path("screen.svg").read_text()
    words = " ".join("".join(word.itertext()) for word in ElementTree.fromstring(picture).iter(f"{SVG}text"))
    assert "200 draws a chain" in words and "worst first" in words
    assert re.findall(r"https?://[^\"]*|url\(|@import", picture) == [SVG.strip("{}")]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--output", "screen.png"), ".svg or .txt"),
        (("--output", "taken.txt"), "--overwrite"),
        (("--output", "a.txt", "--size", "80"), "COLUMNSxROWS"),
        (("--output", "a.txt", "--size", "0x24"), "from 1 to 500"),
        (("--output", "a.txt", "--view", "pears"), "pairs"),
        (("--output", "a.txt", "--theme", "drak"), "dark"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(words, message):
    Path("taken.txt").write_text("precious")
    result = call(*RUN, *words)
    assert result.exit_code == 2 and message in result.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"taken.txt": "precious"}


def test_braille_is_drawn_as_dots_in_their_places():
    picture = drawn(" ⢁", Style(color="#123456"))
    (dots,) = picture.iter(f"{SVG}path")
    assert (dots.get("stroke"), dots.get("d")) == ("#123456", "M16 8m2 2h0m4 12h0")
    assert not list(picture.iter(f"{SVG}text"))


def test_words_stay_text_and_keep_their_cells_after_wide_characters():
    letters = {letter.text: letter.get("x") for letter in drawn("均值 <b>&").iter(f"{SVG}tspan")}
    assert letters == {"均": "16", "值": "32", "<": "52", "b": "60", ">": "68", "&": "76"}
