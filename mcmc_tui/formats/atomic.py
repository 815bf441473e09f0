"""Writing a file so that its name always stands for a whole one: the earlier, or the new."""

import glob
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mcmc_tui.errors import InputError
from mcmc_tui.text import printable

PathLike = str | os.PathLike[str]


class FileExists(InputError):
    """Saving would replace a file, and the user has not said that it may."""


def check_writable(path: PathLike, overwrite: bool = False) -> None:
    """Raise now what saving to `path` would raise later, as far as can be foreseen."""
    target = _target(path)
    try:
        if target.exists() and not target.is_file():
            raise _refusal(path, "it is a folder" if target.is_dir() else "it is not an ordinary file")
        if target.exists() and not overwrite:
            raise FileExists(
                printable(f"{path} exists. Choose another name, or replace it with --overwrite."), "output"
            )
        if not target.parent.is_dir():
            raise _refusal(path, f"there is no folder {Path(path).parent}")
        if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise _refusal(path, "permission denied")
    except OSError as error:
        raise _refusal(path, _reason(error)) from error


@contextmanager
def replacing(path: PathLike, overwrite: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the name `path` once it is whole and on disk."""
    check_writable(path, overwrite)
    target = _target(path)
    prefix = f".{target.name[:50]}.{_digest(target.name)}."
    partial = target.with_name(f"{prefix}{secrets.token_hex(4)}.partial")
    try:
        # What a killed writer left may be the very thing that fills the disk.
        for leftover in target.parent.glob(f"{glob.escape(prefix)}*.partial"):
            leftover.unlink(missing_ok=True)
        with partial.open("x+b") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        check_writable(path, overwrite)
        partial.replace(target)
    except OSError as error:
        raise _refusal(path, _reason(error) + (". The earlier file is unchanged" if target.exists() else "")) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _target(path: PathLike) -> Path:
    """Past any symbolic link, so that the link survives."""
    return Path(os.path.realpath(Path(path).expanduser()))


def _digest(name: str) -> str:
    return f"{zlib.crc32(os.fsencode(name)):08x}"


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _refusal(path: PathLike, reason: str) -> InputError:
    return InputError(printable(f"Cannot save {path}: {reason}."), "output")
