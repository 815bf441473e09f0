"""A model file: its source as it was read, the modules beside it that it imports, and running it."""

import ast
import hashlib
import importlib
import importlib.util
import linecache
import sys
import types
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcmc_tui.errors import InputError, ModelError
from mcmc_tui.targets.user.faults import describe
from mcmc_tui.targets.user.reach import is_users
from mcmc_tui.text import byte_size, printable

LARGEST_SOURCE = 10_000_000
# True while a model file's top level runs, which must not start a run of its own.
loading: ContextVar[bool] = ContextVar("loading", default=False)
_MODULE = "__mcmc_tui_model__"


@dataclass(frozen=True)
class Script:
    path: Path
    source: bytes

    @classmethod
    def read(cls, path: Path) -> "Script":
        try:
            with path.open("rb") as file:
                source = file.read(LARGEST_SOURCE + 1)
        except OSError as error:
            raise InputError(f"Cannot read {printable(str(path))}: {error.strerror}.", "target") from None
        if len(source) > LARGEST_SOURCE:
            limit = byte_size(LARGEST_SOURCE)
            raise InputError(f"{printable(str(path))} is over {limit}. Keep the data in a file of its own.", "target")
        return cls(path.resolve(), source)

    def with_imports(self) -> list["Script"]:
        """This file, and those in its folder that it imports, directly or through one another."""
        scripts, seen = [self], {self.path}
        for script in scripts:
            for path in script._imported_files(self.path.parent):
                if path not in seen and path.is_file():
                    seen.add(path)
                    scripts.append(Script.read(path))
        return scripts

    def fingerprint(self) -> str:
        return hashlib.sha256(b"\0".join(script.source for script in self.with_imports())).hexdigest()

    def run(self) -> dict[str, Any]:
        """The names that the file defines. Its `if __name__ == "__main__":` part is not run."""
        _forget_earlier_file()
        module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
        module.__file__ = str(self.path)
        sys.path.insert(0, str(self.path.parent))
        vars(module)["__modules_before__"] = set(sys.modules)
        token = loading.set(True)
        try:
            code = compile(self.source, self.path, "exec", dont_inherit=True)
            lines = importlib.util.decode_source(self.source).split("\n")
            linecache.cache[str(self.path)] = (len(self.source), None, [f"{line}\n" for line in lines], str(self.path))
            exec(code, vars(module))
        except (Exception, SystemExit) as error:
            raise ModelError(describe(error, fallback=self.path.name)) from error
        finally:
            loading.reset(token)
        return vars(module)

    def _imported_files(self, root: Path) -> Iterator[Path]:
        try:
            tree = ast.parse(self.source)
        except (SyntaxError, ValueError):  # reported when the file is run
            return
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield from _module_files(root, alias.name)
            elif isinstance(node, ast.ImportFrom):
                folder = self.path.parents[min(node.level, len(self.path.parents)) - 1] if node.level else root
                for alias in node.names:
                    yield from _module_files(folder, f"{node.module or ''}.{alias.name}")


def _module_files(folder: Path, dotted: str) -> Iterator[Path]:
    for part in filter(None, dotted.split(".")):
        if part == "mcmc_tui":  # a model in a clone of the project does not change when the project does
            return
        yield folder / f"{part}.py"
        folder /= part
        yield folder / "__init__.py"


def _forget_earlier_file() -> None:
    """Make the next import of a user's module read it, and its data, afresh."""
    # Python trusts cached bytecode after an edit that keeps the size and falls in the same second.
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    linecache.checkcache()
    earlier = sys.modules.pop(_MODULE, None)
    if earlier is None:
        return
    folder = Path(vars(earlier)["__file__"]).parent
    if str(folder) in sys.path:
        sys.path.remove(str(folder))
    for name in sys.modules.keys() - vars(earlier)["__modules_before__"]:
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and is_users(file) and Path(file).is_relative_to(folder):
            del sys.modules[name]
