"""How the app feels: start-up, frames, keys, slow links and leaks. Run `python benchmarks/app.py [PART ...]`.

Each figure is taken from outside: the real command runs on a 160x48 pseudo-terminal, its output is recorded
with times, and an emulator replays the recording afterwards to find when a thing came on the screen.
"""

import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from mcmc_tui.ui.catalogue import TABS

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.app.terminal import Terminal

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
# Python keeps its bytecode, as it does for an installed package.
ENVIRONMENT = {"MCMC_TUI_DATA": str(FOLDER), "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(FOLDER / "pyc")}
ENDLESS = ("--seed", 1, "--thin", 20, "--warmup", 100, "--draws", 1_000_000)
FULL_SPEED = "+++"
SLOW_LINK = 256_000 // 8


class Recorder(Terminal):
    """Emulating takes longer than drawing, so it waits until the measuring is over."""

    def __init__(self, *arguments, env=None, **options):
        super().__init__(*arguments, env=ENVIRONMENT | (env or {}), **options)
        self.recording = None

    def show(self, data):
        if self.recording is None:
            super().show(data)
        else:
            self.recording.append((time.perf_counter(), data))
            self.send(b"\x1b[1;1R" * self.received[-len(data) - 3 :].count(b"\x1b[6n"))  # one may span two reads

    def record(self, seconds, keys=(), watch=lambda terminal: None):
        """Press `keys` at even intervals. Returns when each was pressed, and when what `watch` sees changed."""
        self.recording, pressed, cpu, started = [], [], self.cpu_seconds, time.perf_counter()
        while (passed := time.perf_counter() - started) < seconds:
            if len(pressed) < len(keys) and passed >= seconds * len(pressed) / len(keys):
                pressed.append(time.perf_counter())
                self.send(keys[len(pressed) - 1])
            self.read(0.002)
        self.core_share = (self.cpu_seconds - cpu) / passed
        self.byte_rate = sum(len(data) for _, data in self.recording) / passed
        recording, self.recording, self.answers = self.recording, None, False
        changes, seen = [], watch(self)
        for moment, data in recording:
            self.show(data)
            if (now := watch(self)) != seen:
                changes.append(moment)
                seen = now
        self.answers = True
        return pressed, changes

    def delays(self, keys, watch, gap=0.23):
        self.record(0.5)  # the app has been waiting for the emulator
        pressed, changes = self.record(gap * (len(keys) + 1), [*keys, ""], watch)  # time for the last to act
        return [next((change - press for change in changes if change > press), np.inf) for press in pressed[:-1]]

    @property
    def cpu_seconds(self):
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])


def report(what, figure, target):
    print(f"{what:<62}{figure:>44}   target: {target}", flush=True)


def chosen_row(terminal):
    return next((row for row in range(terminal.screen.lines) if terminal.screen.buffer[row][1].data == "▸"), None)


def first_title(terminal):
    return terminal.line(2)[36:48]


def count_in_header(terminal):
    return "".join(re.findall(r"[\d,]+/[\d,]+", terminal.line(0)))


def p95(delays):
    median, high = 1000 * np.quantile(delays, [0.5, 0.95], method="inverted_cdf")
    return f"{high:.0f} ms (median {median:.0f})"


def start_once(env=None):
    with Recorder("--seed", 1, env=env) as terminal:
        terminal.wait_until(lambda: b"Settings" in terminal.received)
        painted = terminal.arrived_at - terminal.started_at
        terminal.wait_until(lambda: re.search(r"(warmup|sampling).* [1-9][\d,]*/", terminal.line(0)))
        return painted, terminal.arrived_at - terminal.started_at


def start():
    painted, drawn = map(statistics.median, zip(*(start_once() for _ in range(5)), strict=True))
    report("first paint, median of 5", f"{painted:.2f} s", "1 s")
    report("first draws on screen, median of 5", f"{drawn:.2f} s", "2.5 s")
    report("first draws with nothing compiled", f"{start_once({'MCMC_TUI_CACHE': str(FOLDER)})[1]:.1f} s", "10 s")


def frames():
    with Recorder("--seed", 1) as terminal:
        terminal.wait_for("warmup ━")
        seconds = 8
        _, changes = terminal.record(seconds, watch=count_in_header)
        report("frames a second in a default run", f"{len(changes) / seconds:.1f}", "20")
        report("share of a core", f"{terminal.core_share:.0%}", "30%")
        report("output", f"{terminal.byte_rate / 1000:.0f} kB/s", "100 kB/s")
        terminal.wait_for("done")
        terminal.record(3)
        terminal.record(seconds)
        report(
            "share of a core and output when idle", f"{terminal.core_share:.1%}, {terminal.byte_rate:.0f} B/s", "none"
        )


def keys():
    for number, slug in enumerate(TABS, 1):
        with Recorder(*ENDLESS) as terminal:
            terminal.wait_for("sampling")
            terminal.send(f"{FULL_SPEED}{number}")
            moves = terminal.delays("jk" * 20, chosen_row)
            other = 1 + (number == 1)
            turns = terminal.delays(f"{other}{number}" * 40, first_title)[1::2]
            report(f"{slug} at full speed: next parameter; opening it (p95)", f"{p95(moves)}; {p95(turns)}", "50 ms")


def parameters():
    np.save(FOLDER / "wide.npy", np.random.default_rng(1).normal(size=(4, 200, 10_000)))
    with Recorder("open", FOLDER / "wide.npy", "--view", "summary") as terminal:
        terminal.wait_for(r"x\[1\] +\d")
        terminal.send("1")
        pages = terminal.delays(["\x1b[6~"] * 40, lambda terminal: terminal.line(-6)[:14] + terminal.line(2))
        terminal.send("2/")
        typing = terminal.delays(list("123\x7f\x7f\x7f") * 7, lambda terminal: terminal.line(-4)[:20])
        report("10,000 parameters: a page down; a letter of a search (p95)", f"{p95(pages)}; {p95(typing)}", "50 ms")


def link():
    with Recorder(*ENDLESS, bytes_a_second=SLOW_LINK) as terminal:
        terminal.wait_for("sampling")
        terminal.send(FULL_SPEED)
        slowest = max(terminal.delays("jk" * 6, chosen_row, gap=1.5))
        terminal.record(1)
        asked = time.perf_counter()
        terminal.send("q")
        terminal.wait_until(lambda: b"\x1b[?1049l" in terminal.received[-2000:])
        report("at 256 kbit/s: slowest key; quit", f"{slowest:.2f} s; {time.perf_counter() - asked:.2f} s", "1 s")


def reruns():
    with Recorder("--seed", 1) as terminal:
        terminal.wait_for("warmup")
        terminal.send(FULL_SPEED)
        app, usage = psutil.Process(terminal.process.pid), {}
        for seed in range(2, 552):
            terminal.send("n")
            terminal.wait_until(lambda seed=seed: re.search(f"seed {seed} .*done", terminal.line(0)))
            if seed in (51, 551):
                terminal.record(2)
                family = [app, *app.children(recursive=True)]
                usage[seed] = sum(each.memory_info().rss for each in family) >> 20, app.num_threads(), len(family)
        for what, before, after in zip(("memory in MiB", "threads", "processes"), *usage.values(), strict=True):
            report(f"500 reruns after 50: {what}", f"{before} -> {after}", "flat")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, frames, keys, parameters, link, reruns)}
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with SCRATCH:
        start_once()  # compiles what is not compiled yet
        for name in sys.argv[1:] or parts:
            parts[name]()
