"""Draws and summaries as CSV, for R, pandas or a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Iterator

import numpy as np

from mcmc_tui.diagnostics.report import parameter_rows
from mcmc_tui.diagnostics.summary import Summary
from mcmc_tui.formats.atomic import PathLike, replacing
from mcmc_tui.formats.table_columns import as_cell
from mcmc_tui.trace import Trace

_VALUES_A_WRITE = 1 << 14


def save_draws(trace: Trace, path: PathLike, *, overwrite: bool = False) -> None:
    """A row for each draw after warmup, with every digit. The sampler's statistics end in `__`, as Stan's do."""
    trace = trace.snapshot()
    header = [".chain", ".iteration", *map(as_cell, trace.names), *(f"{name}__" for name in trace.statistic_names)]
    with replacing(path, overwrite) as file:
        file.write(_as_csv([header]))
        file.writelines(_draws(trace, max(1, _VALUES_A_WRITE // len(header))))


def save_summary(summary: Summary, path: PathLike, *, overwrite: bool = False) -> None:
    """A row for each parameter. What is undefined is an empty cell."""
    rows = parameter_rows(summary)
    header = ["parameter", *next(iter(rows.values()), ())]
    body = [[as_cell(name), *map(_defined, figures.values())] for name, figures in rows.items()]
    with replacing(path, overwrite) as file:
        file.write(_as_csv([header, *body]))


def _draws(trace: Trace, step: int) -> Iterator[bytes]:
    for number, chain in enumerate(trace.chains, 1):
        for start in range(chain.warmup, chain.rows, step):
            rows = np.hstack([chain.values[start : start + step], chain.statistics[start : start + step]]).tolist()
            numbered = enumerate(rows, start - chain.warmup + 1)
            yield "".join(f"{number},{draw},{','.join(map(repr, row))}\n" for draw, row in numbered).encode()


def _defined(value: object) -> object:
    return None if isinstance(value, float) and math.isnan(value) else value


def _as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
