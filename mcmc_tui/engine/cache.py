"""Where compiled kernels are kept."""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent
_CORE = ("engine/*.py", "samplers/*.py", "targets/*.py", "targets/user/bridge.py", "targets/user/transforms.py")


@cache
def kernel_version() -> str:
    """A hash of the core's sources. Numba alone would miss an edit to a helper in another module."""
    digest = hashlib.sha256()
    for pattern in _CORE:
        for source in sorted(_PACKAGE.glob(pattern)):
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


def kernel_name(transition: Callable[..., None]) -> str:
    """It names the kernel's files in the cache."""
    return f"advance_{transition.__name__}"


def is_cached(transition: Callable[..., None]) -> bool:
    folder, python = cache_folder(), f"py{sys.version_info.major}{sys.version_info.minor}"
    return folder is not None and any(folder.glob(f"*/*/*.{kernel_name(transition)}-*.{python}.*.nbc"))
