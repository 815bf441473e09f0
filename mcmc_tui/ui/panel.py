"""Panel: a strip between the view and the status line, such as a lesson."""

from textual.widget import Widget

from mcmc_tui.ui.scene import Scene


class Panel(Widget):
    """Its BINDINGS work wherever the focus is. Those with `show` are in the footer, under their `tooltip`."""

    DEFAULT_CSS = "Panel { height: auto; }"

    def show(self, scene: Scene) -> None:
        """Called with each new Scene, up to twenty times a second."""
