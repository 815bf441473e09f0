"""The app's own themes, and which one suits a terminal."""

from dataclasses import replace

from textual.theme import BUILTIN_THEMES, Theme

DARK = Theme(
    name="dark",
    primary="#56b4e9",
    accent="#f0a830",
    foreground="#dde2e8",
    background="#13161b",
    surface="#1c2128",
    panel="#262c35",
    success="#3cc9a0",
    warning="#f0b429",
    error="#ff6b6b",
)
LIGHT = Theme(
    name="light",
    primary="#0072b2",
    accent="#c77700",
    foreground="#1f242b",
    background="#fcfcfa",
    surface="#f0f1ee",
    panel="#e2e5e6",
    success="#007a5a",
    warning="#9a5b00",
    error="#c01020",
    dark=False,
)
# These use the terminal's own background and sixteen colours.
TERMINAL_DARK = replace(BUILTIN_THEMES["ansi-dark"], primary="ansi_bright_cyan")
TERMINAL_LIGHT = BUILTIN_THEMES["ansi-light"]
THEMES = (DARK, LIGHT, TERMINAL_DARK, TERMINAL_LIGHT)


def theme_for(*, dark: bool, colours: int) -> str:
    on_dark, on_light = (TERMINAL_DARK, TERMINAL_LIGHT) if colours <= 16 else (DARK, LIGHT)
    return (on_dark if dark else on_light).name
