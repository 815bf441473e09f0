"""The findings panel: each thing that is wrong with the run, its evidence and its next step."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from mcmc_tui.diagnostics import Finding
from mcmc_tui.ui.dialogs.dialog import Dialog, plain
from mcmc_tui.ui.scene import Scene

Step = Callable[[Finding], None]
_CLEAN = (
    "No problems found. The checks cover divergences, R-hat, effective sample size, stuck chains, energy, "
    "tree depth, acceptance and heavy tails. They cannot see a region that no chain has reached."
)


class Findings(Dialog[None]):
    """It stays live as the run goes on. One finding is in hand, and the keys act on that one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Go to the next finding"),
        Binding("up,k", "move(-1)", "Go to the finding before"),
        Binding("pagedown", "page(1)"),
        Binding("pageup", "page(-1)"),
        Binding("f", "fix", "Apply this finding's remedy, and compare"),
        Binding("p,enter", "point", "Show where this finding lies"),
        Binding("q,F", "dismiss"),
    ]

    def __init__(self, scene: Scene, fix: Step, point: Step) -> None:
        super().__init__("Findings", "up/down move · esc close")
        self._scene = scene
        self._fix, self._point = fix, point
        self._code = ""  # of the finding in hand
        self._page = VerticalScroll(can_focus=False)
        self._shown: object = None

    @property
    def findings(self) -> list[Finding]:
        return self._scene.analysis.findings if self._scene.analysis else []

    @property
    def in_hand(self) -> Finding | None:
        return min(self.findings, key=lambda finding: finding.code != self._code, default=None)

    def body(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self.show(self._scene)

    def show(self, scene: Scene) -> None:
        self._scene = scene
        state = (self.findings, self._code, scene.trace.info.notes, bool(scene.trace.draws))
        if state == self._shown or not self._page.is_attached:
            return
        self._shown, texts = state, self._texts()
        cards = list(self._page.query(Static))
        if missing := [Static(classes="finding") for _ in texts[len(cards) :]]:
            self._page.mount_all(missing)
        for place, card in enumerate(cards + missing):
            card.display = place < len(texts)
            card.update(texts[place] if card.display else "")
            card.set_class(self.findings[place : place + 1] == [self.in_hand], "-in-hand")

    def action_move(self, step: int) -> None:
        if finding := self.in_hand:
            place = self.findings.index(finding) + step
            if 0 <= place < len(self.findings):
                self._code = self.findings[place].code
                self.show(self._scene)
                self._page.scroll_to_widget(self._page.children[place], animate=False)
                return
        self._page.scroll_relative(y=3 * step, animate=False)

    def action_page(self, step: int) -> None:
        self._page.scroll_relative(y=step * self._page.size.height, animate=False)

    def action_fix(self) -> None:
        if (finding := self.in_hand) and finding.remedy:
            self.answer(None)
            self._fix(finding)

    def action_point(self) -> None:
        if (finding := self.in_hand) and (finding.pair or finding.parameters):
            self.answer(None)
            self._point(finding)

    def _texts(self) -> list[Content]:
        judged = self._scene.analysis and self._scene.trace.draws
        none = plain(_CLEAN if judged else "There are no draws to judge yet.")
        notes = [plain(note, "dim") for note in self._scene.trace.info.notes]
        return ([_card(finding, finding is self.in_hand) for finding in self.findings] or [none]) + notes


def _card(finding: Finding, in_hand: bool) -> Content:
    mark, style = ("✗", "bold $error") if finding.is_problem else ("!", "bold $warning")
    lines = [plain(f"{mark} {finding.headline}", style), plain(finding.evidence, "dim"), plain(finding.advice)]
    offers = {"f": finding.remedy and finding.remedy.label, "p": (finding.pair or finding.parameters) and "show where"}
    keys = [Content.assemble((key, "bold"), " ", plain(words)) for key, words in offers.items() if words]
    if keys:
        lines.append(Content("   ").join(keys).stylize("$primary" if in_hand else "dim"))
    return Content("\n").join(lines)
