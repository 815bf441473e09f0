"""How much may be sent to the terminal, and when.

SSH buffers megabytes, so a write that returns says nothing of what the user has seen. Instead each
piece of output ends with a request for the cursor's position, and the answer is its receipt.
"""

import time
from collections import deque
from collections.abc import Callable, Mapping

RATE = 90_000  # bytes a second for a live view
BLIND_RATE = 24_000  # over SSH with no receipts from the far end; under 256 kbit/s
WINDOW = 8_000  # bytes sent and not yet shown
PATIENCE = 2.0  # seconds after which a receipt is taken for lost
_BURST = 0.1  # seconds of unused allowance that may be spent at once
_LONGEST_DEBT = 0.5  # so that a burst of keys does not freeze the live view afterwards


class Flow:
    def __init__(self, environment: Mapping[str, str], clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._remote = "SSH_CONNECTION" in environment
        # tmux and screen answer for themselves, on this side of the link.
        self._multiplexed = "TMUX" in environment or "STY" in environment
        self._answers = False
        self._awaited: deque[tuple[int, float]] = deque()  # (bytes, when sent)
        self._paid_at = clock()

    @property
    def wants_receipts(self) -> bool:
        """A terminal that has never answered is asked only now and then."""
        return self._answers or not self.awaiting

    @property
    def awaiting(self) -> int:
        """Bytes whose receipt is still to come."""
        while self._awaited and self._clock() - self._awaited[0][1] > PATIENCE:
            self._awaited.popleft()
        return sum(size for size, _ in self._awaited)

    @property
    def in_flight(self) -> int:
        return self.awaiting if self._answers else 0

    @property
    def delay(self) -> float:
        """Seconds until the live view may draw again within its allowance."""
        return max(0.0, self._paid_at - self._clock())

    def sent(self, size: int, *, receipt: bool) -> None:
        now = self._clock()
        if receipt:
            self._awaited.append((size, now))
        blind = self._remote and (self._multiplexed or not self._answers)
        start = min(max(self._paid_at, now - _BURST), now + _LONGEST_DEBT)
        self._paid_at = start + size / (BLIND_RATE if blind else RATE)

    def received(self) -> None:
        self._answers = True
        if self._awaited:
            self._awaited.popleft()
