"""Frame: a widget that holds a Canvas in a border, and sends the terminal only the cells that changed."""

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.style import Style as ContentStyle
from textual.widget import Widget

from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import ASCII, Look
from mcmc_tui.ui.link.driver import LinkDriver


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
        self._pens: list[str] = []  # the SGR parameters of each ink
        self._heading: object = None

    def set_heading(self, text: str, look: Look) -> None:
        if (heading := (text, look.glyphs, self.size.width)) != self._heading:
            self._heading = heading
            self.set_class(look.glyphs is ASCII, "-ascii")
            self._border_title = Content(Canvas(0, 0, look).fitted(text, self.size.width - 4))
            self._refresh_border(-1)

    def put(self, canvas: Canvas) -> None:
        earlier, self.canvas = self.canvas, canvas
        if canvas.cells.shape != earlier.cells.shape or canvas.look != earlier.look:
            self._ink_styles, self._pens = [], []
            self.refresh()
        elif spans := [Region(column, row, width, 1) for row, column, width in canvas.changes(earlier)]:
            if not (type(canvas) is type(earlier) is Canvas and self._sent_directly(spans)):
                self.refresh(*spans)
        if (canvas.caption, canvas.width, canvas.look) != (earlier.caption, earlier.width, earlier.look):
            self._border_subtitle = _subtitle(canvas)
            self._refresh_border(self.size.height)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._ink_styles, self._pens = [], []

    def render_line(self, y: int) -> Strip:
        canvas, width, styles = self.canvas, self.size.width, self._styles_by_ink()
        if y >= canvas.height or not canvas.width:
            return Strip.blank(width, styles[0])
        strip = Strip([Segment(text, styles[ink]) for text, ink in canvas.runs(y)], canvas.width)
        return strip if canvas.width == width else strip.adjust_cell_length(width, styles[0])

    def _styles_by_ink(self) -> list[Style]:
        if not self._ink_styles:
            self._ink_styles = [self.rich_style + Style.parse(style) for style in self.canvas.look.palette.styles]
        return self._ink_styles

    def _refresh_border(self, row: int) -> None:
        """Setting `border_title` would render every row again."""
        self.refresh(Region(-1, row, self.outer_size.width, 1))

    def _sent_directly(self, spans: list[Region]) -> bool:
        """Hand the cells to the link, if nothing can be in front of them. Rendering them costs more than plotting."""
        app, canvas, driver = self.app, self.canvas, self.app._driver
        if not (isinstance(driver, LinkDriver) and self.screen is app.screen and self.is_on_screen):
            return False
        place = self.content_region
        if place.size != (canvas.width, canvas.height) or not self.screen.find_widget(self).clip.contains_region(place):
            return False
        if not self._pens:
            samples = [Segment(" ", style) for style in self._styles_by_ink()]
            for line_filter in self.get_line_filters():
                samples = line_filter.apply(samples, self.background_colors[1])
            system = app.console._color_system or ColorSystem.TRUECOLOR
            self._pens = [Strip.render_ansi(sample.style or Style(), system) for sample in samples]
        for column, row, width, _ in spans:
            at = row, slice(column, column + width)
            pens = map(self._pens.__getitem__, canvas.inks[at].tolist())
            driver.put(place.x + column, place.y + row, zip(canvas.cells[at].tolist(), pens, strict=True))
        self._styles_cache.clear()
        return True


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
