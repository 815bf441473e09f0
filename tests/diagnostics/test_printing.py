import math

import pytest
from rich.cells import cell_len

from mcmc_tui.diagnostics import analyse
from mcmc_tui.diagnostics.rounding import by_mcse, ess_text, percent
from mcmc_tui.plots.look import ASCII, BRAILLE, Look
from mcmc_tui.plots.printed import PALETTE, Page, report_lines
from mcmc_tui.trace import Trace
from tests.diagnostics.synthetic import autoregressive, independent, ours


def printed(trace, width=80, glyphs=BRAILLE, is_screen=True):
    lines = report_lines(trace, analyse(trace), Page(width, Look(glyphs, PALETTE), is_screen))
    return ["".join(text for text, _ in line).rstrip() for line in lines]


@pytest.mark.parametrize(
    ("value", "mcse", "text"),
    [
        (4.39682, 0.3, "4.4"),
        (4.39682, 0.012, "4.397"),
        (12345.6, 400, "12300"),
        (-0.001, 0.3, "0.0"),
        (1.2345e-9, 3e-11, "1.23e-9"),
        (4.39682, math.nan, "4.397"),
        (math.nan, 1, "-"),
    ],
)
def test_estimates_keep_the_digits_that_their_error_supports(value, mcse, text):
    assert by_mcse(value, mcse) == text


def test_rounding_never_crosses_a_limit():
    assert ess_text(399.9) == "399"
    shares = 0, 1e-7, 0.0003, 0.85, 0.996, 0.99999, 1
    assert list(map(percent, shares)) == ["0%", "<0.001%", "0.03%", "85%", "99.6%", ">99.9%", "100%"]


@pytest.mark.parametrize("width", [60, 80, 160])
def test_a_screen_gets_what_fits_and_always_the_mean_ess_and_rhat(width):
    names = ["a" * 100, "学校[1]", "\x1b[31m[red]"]
    lines = printed(Trace.from_arrays(1000 * autoregressive(0.95, parameters=3), names, info=ours()), width)
    assert max(map(cell_len, lines)) <= width
    assert any({"mean", "ESS", "R-hat"} <= set(line.split()) for line in lines)
    assert r"\x1b[31m[red]" in "".join(lines) and "\x1b" not in "".join(lines)


def test_a_screen_gets_the_worst_of_many_parameters_and_a_pipe_gets_all():
    draws = independent(2, 200, 80)
    draws[0, :, 70] += 1
    rows = [
        [line.split()[0] for line in printed(Trace.from_arrays(draws), is_screen=is_screen) if line.startswith("x[")]
        for is_screen in (True, False)
    ]
    assert (rows[0][0], len(rows[0]), len(rows[1])) == ("x[71]", 20, 80)


def test_a_remedy_is_printed_once_as_options_and_ascii_is_seven_bit():
    lines = printed(Trace.from_arrays(autoregressive(0.95), info=ours(centering=1.0, target_accept=0.8)), glyphs=ASCII)
    assert lines.count("  Try: --set centering=0 --set target_accept=0.95") == 1 and "".join(lines).isascii()


def test_draws_that_never_vary_are_not_given_a_clean_bill():
    assert "No problems found" in printed(Trace.from_arrays(independent()))[-1]
    assert "No parameter varies" in printed(Trace.from_arrays(0 * independent()))[-1]
