"""What a pane may ask of the app."""

from dataclasses import dataclass

from textual.message import Message


@dataclass
class Chosen(Message):
    """Make this the Scene's parameter, and `partner` its partner if given."""

    parameter: str
    partner: str | None = None


@dataclass
class Replay(Message):
    """Replay the transition that gave this row. Both count from 0, and `row` counts warmup rows too."""

    chain: int
    row: int
