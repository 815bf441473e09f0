"""How the chains of a followed run are getting on: progress, time left, and which have gone quiet."""

from dataclasses import dataclass

from mcmc_tui.diagnostics.wording import chains_named
from mcmc_tui.formats.reader import Reader
from mcmc_tui.runs.source import Phase, Progress
from mcmc_tui.text import duration
from mcmc_tui.trace import ChainTrace, Trace

QUIET_SECONDS = 30.0
# A slow chain is quiet only once it has paused this many times as long as it usually does.
_USUAL_PAUSES = 5
# The pace that we see replaces the one that the file implies after this long.
_SECONDS_TO_JUDGE = 2.0


@dataclass
class _Watch:
    """One chain, since we first saw it grow."""

    rows: int
    grew_at: float
    seconds_a_row: float | None
    rows_left: int | None = None
    is_finished: bool = False
    first: tuple[int, float] | None = None
    growths: int = 0

    def see(self, rows: int, now: float) -> None:
        if rows == self.rows:
            return
        self.rows, self.grew_at = rows, now
        self.first = self.first or (rows, now)
        self.growths += 1
        if rows > self.first[0] and (now - self.first[1] >= _SECONDS_TO_JUDGE or not self.seconds_a_row):
            self.seconds_a_row = (now - self.first[1]) / (rows - self.first[0])

    def is_quiet(self, now: float) -> bool:
        # Buffered files and checkpoints bring many rows at a time.
        between = (self.grew_at - self.first[1]) / (self.growths - 1) if self.first and self.growths > 1 else 0.0
        return now - self.grew_at > max(QUIET_SECONDS, _USUAL_PAUSES * max(between, self.seconds_a_row or 0.0))


class Growth:
    def __init__(self) -> None:
        self._watches: dict[ChainTrace, _Watch] = {}

    def see(self, readers: list[Reader], now: float) -> None:
        """Call after each pass over the files. `now` is the time since the epoch."""
        self._watches = {chain: self._watch(reader, chain, now) for reader in readers for chain in reader.chains}

    def _watch(self, reader: Reader, chain: ChainTrace, now: float) -> _Watch:
        assert reader.header
        info = reader.header.info
        watch = self._watches.get(chain) or _Watch(chain.rows, min(now, reader.stamp.modified), reader.seconds_a_row)
        watch.see(chain.rows, now)
        if info.planned_draws is not None:
            warmup = chain.warmup if chain.draws else info.planned_warmup or 0
            watch.rows_left = max(0, warmup + info.planned_draws - chain.rows)
        watch.is_finished = info.complete or watch.rows_left == 0
        return watch

    def progress(self, trace: Trace, now: float) -> Progress:
        info, watches = trace.info, list(self._watches.values())
        done = sum(watch.rows for watch in watches) // max(1, len(watches))
        if info.complete:
            return Progress(Phase.DONE, done, done)
        total = None if info.planned_draws is None else (info.planned_warmup or 0) + info.planned_draws
        running = {index: watch for index, watch in enumerate(watches) if not watch.is_finished}
        # Unless it is told to save its warmup, Stan writes nothing all through it.
        unseen = [index for index, watch in running.items() if not watch.rows and not info.planned_warmup]
        quiet = [index for index, watch in running.items() if index not in unseen and watch.is_quiet(now)]
        remarks = [_quiet_remark(quiet, min(now - watches[index].grew_at for index in quiet))] if quiet else []
        if unseen:
            remarks.append(f"no draws yet from {chains_named(unseen)}: the warmup is not saved")
        if quiet and len(quiet) == len(running):
            return Progress(Phase.STOPPED, done, total, remark=remarks[0])
        phase = Phase.FOLLOWING if any(chain.draws for chain in trace.chains) else Phase.WARMUP
        moving = [watch for index, watch in running.items() if index not in quiet]
        return Progress(phase, done, total, _seconds_left(moving), "; ".join(remarks))


def _seconds_left(watches: list[_Watch]) -> float | None:
    """For the slowest chain, if the pace of each is known."""
    times = [watch.rows_left * watch.seconds_a_row for watch in watches if watch.rows_left and watch.seconds_a_row]
    return max(times) if times and len(times) == len(watches) else None


def _quiet_remark(chains: list[int], seconds: float) -> str:
    span = duration(seconds) if seconds < 2 * 86_400 else f"{seconds / 86_400:,.0f} days"
    return f"{chains_named(chains)} {'has' if len(chains) == 1 else 'have'} been quiet for {span}"
