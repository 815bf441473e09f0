"""The real command, in terminals of several kinds, and every way of ending it."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from mcmc_tui import formats
from mcmc_tui.runs.recent import recent_runs
from tests.app.driving import NARROW, STORED, WIDE
from tests.app.terminal import COMMAND, PATIENCE, Terminal, cells_seen

ENDLESS = ("normal", "--sampler", "metropolis", "--engine", "numpy", "--warmup", 10, "--draws", 100_000, "--cores", 1)
# Any run is worth a copy and no checkpoint falls due, so a file can only come from the save on the way out.
SAVING_ONLY_AT_THE_END = [
    sys.executable,
    "-c",
    "from mcmc_tui.runs import keeper; keeper._WORTH_A_COPY, keeper._SHORTEST_INTERVAL = 0, 1e9\n"
    "from mcmc_tui.cli import main; main()",
]
ENDINGS = {
    "q": lambda terminal: terminal.send("q"),
    "ctrl+c": lambda terminal: terminal.send("\x03"),
    "ctrl+c in a dialog": lambda terminal: terminal.send(":\x03"),
    "hang-up": Terminal.hang_up,
    "SIGTERM": lambda terminal: terminal.process.terminate(),
}
VERDICT = "divergences.*gathered"


def opened(**options):
    return Terminal("open", STORED / "centered.nc", size=NARROW, **options)


def styles_sent(terminal):
    return {int(code) for codes in re.findall(rb"\x1b\[([\d;]+)m", terminal.received) for code in codes.split(b";")}


def rows_shown(terminal):
    found = re.search(r"sampling.* ([\d,]+)/\d", terminal.line(0))
    return int(found[1].replace(",", "")) if found else 0


def assert_ended(processes):
    _, alive = psutil.wait_procs(processes, PATIENCE / 6)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_ending_saves_the_run_first_and_leaves_no_worker(ending):
    with Terminal(*ENDLESS, size=NARROW, command=SAVING_ONLY_AT_THE_END) as terminal:
        terminal.wait_until(lambda: rows_shown(terminal))
        rows, workers = rows_shown(terminal), psutil.Process(terminal.process.pid).children(recursive=True)
        assert workers and not recent_runs()
        ENDINGS[ending](terminal)
        assert (terminal.process.wait(PATIENCE) if ending == "hang-up" else terminal.wait_for_exit()) == 0
    (run,) = recent_runs()
    assert max(chain.rows for chain in formats.read(run.path).chains) >= rows
    assert ending == "hang-up" or str(run.path).encode() in terminal.received.split(b"\x1b[?1049l")[-1]
    assert_ended(workers)


def test_a_worker_that_hangs_dies_with_an_app_that_is_killed():
    Path("model.py").write_text("ndim = 1\ndef log_prob(x):\n    open('ran', 'w')\n    while True: pass\n")
    with Terminal("model.py", "--engine", "numpy", "--cores", 1, size=NARROW) as terminal:
        terminal.wait_until(Path("ran").exists)
        workers = psutil.Process(terminal.process.pid).children(recursive=True)
        terminal.process.kill()
        assert workers and terminal.process.wait() == -signal.SIGKILL
        assert_ended(workers)


def test_with_no_terminal_it_points_to_run():
    done = subprocess.run(COMMAND, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "needs a terminal" in done.stderr and "mcmc-tui run" in done.stderr


def test_no_color_sends_no_colour_and_keeps_chains_and_divergences_apart():
    with Terminal("open", STORED / "centered.nc", size=WIDE, env={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for(VERDICT)
        terminal.wait_for(r"(?s)││1 .*││2 .*││3 .*││4 .*─×")
        terminal.send("F")
        terminal.wait_for("Findings")
    assert styles_sent(terminal) <= {*range(30), 39, 49}


def test_a_terminal_of_sixteen_colours_is_sent_no_others():
    with opened(env={"TERM": "xterm", "COLORTERM": ""}) as terminal:
        terminal.wait_for(VERDICT)
    assert 91 in styles_sent(terminal) and not {38, 48} & styles_sent(terminal)


@pytest.mark.parametrize("locale", ["C", "en_US.ISO-8859-1"])
def test_without_utf8_it_is_seven_bit_and_a_stray_byte_does_no_harm(locale):
    with opened(env={"LC_ALL": locale}) as terminal:
        terminal.wait_for(VERDICT)
        terminal.send("é".encode("latin-1") * 2)
        terminal.wait_until(lambda: terminal.send("4") or "Ranks" in terminal.text)
    assert terminal.received.isascii()


def test_a_resized_terminal_is_redrawn():
    with opened() as terminal:
        terminal.wait_for(VERDICT)
        terminal.resize(WIDE)
        terminal.wait_until(lambda: "Settings" in terminal.text and terminal.line(-1).endswith("q quit "))


def test_a_lesson_opens():
    with Terminal("learn", "1", size=NARROW) as terminal:
        terminal.wait_for(r"The islands · 1 of \d")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize("env", [{}, {"NO_COLOR": "1"}], ids=["colours", "none"])
def test_the_cells_sent_frame_by_frame_add_up_to_a_screen_drawn_afresh(env):
    run = ("open", STORED / "centered.nc")
    with Terminal(*run, env=env) as terminal, Terminal(*run, env=env) as untouched:
        terminal.wait_for(VERDICT)
        for keys, sign in (("k", "Trace · tau"), ("?", "─ Keys ─"), ("\x1b", "Trace · tau"), ("3", "Parallel")):
            terminal.send(keys)
            terminal.wait_until(
                lambda keys=keys, sign=sign: sign in terminal.text and ("─ Keys ─" in terminal.text) == (keys == "?")
            )
        terminal.send("1j")
        terminal.wait_until(
            lambda: not untouched.read(0) and cells_seen(terminal.screen) == cells_seen(untouched.screen)
        )
