"""The user's data folder: automatic copies of runs, and a list of the runs saved lately."""

import contextlib
import hashlib
import json
import os
import re
import secrets
import time
from pathlib import Path
from typing import NamedTuple

import platformdirs

from mcmc_tui.errors import InputError

COPIES_BYTES = 2_000_000_000
_MOST_LISTED = 50
# No file that a user names is likely to match, even in this folder.
_COPY_PATTERN = "auto-*-" + "[0-9a-f]" * 8 + ".nc"


class RecentRun(NamedTuple):
    path: Path
    title: str
    saved_at: float  # seconds since the epoch


def data_folder() -> Path:
    return Path(os.environ.get("MCMC_TUI_DATA") or platformdirs.user_data_dir("mcmc-tui"))


def recent_runs() -> list[RecentRun]:
    """Those that still exist, newest first."""
    runs = []
    for entry in (data_folder() / "recent").glob("*.json"):
        with contextlib.suppress(OSError, ValueError, TypeError):
            path, title = json.loads(entry.read_text())
            runs.append(RecentRun(Path(path), str(title), Path(path).stat().st_mtime))
    return sorted(runs, key=lambda run: run.saved_at, reverse=True)


def remember(path: Path, title: str) -> None:
    """One small file for each run, so that programs running at once need no lock."""
    where, folder = str(path.resolve()), data_folder() / "recent"
    with contextlib.suppress(OSError):  # the list is a convenience, and the run itself is safe
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        (folder / f"{hashlib.sha256(os.fsencode(where)).hexdigest()[:16]}.json").write_text(json.dumps([where, title]))
        for entry in _newest_first(folder, "*.json")[_MOST_LISTED:]:
            entry.unlink()


def new_copy(title: str) -> Path:
    folder = data_folder() / "runs"
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    name = re.sub(r"[^A-Za-z0-9_]+", "-", Path(title).stem)[:40]
    return folder / f"auto-{time.strftime('%Y%m%d-%H%M%S')}-{name}-{secrets.token_hex(4)}.nc"


def trim_copies(spare: Path) -> None:
    """Delete the oldest automatic copies until the rest fit in COPIES_BYTES. `spare` stays whatever its size."""
    total = 0
    with contextlib.suppress(OSError):  # another run may be trimming too
        for copy in _newest_first(spare.parent, _COPY_PATTERN):
            total += copy.stat().st_size
            if total > COPIES_BYTES and copy != spare:
                copy.unlink()


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern), key=lambda path: path.stat().st_mtime, reverse=True)
