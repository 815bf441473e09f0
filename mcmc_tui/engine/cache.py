"""Where compiled kernels are kept."""

import hashlib
import os
from functools import cache
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent
_CORE = ("engine", "samplers", "targets")


@cache
def kernel_version() -> str:
    """A hash of the core's sources. Numba alone would miss an edit to a helper in another module."""
    digest = hashlib.sha256()
    for folder in _CORE:
        for source in sorted((_PACKAGE / folder).glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def cache_folder() -> Path | None:
    """The folder for this version of the core, or None if it cannot be written."""
    folder = Path(os.environ.get("MCMC_TUI_CACHE") or platformdirs.user_cache_dir("mcmc-tui")) / kernel_version()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
