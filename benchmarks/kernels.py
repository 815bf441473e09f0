"""What each sampler pays for an evaluation, what a second core gives, and what the idle recording hook costs."""

import multiprocessing
import os
import tempfile
import time

from tables import print_table

from mcmc_tui.runs.executors import Threads
from mcmc_tui.runs.run import Run
from mcmc_tui.runs.spec import plan
from mcmc_tui.runs.task import open_chain, program_for
from mcmc_tui.samplers import SAMPLERS, tape

TARGETS = {"eight-schools-noncentered": 5000, "logistic": 20}  # and how many rows make a timing


def timer(target, sampler):
    """A function that gives the kernel's nanoseconds for each evaluation, over the same rows each time."""
    spec = plan(target, sampler, seed=1, warmup=300)
    chain = open_chain(program_for(spec, ""), spec, 0, None)
    while chain.row < spec.warmup:
        chain.advance(spec.warmup)
    state, rows = chain.snapshot(), chain.program.new_rows(TARGETS[target])

    def nanoseconds():
        chain.restore(state)
        started = time.thread_time_ns()
        chain.program.kernel(chain.walker, chain.sampler.workspace, chain.rng, rows, 1, False)
        return float((time.thread_time_ns() - started) / rows.outcomes["evaluations"].sum())

    return nanoseconds


def least(measure, repeats=15):
    return min(measure() for _ in range(repeats))


def seconds_on(cores, spec):
    with Threads(cores) as workers:
        started = time.perf_counter()
        Run(spec, workers).work()
        return time.perf_counter() - started


def speedup(target, settings, draws):
    spec = plan(target, None, settings, seed=1, draws=draws)
    one, two = map(min, zip(*[(seconds_on(1, spec), seconds_on(2, spec)) for _ in range(7)], strict=True))
    return [f"{target}, {draws:,} draws", one, two, one / two]


def time_nuts(has_hook, cache):
    os.environ["MCMC_TUI_CACHE"] = cache
    if not has_hook:
        tape.is_recording.__code__ = (lambda tape: False).__code__  # the compiler then drops every `note`
    return least(timer("eight-schools-noncentered", "nuts"), 150)


def hook_cost():
    with tempfile.TemporaryDirectory() as folder:
        times = {True: [], False: []}
        for has_hook in (True, False) * 4:
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                times[has_hook].append(pool.apply(time_nuts, (has_hook, f"{folder}/{has_hook}")))
    return min(times[True]) / min(times[False]) - 1


def main():
    costs = ([sampler, *(least(timer(target, sampler)) for target in TARGETS)] for sampler in SAMPLERS)
    print_table(["ns an evaluation", *TARGETS], costs)
    print()
    runs = [
        ("eight-schools-noncentered", {}, 10_000),
        ("eight-schools-noncentered", {}, 100_000),
        ("normal", {"dim": 100}, 2000),
        ("normal", {"dim": 100}, 20_000),
        ("logistic", {}, 2000),
    ]
    print_table(["Run", "One core, s", "Two cores, s", "Ratio"], (speedup(*run) for run in runs))
    print(f"\nThe recording hook, while off, adds {hook_cost():.1%} to NUTS on eight schools.")


if __name__ == "__main__":
    main()
