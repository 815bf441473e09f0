"""The status line: the verdict on the draws, and beneath it what to do next."""

import textwrap
from collections.abc import Sequence

from mcmc_tui.diagnostics import Analysis, Finding
from mcmc_tui.diagnostics.rounding import ess_text, rhat_text
from mcmc_tui.plots.look import Ink
from mcmc_tui.runs.source import Phase
from mcmc_tui.text import counted
from mcmc_tui.ui.chrome.sketch import Line, Piece, Sketch, hint, width_of
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.sitting.sitting import Sitting

_BEFORE_DRAWS = {
    Phase.STARTING: "Starting the chains.",
    Phase.COMPILING: "Compiling to machine code. A built-in sampler needs this only once.",
    Phase.LOADING: "Reading the draws.",
    Phase.FOLLOWING: "Waiting for the first draws after warmup.",
    Phase.WARMUP: "Warming up: the sampler is tuning itself, and these draws are not kept.",
    Phase.PAUSED: "Paused in warmup.",
}


def remedied(findings: Sequence[Finding]) -> Finding | None:
    return next((finding for finding in findings if finding.remedy), None)


def paired(findings: Sequence[Finding]) -> Finding | None:
    return next((finding for finding in findings if finding.pair), None)


class Status(Sketch):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self.message: Piece | None = None  # takes the place of the second line for a while

    def lines(self, scene: Scene, width: int, height: int) -> Sequence[Line]:
        first, second = self._verdict(scene), self._next_steps(scene, width)
        if self.message:
            wrapped = textwrap.wrap(self.message.text, max(1, width - 4))
            rows = [[self.message._replace(text=f"   {row}")] for row in wrapped]
            return [first, *rows] if len(rows) < 2 else rows
        return [first, second]

    def _verdict(self, scene: Scene) -> Line:
        job, analysis = self._sitting.shown, scene.analysis
        if not job.has_draws:
            phase = job.source.progress().phase
            phase = Phase.FOLLOWING if job.paths and phase is Phase.STARTING else phase
            waiting = "" if job.source.error else _BEFORE_DRAWS.get(phase)
            return [Piece(f" · {waiting or 'There are no draws.'}", Ink.LABEL)]
        if analysis and analysis.findings:
            finding = analysis.findings[0]
            mark, ink = ("✗", Ink.PROBLEM) if finding.is_problem else ("!", Ink.NOTE)
            return [Piece(f" {mark} ", ink, "F"), Piece(finding.headline, ink, "F")]
        if not analysis or not analysis.summary.defined.size:
            return [Piece(" · Checking the draws.", Ink.LABEL)]
        verdict = Piece(" ✓ No problems found. ", Ink.GOOD) if job.judged else Piece(" · So far: ")
        return [verdict, Piece(_figures(scene, analysis), Ink.LABEL)]

    def _next_steps(self, scene: Scene, width: int) -> Line:
        findings = scene.analysis.findings if scene.analysis and self._sitting.shown.has_draws else []
        remark = self._sitting.job.source.progress().remark
        offers: list[Line] = [[Piece(self.shortened(remark, width - 6) + "  ", Ink.NOTE)]] if remark else []
        if (finding := remedied(findings)) and finding.remedy:
            offers.append(hint("f", finding.remedy.label))
        if paired(findings):
            offers.append(hint("p", "show where"))
        if findings:
            offers.append(hint("F", f"read all {len(findings)} findings" if findings[1:] else "read why"))
        offers += [[Piece(note + "  ", Ink.LABEL, "F")] for note in scene.trace.info.notes[:1]]
        line = [Piece("   ")]
        for offer in offers:
            if len(line) == 1 or width_of([*line, *offer]) <= width + 2:
                line += offer
        return line


def _figures(scene: Scene, analysis: Analysis) -> str:
    summary, divergences = analysis.summary, scene.trace.total("diverging")
    figures = [f"ESS {ess_text(summary.ess[summary.defined].min())} or more"]
    if not summary.dependent_chains:
        figures.insert(0, f"R-hat up to {rhat_text(summary.rhat[summary.defined].max())}")
    if divergences is not None:
        figures.append(counted(divergences, "divergence"))
    return ", ".join(figures) + "."
