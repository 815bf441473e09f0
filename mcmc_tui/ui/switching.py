"""How often Python's threads take turns, which decides how soon a key shows."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

WHILE_WAITING = 0.0005  # seconds for which a thread of diagnostics may keep a key waiting
WHILE_PAINTING = 0.02  # and for which the screen may keep that thread waiting


@contextmanager
def switching_every(seconds: float) -> Iterator[None]:
    earlier = sys.getswitchinterval()
    sys.setswitchinterval(seconds)
    try:
        yield
    finally:
        sys.setswitchinterval(earlier)
