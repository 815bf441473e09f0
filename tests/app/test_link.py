"""What is sent to the terminal: the right picture, in few bytes, and no faster than it is shown."""

import re
import time

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_tui.ui.link.flow import BLIND_RATE, PATIENCE, RATE, WINDOW, Flow
from mcmc_tui.ui.link.mirror import Mirror
from tests.app.driving import STORED
from tests.app.terminal import Terminal, cells_seen

WIDTH, HEIGHT = 12, 4
STYLES = ["0", "1", "31", "1;7;91;44", "38;5;12", "38;2;1;2;3;48;2;4;5;6", "38;2;9;9;9;48;2;4;5;6", "48;5;3"]
SSH = {"SSH_CONNECTION": "client 1 server 22"}


@st.composite
def paints(draw):
    row, column = draw(st.integers(1, HEIGHT)), draw(st.integers(1, WIDTH))
    text = draw(st.text("ab ⣿×", min_size=1, max_size=WIDTH - column + 1))
    return f"\x1b[{row};{column}H\x1b[{draw(st.sampled_from(STYLES))}m{text}\x1b[0m"


def cells_after(output):
    screen = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(screen).feed(output)
    return cells_seen(screen)


def blank_mirror():
    mirror = Mirror()
    mirror.resize(WIDTH, HEIGHT)
    mirror.take(10_000)
    return mirror


@given(st.lists(st.tuples(paints(), st.sampled_from([0, 1, 10_000])), min_size=1, max_size=20))
def test_the_changes_give_the_same_picture_however_little_is_sent_at_a_time(frames):
    mirror, sent = blank_mirror(), ""
    for paint, room in frames:
        mirror.paint(paint)
        sent += mirror.take(room)
    sent += mirror.take(10_000)
    assert not mirror.behind
    assert cells_after(sent) == cells_after("".join(paint for paint, _ in frames))


def test_only_the_latest_of_what_changed_is_sent():
    mirror = blank_mirror()
    mirror.paint("\x1b[2;1Hcount 100")
    mirror.take(10_000)
    for count in (101, 102, 107):
        mirror.paint(f"\x1b[2;1Hcount {count}")
    assert mirror.take(10_000) == "\x1b[2;9H7"


@pytest.mark.parametrize(
    ("environment", "answers", "rate"),
    [({}, False, RATE), (SSH, True, RATE), (SSH, False, BLIND_RATE), (SSH | {"TMUX": "socket"}, True, BLIND_RATE)],
)
def test_a_live_view_keeps_to_its_allowance(environment, answers, rate):
    now, frames = 0.0, 200
    flow = Flow(environment, lambda: now)
    for _ in range(frames):
        if answers:
            flow.received()
        flow.sent(5_000, receipt=flow.wants_receipts)
        now += flow.delay
    assert frames * 5_000 / now == pytest.approx(rate)


def test_bytes_are_in_flight_until_their_receipt_comes_or_is_given_up():
    now = 0.0
    flow = Flow({}, lambda: now)
    flow.sent(100, receipt=True)
    assert (flow.in_flight, flow.wants_receipts) == (0, False)  # this terminal may never answer
    flow.received()
    for size in (200, 300):
        flow.sent(size, receipt=flow.wants_receipts)
    assert flow.in_flight == 500
    flow.received()
    assert flow.in_flight == 300
    now += PATIENCE + 0.1
    assert flow.in_flight == 0


def test_the_app_waits_for_a_terminal_that_has_fallen_behind():
    with Terminal("open", STORED / "centered.nc") as terminal:
        terminal.wait_for("divergences.*gathered")
        terminal.answers, before, asked_at = False, len(terminal.received), time.monotonic()
        terminal.send("t5")
        terminal.wait_for("Log density")
        terminal.wait_until(lambda: terminal.screen.buffer[46][100].bg == "fcfcfa")
        pieces = re.findall(rb"(?s).*?\x1b\[6n", terminal.received[before:])
        windows = 1 + (time.monotonic() - asked_at) // PATIENCE  # a receipt that never comes frees its bytes
        assert 2 * WINDOW < sum(map(len, pieces)) < 1.5 * WINDOW * windows
