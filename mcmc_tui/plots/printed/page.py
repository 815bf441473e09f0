"""Page: prose and tables, laid out for a screen or for a pipe."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from mcmc_tui.plots.canvas import Phrase
from mcmc_tui.plots.look import SIXTEEN_DARK, Ink, Look
from mcmc_tui.plots.tables import Column

Line = list[Phrase]

# Printed text lies on a background that we cannot know, so it keeps to colours that read on any.
PALETTE = replace(SIXTEEN_DARK, label="dim", axis="dim", draws="cyan", exact="bold", verdicts="green, yellow, bold red")

_WIDEST_PROSE = 100
_GAP = "  "


@dataclass(frozen=True)
class Page:
    """A screen gets what fits. A file or a pipe gets every row and column, whole."""

    width: int
    look: Look
    is_screen: bool = False

    @property
    def _room(self) -> int:
        return max(20, min(self.width, _WIDEST_PROSE))

    def prose(self, text: str, ink: int = Ink.PLAIN, mark: str = "") -> list[Line]:
        """`text` wrapped, and hung from `mark`."""
        mark = self.look.text(mark)
        lines = Text(self.look.text(text)).wrap(Console(), self._room - len(mark))
        return [[((" " * len(mark) if row else mark) + line.plain.rstrip(), ink)] for row, line in enumerate(lines)]

    def facts(self, facts: Iterable[str | None], ink: int) -> list[Line]:
        """With dots between them. A line breaks between facts, unless one alone is too long."""
        lines: list[str] = []
        for fact in filter(None, facts):
            if lines and cell_len(longer := self.look.text(f"{lines[-1]} · {fact}")) <= self._room:
                lines[-1] = longer
            else:
                lines.append(fact)
        return [row for line in lines for row in self.prose(line, ink)]

    def table(self, columns: Sequence[Column]) -> list[Line]:
        """Headings, then a line a row."""
        sized = [
            (column, replace(column, most=column.most if self.is_screen else 1000).width(self.look))
            for column in columns
        ]
        while self.is_screen and _extent(sized) > self.width and any(column.spare for column, _ in sized):
            sized.remove(max(sized, key=lambda entry: entry[0].spare))
        cells = [
            [
                (self._padded(text, width, column.left), ink)
                for text, ink in [(column.heading, Ink.LABEL), *column.cells]
            ]
            for column, width in sized
        ]
        return [list(row) for row in zip(*cells, strict=True)]

    def _padded(self, text: str, width: int, left: bool) -> str:
        text = self.look.text(text)
        spare = width - cell_len(text)
        if spare < 0:  # names differ most at their ends
            text = set_cell_size(text, width - width // 2 - 1) + self.look.text("…") + text[-(width // 2) :]
            return set_cell_size(text, width) + _GAP
        return (text + " " * spare if left else " " * spare + text) + _GAP


def _extent(sized: Sequence[tuple[Column, int]]) -> int:
    return sum(width + len(_GAP) for _, width in sized) - len(_GAP)


def on_the_point(numbers: Iterable[str]) -> list[Phrase]:
    """Padded so that, aligned to the right, their decimal points line up."""
    texts = list(numbers)
    decimals = [len(text) - text.find(".") if "." in text and "e" not in text else 0 for text in texts]
    most = max(decimals, default=0)
    return [
        (text + " " * (most - own) * ("e" not in text), Ink.PLAIN) for text, own in zip(texts, decimals, strict=True)
    ]
