"""Files: what to open, and which part of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Files:
    paths: Sequence[Path]
    parameters: Sequence[str] = ()  # patterns; none means all
    discard: int = 0
