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
from mcmc_tui.ui.link.mirror import cells_of
from mcmc_tui.ui.seven_bit import SevenBit, seven_bit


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
        if canvas.look != earlier.look:
            self._ink_styles, self._pens = [], []
        is_new = canvas.cells.shape != earlier.cells.shape or canvas.look != earlier.look
        changes = ((row, 0, canvas.width) for row in range(canvas.height)) if is_new else canvas.changes(earlier)
        spans = [Region(column, row, width, 1) for row, column, width in changes]
        # A subclass of Canvas has more to show than cells and inks.
        if spans and not (type(canvas) is type(earlier) is Canvas and self._sent_directly(spans)):
            self.refresh(*([] if is_new else spans))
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
            own = self.rich_style  # slow to work out
            self._ink_styles = [own + Style.parse(style) for style in self.canvas.look.palette.styles]
        return self._ink_styles

    def _link(self) -> LinkDriver | None:
        """The way to the terminal, if nothing can be in front of this widget. Textual's costs more than plotting."""
        driver, screen = self.app._driver, self.screen
        if isinstance(driver, LinkDriver) and screen is self.app.screen and self.is_on_screen:
            place = screen.find_widget(self)
            return driver if place.clip.contains_region(place.region) else None
        return None

    def _refresh_border(self, row: int) -> None:
        """Setting `border_title` would render every row of every pane near it."""
        self._styles_cache.clear()
        if not self.styles.border_top[0]:
            return
        if link := self._link():
            place = self.region
            (strip,) = self.render_lines(Region(0, row + 1, place.width, 1))
            link.put(place.x, place.y + row + 1, cells_of(strip.render(self.app.console)))
        else:
            self.refresh()

    def _sent_directly(self, spans: list[Region]) -> bool:
        app, canvas, place, link = self.app, self.canvas, self.content_region, self._link()
        if not link or place.size != (canvas.width, canvas.height):
            return False
        filters = self.get_line_filters()
        if not self._pens:
            samples = [Segment(" ", style) for style in self._styles_by_ink()]
            for line_filter in filters:
                samples = line_filter.apply(samples, self.background_colors[1])
            system = app.console._color_system or ColorSystem.TRUECOLOR
            self._pens = [Strip.render_ansi(sample.style or Style(), system) for sample in samples]
        is_seven_bit = any(isinstance(each, SevenBit) for each in filters)
        for column, row, width, _ in spans:
            at = row, slice(column, column + width)
            texts, pens = canvas.cells[at].tolist(), map(self._pens.__getitem__, canvas.inks[at].tolist())
            link.put(
                place.x + column,
                place.y + row,
                zip(map(seven_bit, texts) if is_seven_bit else texts, pens, strict=True),
            )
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
