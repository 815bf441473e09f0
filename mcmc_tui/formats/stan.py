"""The CSV files of CmdStan and RStan, one for each chain."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from mcmc_tui.formats.lines import Batch, decoded
from mcmc_tui.formats.numbers import RowParser, cells
from mcmc_tui.formats.reader import MOST_COLUMNS, Header, check_limit, fault
from mcmc_tui.formats.stan_header import Configuration, element_name
from mcmc_tui.formats.statistics import recognised
from mcmc_tui.formats.text_reader import TextReader

_TOTAL_TIME = re.compile(rb"#\s*([0-9]+\.?[0-9]*(?:e[-+]?[0-9]+)?) seconds \(Total\)")


class StanReader(TextReader):
    def read_header(self) -> list[Batch]:
        comments = []
        batches = self.lines.batches(self.stamp.size)
        for first, lines in batches:
            for index, line in enumerate(lines):
                if line.startswith(b"#"):
                    comments.append(decoded(line))
                elif line.strip():
                    self._start(Configuration(comments), cells(decoded(line), ","), first + index)
                    return _up_to_a_row(Batch(first + index + 1, lines[index + 1 :]), batches)
        return []

    def _start(self, configuration: Configuration, titles: list[str], line: int) -> None:
        if (method := configuration.text("method", "sample")) not in ("sample", "generate_quantities"):
            raise fault(self.path, f"it is the output of Stan's {method} method, and holds no Markov chain.")
        if method == "sample" and "lp__" not in titles:
            raise fault(self.path, "Stan's column titles, which begin with lp__, should be here.", line)
        check_limit(self.path, len(titles), MOST_COLUMNS, "columns")
        parameters = [column for column, title in enumerate(titles) if not title.endswith("__")]
        if not parameters:
            raise fault(self.path, "there is no column for a parameter.", line)
        names = [element_name(titles[column]) for column in parameters]
        chosen = self.selection.columns(names)
        # Without a sampler, Stan fills its columns with zeros.
        statistics = {} if configuration.is_fixed else recognised(title for title in titles if title.endswith("__"))
        columns = [parameters[index] for index in chosen], [titles.index(title) for title in statistics.values()]
        self._parser = RowParser(self.path, titles, sorted(columns[0] + columns[1]))
        self._values, self._statistics = (np.searchsorted(self._parser.wanted, part) for part in columns)
        self._configuration = configuration
        info = configuration.info()
        self._warmup_left = info.planned_warmup or 0
        self.header = Header([names[index] for index in chosen], list(statistics), info)
        self.header.shared = {**configuration.shared(), "parameters": names}
        # Some versions give the same id to all the chains of one process.
        if (configuration.count("num_chains") or 1) == 1:
            self.header.chain_id = configuration.text("id") or None
        self.new_chain()

    def add(self, batch: Batch) -> None:
        at = batch.first
        for is_row, group in itertools.groupby(batch.lines, _is_row):
            lines = list(group)
            if is_row:
                self._add_rows(lines, at)
            else:
                self._heed(lines)
            at += len(lines)

    def _add_rows(self, lines: list[bytes], first: int) -> None:
        rows = self._parser.parse(lines, range(first, first + len(lines)))
        warmup = min(self._warmup_left, len(rows))
        self._warmup_left -= warmup
        chain = self.chains[0]
        self.make_room(chain, chain.rows + len(rows), chain.rows + self.rows_ahead * 21 // 20)
        chain.append(rows.take(self._values, axis=1), rows.take(self._statistics, axis=1), warmup=warmup)

    def _heed(self, comments: list[bytes]) -> None:
        assert self.header
        for comment in comments:
            if comment.startswith(b"# Adaptation terminated"):
                self._warmup_left = 0
            elif match := _TOTAL_TIME.match(comment):
                self.header.info.sampling_seconds = float(match[1])

    def settle(self) -> None:
        assert self.header
        info, chain, configuration = self.header.info, self.chains[0], self._configuration
        planned = info.planned_draws
        info.complete = info.sampling_seconds is not None if planned is None else chain.draws >= planned
        done = chain.draws + (configuration.warmup / configuration.thin if chain.draws else chain.warmup)
        if done and configuration.started and self.stamp.modified > configuration.started:
            self.seconds_a_row = (self.stamp.modified - configuration.started) / done


def _is_row(line: bytes) -> bool:
    return line[:1] not in b"#" and not line.isspace()


def _up_to_a_row(batch: Batch, later: Iterator[Batch]) -> list[Batch]:
    """A wide model's first row, which tells how many there are, may be several batches on."""
    taken = [batch]
    while not any(map(_is_row, taken[-1].lines)) and (following := next(later, None)):
        # A dense metric runs to many megabytes of comments.
        taken[-1] = Batch(taken[-1].first, [line[:100] for line in taken[-1].lines])
        taken.append(following)
    return taken
