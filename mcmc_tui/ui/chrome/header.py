"""The top line: what is being sampled or read, and how far it has got."""

import time
from collections.abc import Sequence

from mcmc_tui.plots.look import Ink
from mcmc_tui.runs.source import Phase, Progress
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.text import byte_size, counted, duration
from mcmc_tui.ui.chrome.sketch import ACCENT, Line, Piece, Sketch, spread, width_of
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.sitting.job import Job
from mcmc_tui.ui.sitting.pace import pace_text
from mcmc_tui.ui.sitting.sitting import Sitting

WAITING = (Phase.STARTING, Phase.COMPILING)
_AT_REST = {Phase.DONE: Ink.LABEL, Phase.STOPPED: Ink.NOTE, Phase.FAILED: Ink.PROBLEM}


class Header(Sketch):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting

    def lines(self, scene: Scene, width: int, height: int) -> Sequence[Line]:
        job = self._sitting.job
        progress = job.source.progress()
        title, *details = _description(job)
        left = [Piece(" " + self.shortened(title, max(12, width - 46)), Ink.STRONG)]
        right = [*_state(job, progress, bar=min(24, max(6, width // 9))), Piece(" ")]
        extras = [(left, Piece(f" · {detail}", Ink.LABEL)) for detail in details]
        extras[1:1] = [(right, Piece(f"  {remark} ", Ink.LABEL)) for remark in self._remarks(progress)]
        for side, piece in extras:
            if width_of([*left, piece, *right]) < width:
                side.append(piece)
        return [spread(left, right, width)]

    def _remarks(self, progress: Progress) -> list[str]:
        if progress.phase in _AT_REST or progress.phase in WAITING:
            return []
        pace = [pace_text(self._sitting.pace)] if self._sitting.run else []
        left = progress.seconds_left
        return pace + ([f"{duration(left)} left"] if left and left > 15 else [])


def _description(job: Job) -> list[str]:
    info, spec = job.trace.info, job.spec
    title = spec.target.name if spec else info.title or ", ".join(path.name for path in job.paths) or "mcmc-tui"
    sampler = spec.sampler if spec else info.sampler
    chains = spec.chains if spec else len(job.trace.chains)
    seed = spec.seed if spec else info.seed
    details = [
        SAMPLERS[sampler].title if sampler in SAMPLERS else sampler,
        "" if info.spec or spec else info.software,
        counted(chains, "walker" if info.dependent_chains else "chain") if chains else "",
        "" if seed is None else f"seed {seed}",
    ]
    return [title, *filter(None, details)]


def _state(job: Job, progress: Progress, bar: int) -> Line:
    phase = Phase.FAILED if job.source.error else progress.phase
    if phase in _AT_REST:
        return [Piece(phase, _AT_REST[phase]), Piece(f"  {counted(job.trace.draws, 'draw')} a chain")]
    if phase in WAITING:
        waited = time.monotonic() - job.started_at
        return [Piece(f"{phase} ", ACCENT), *_pulse(waited, bar), Piece(f" {waited:2.0f} s")]
    word = Piece(f"{phase} ", Ink.NOTE if phase is Phase.PAUSED else ACCENT)
    if not progress.total:
        return [word, Piece(f" {counted(job.trace.draws, 'draw')} a chain")]
    amount = byte_size if phase is Phase.LOADING else "{:,}".format
    total = amount(progress.total)
    filled = min(bar, bar * progress.done // progress.total)
    return [word, *_bar(0, filled, bar), Piece(f" {amount(progress.done):>{len(total)}}/{total}")]


def _bar(start: int, end: int, width: int) -> Line:
    return [Piece("─" * start, Ink.AXIS), Piece("━" * (end - start), ACCENT), Piece("─" * (width - end), Ink.AXIS)]


def _pulse(seconds: float, width: int) -> Line:
    """A mark that goes to and fro, for a wait of unknown length."""
    span = width - 3
    start = abs(int(seconds * 8 + span) % (2 * span) - span)
    return _bar(start, start + 3, width)
