"""How often what each lesson takes for granted holds: `python benchmarks/lessons.py [--seeds N] [LESSON ...]`."""

from collections.abc import Iterator

import click
import numpy as np
from tables import print_table

from mcmc_tui.diagnostics import analyse
from mcmc_tui.lessons import BUILT_IN
from mcmc_tui.lessons.figures import Evidence, exceptions
from mcmc_tui.lessons.lesson import Step
from mcmc_tui.runs.executors import Inline
from mcmc_tui.runs.run import sample_here
from mcmc_tui.runs.sweep import Sweep
from mcmc_tui.ui.lessons.choosing import load


def runs_of(step: Step, seeds: int) -> Iterator[Evidence]:
    for seed in range(seeds):
        spec, scan = step.run.spec().changed({"seed": 1000 + 100 * seed}), None
        if step.sweep:
            sweep = Sweep(spec, step.sweep.vary, step.sweep.values, step.sweep.repeats)
            sweep.work(Inline())
            scan = sweep.scan()
        trace = sample_here(spec)
        yield Evidence(trace, analyse(trace), scan)


def rows(lesson: str, seeds: int) -> Iterator[tuple[str, str, str]]:
    for number, step in enumerate(load(lesson).steps, 1):
        if not step.expected:
            continue
        held, values = 0, []
        for run in runs_of(step, seeds):
            held += not exceptions(step.expected, run)
            values.append([figure.value(run) for figure in step.expected])
        ranges = []
        for figure, span in zip(step.expected, np.quantile(values, (0, 0.5, 1), axis=0).T, strict=True):
            low, middle, high = map(figure.written, span)
            ranges.append(f"{figure} {middle} ({low} to {high})")
        yield f"{lesson} {number}", f"{held} of {seeds}", "; ".join(ranges)


@click.command()
@click.argument("lessons", nargs=-1)
@click.option("--seeds", default=20, show_default=True)
def main(lessons: tuple[str, ...], seeds: int) -> None:
    table = (row for lesson in lessons or BUILT_IN for row in rows(lesson, seeds))
    print_table(["Step", "Seeds that hold", "Median (range)"], table)


if __name__ == "__main__":
    main()
