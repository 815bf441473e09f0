"""A model file as it was read, with the modules beside it that it imports."""

import ast
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mcmc_tui.errors import InputError
from mcmc_tui.text import byte_size, printable

LARGEST_SOURCE = 10_000_000


@dataclass(frozen=True)
class Script:
    path: Path
    sources: dict[Path, bytes]  # the file itself first
    working_folder: Path

    @classmethod
    def read(cls, given: Path) -> Script:
        path = given.resolve()
        sources, pending = {path: _read(given)}, [path]
        for importer in pending:
            for file in _imported_files(importer, sources[importer], path.parent):
                if file not in sources and file.is_file():
                    sources[file] = _read(file)
                    pending.append(file)
        return cls(path, sources, Path.cwd())

    def fingerprint(self) -> str:
        return hashlib.sha256(b"\0".join(self.sources.values())).hexdigest()


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(LARGEST_SOURCE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {printable(str(path))}: {error.strerror}.", "target") from None
    if len(source) > LARGEST_SOURCE:
        limit = byte_size(LARGEST_SOURCE)
        raise InputError(f"{printable(str(path))} is over {limit}. Keep the data in a file of its own.", "target")
    return source


def _imported_files(path: Path, source: bytes, root: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(source)
    except SyntaxError, ValueError:  # reported when the file is run
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(root, alias.name)
        elif isinstance(node, ast.ImportFrom):
            folder = path.parents[min(node.level, len(path.parents)) - 1] if node.level else root
            for alias in node.names:
                yield from _module_files(folder, f"{node.module or ''}.{alias.name}")


def _module_files(folder: Path, dotted: str) -> Iterator[Path]:
    """The files that importing `dotted` may run."""
    for part in filter(None, dotted.split(".")):
        if part == "mcmc_tui":  # a model in a clone of the project does not change when the project does
            return
        yield folder / f"{part}.py"
        folder /= part
        yield folder / "__init__.py"
