"""How the Steps view feels: `python benchmarks/steps.py`. The real command runs on a 160x48 pseudo-terminal."""

import os
import re

from app import SCRATCH, Recorder, p95, report

CASES = (("donut", "nuts"), ("banana", "gibbs"), ("eight-schools-centered", "walnuts"), ("multimodal", "tempering"))


def picture(terminal):
    return terminal.screen.display[2:-3]


def draws(terminal):
    return re.findall(r"draws +([\d,]+)", "".join(picture(terminal)))


def measure(target, sampler):
    with Recorder(target, "--sampler", sampler, "--seed", 1, "--warmup", 300, "--draws", 20, "--view", "steps") as app:
        app.wait_for(r"done(?s:.*)beat by beat")
        app.send(" ")
        app.wait_for("paused")
        beats, wholes = app.delays(["\x1b[C"] * 30, picture), app.delays("\r" * 30, picture)
        report(f"{sampler} on {target}: next beat; next transition (p95)", f"{p95(beats)}; {p95(wholes)}", "50 ms")
        app.send("+++++ ")
        app.record(2)
        cpu, size, seconds = app.cpu_seconds, len(app.received), 4
        frames = len(app.record(seconds, watch=draws)[1]) / seconds
        share, output = (app.cpu_seconds - cpu) / seconds, (len(app.received) - size) / seconds / 1000
        report("  at top pace: frames a second; core; output", f"{frames:.0f}; {share:.0%}; {output:.0f} kB/s", "20")


if __name__ == "__main__":
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with SCRATCH:
        for case in CASES:
            measure(*case)
