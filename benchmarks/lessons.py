"""How often what each lesson takes for granted holds: `python benchmarks/lessons.py [--seeds N] [LESSON ...]`."""

from collections.abc import Iterator

import click
import numpy as np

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


@click.command()
@click.argument("lessons", nargs=-1)
@click.option("--seeds", default=50, show_default=True)
def main(lessons: tuple[str, ...], seeds: int) -> None:
    for lesson in lessons or BUILT_IN:
        for number, step in enumerate(load(lesson).steps, 1):
            if not step.expected:
                continue
            held, values = 0, []
            for run in runs_of(step, seeds):
                held += not exceptions(step.expected, run)
                values.append([figure.value(run) for figure in step.expected])
            spans = zip(step.expected, *np.quantile(values, (0, 0.5, 1), axis=0), strict=True)
            ranges = "; ".join(
                f"{figure} {middle:.3g} ({low:.3g} to {high:.3g})" for figure, low, middle, high in spans
            )
            print(f"{lesson} {number}: holds for {held} of {seeds} seeds. {ranges}", flush=True)


if __name__ == "__main__":
    main()
