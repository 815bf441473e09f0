"""The real command on a pseudo-terminal, with an emulator at the far end of a link that may be slow."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress

import pyte

COMMAND = [sys.executable, "-m", "mcmc_tui"]
PATIENCE = 180  # seconds; a first start compiles, on a machine that may be busy
_NOT_INHERITED = ("NO_COLOR", "TMUX", "STY", "SSH_CONNECTION", "COLUMNS", "LINES", "LC_ALL", "LC_CTYPE")
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p")


def cells_seen(screen):
    """A space shows only its background."""
    cells = (screen.buffer[row][column] for row in range(screen.lines) for column in range(screen.columns))
    return [cell.bg if cell.data == " " and not cell.reverse else cell for cell in cells]


class Terminal:
    def __init__(self, *arguments, size=(160, 48), bytes_a_second=None, env=None, cwd=None, command=COMMAND):
        self.screen = pyte.Screen(*size)
        self.answers = True  # whether it reports the cursor's position when asked
        self.screen.write_process_input = lambda answer: self.answers and self.send(answer)
        self.received = bytearray()
        self.bytes_a_second = bytes_a_second
        self._stream = pyte.ByteStream(self.screen)
        self._near, far = pty.openpty()
        self._set_size(size)
        inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
        environment = inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"} | (env or {})
        self.started_at = time.perf_counter()
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)], env=environment, cwd=cwd, preexec_fn=lambda: os.login_tty(far)
        )
        os.close(far)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def line(self, row):
        return "".join(self.screen.buffer[row % self.screen.lines][x].data for x in range(self.screen.columns))

    def send(self, keys):
        with suppress(OSError):
            os.write(self._near, keys if isinstance(keys, bytes) else keys.encode())

    def resize(self, size):
        self.screen.resize(size[1], size[0])
        self._set_size(size)

    def hang_up(self):
        if self._near >= 0:
            os.close(self._near)
        self._near = -1

    def read(self, timeout=0.05):
        """Take in what has arrived, no faster than the link carries it."""
        if not select.select([self._near], [], [], timeout)[0]:
            return b""
        try:
            data = os.read(self._near, 512 if self.bytes_a_second else 65536)
        except OSError:  # the command has ended
            return b""
        if self.bytes_a_second:
            time.sleep(len(data) / self.bytes_a_second)
        self.received += data
        self.arrived_at = time.perf_counter()
        self.show(data)
        return data

    def show(self, data):
        self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", data))

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            ended = self.process.poll() is not None
            if (not self.read() and ended and not condition()) or time.monotonic() > deadline:
                raise AssertionError(f"It never came (exit status {self.process.poll()}). The screen:\n{self.text}")

    def wait_for(self, pattern):
        self.wait_until(lambda: re.search(pattern, self.text))

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    def _set_size(self, size):
        fcntl.ioctl(self._near, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
