"""Frame: a widget that holds a Canvas in a border, and sends the terminal only the cells that changed."""

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.style import Style as ContentStyle
from textual.widget import Widget

from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import ASCII, Look


class Frame(Widget):
    DEFAULT_CSS = """
    Frame {
        width: 1fr;
        height: 1fr;
        border: round $foreground 25%;
        border-title-color: $foreground;
        border-subtitle-color: $text-muted;
        background: $background;
        &:focus { border: round $primary; border-title-style: bold; }
        &.-ascii { border: ascii $foreground 25%; }
        &.-ascii:focus { border: ascii $primary; }
    }
    """
    ALLOW_MAXIMIZE = True
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.canvas = Canvas(0, 0, Look())
        self._ink_styles: list[Style] = []
        self._heading: object = None

    def set_heading(self, text: str, look: Look) -> None:
        if (heading := (text, look.glyphs, self.size.width)) != self._heading:
            self._heading = heading
            self.set_class(look.glyphs is ASCII, "-ascii")
            self.border_title = Content(Canvas(0, 0, look).fitted(text, self.size.width - 4))

    def put(self, canvas: Canvas) -> None:
        earlier, self.canvas = self.canvas, canvas
        if canvas.cells.shape != earlier.cells.shape or canvas.look != earlier.look:
            self._ink_styles = []
            self.refresh()
        elif spans := [Region(column, row, width, 1) for row, column, width in canvas.changes(earlier)]:
            self.refresh(*spans)
        if (canvas.caption, canvas.width, canvas.look) != (earlier.caption, earlier.width, earlier.look):
            self.border_subtitle = _subtitle(canvas)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._ink_styles = []

    def render_line(self, y: int) -> Strip:
        canvas, width = self.canvas, self.size.width
        if not self._ink_styles:
            self._ink_styles = [self.rich_style + Style.parse(style) for style in canvas.look.palette.styles]
        styles = self._ink_styles
        if y >= canvas.height or not canvas.width:
            return Strip.blank(width, styles[0])
        strip = Strip([Segment(text, styles[ink]) for text, ink in canvas.runs(y)], canvas.width)
        return strip if canvas.width == width else strip.adjust_cell_length(width, styles[0])


def _subtitle(canvas: Canvas) -> Content:
    """As many of the caption's phrases as fit, the first always. Where room is short, their colour is the legend."""
    room, gap, phrases = canvas.width - 4, 2, canvas.caption
    parts: list[Content] = []
    if sum(cell_len(text) + gap for text, _ in phrases) > room + gap:
        gap, phrases = 1, [(text.removeprefix("━ "), ink) for text, ink in phrases]
    for text, ink in phrases:
        if not parts or cell_len(canvas.look.text(text)) <= room:
            style = ContentStyle.from_rich_style(Style.parse(canvas.look.palette.styles[ink]))
            parts.append(Content.styled(canvas.fitted(text, room), style))
            room -= parts[-1].cell_length + gap
    return Content(" " * gap).join(parts)
