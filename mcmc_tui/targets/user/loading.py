"""Run a model file from the source that was read, as `python model.py` would but for its `__main__` part."""

import contextlib
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import sys
import threading
import types
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from mcmc_tui.errors import ModelError
from mcmc_tui.targets.user.faults import describe
from mcmc_tui.targets.user.reach import is_users
from mcmc_tui.targets.user.script import Script

_is_loading: ContextVar[bool] = ContextVar("is_loading", default=False)
_MODULE = "__mcmc_tui_model__"
_one_at_a_time = threading.Lock()  # modules and the working folder belong to the whole process


class _EndOfModel(BaseException):
    """Carries the definitions that the file was about to sample."""


def end_model_file(namespace: dict[str, Any]) -> None:
    """A script that calls `sample` serves as a model file up to that call. Otherwise this does nothing."""
    if _is_loading.get():
        raise _EndOfModel(namespace)


def run_script(script: Script) -> dict[str, Any]:
    """The names that the file defines."""
    with _one_at_a_time:
        token, arguments, sys.argv = _is_loading.set(True), sys.argv, [str(script.path)]
        try:
            try:
                return _run_in(script.working_folder, script)
            except FileNotFoundError:  # its data may lie beside it
                if script.working_folder == script.path.parent:
                    raise
            return _run_in(script.path.parent, script)
        except (Exception, SystemExit) as error:
            raise ModelError(describe(error, fallback=script.path.name)) from error
        finally:
            sys.argv = arguments
            _is_loading.reset(token)


def _run_in(folder: Path, script: Script) -> dict[str, Any]:
    for earlier in [finder for finder in sys.meta_path if isinstance(finder, _Siblings)]:
        earlier.withdraw()
    siblings = _Siblings(script)
    siblings.install()
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    module.__file__ = str(script.path)
    with contextlib.chdir(folder if folder.is_dir() else "."):  # another machine may lack it
        try:
            siblings.exec_module(module)
        except _EndOfModel as end:
            vars(module).update(end.args[0])
    return vars(module)


class _Siblings(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Serves a script's modules from its own copy: never from old bytecode, and also on a machine without the files."""

    def __init__(self, script: Script) -> None:
        self._sources, self._folder = script.sources, script.path.parent
        self._modules_before = set(sys.modules)

    def install(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), self)
        sys.path.insert(0, str(self._folder))
        importlib.invalidate_caches()

    def withdraw(self) -> None:
        """Make the next import of one of the user's modules read it, and its data, afresh."""
        sys.meta_path.remove(self)
        if str(self._folder) in sys.path:
            sys.path.remove(str(self._folder))
        for name in sys.modules.keys() - self._modules_before:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            is_ours = name.partition(".")[0] == "mcmc_tui"
            if isinstance(file, str) and not is_ours and is_users(file) and Path(file).is_relative_to(self._folder):
                del sys.modules[name]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        stem = self._folder.joinpath(*name.split("."))
        for file, inside in ((stem / "__init__.py", [str(stem)]), (stem.with_name(f"{stem.name}.py"), None)):
            if file in self._sources:
                return importlib.util.spec_from_file_location(
                    name, file, loader=self, submodule_search_locations=inside
                )
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        file = str(module.__file__)
        source = self._sources[Path(file)]
        lines = _lines(source, Path(file).name)
        linecache.cache[file] = (len(source), None, [f"{line}\n" for line in lines], file)
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))


def _lines(source: bytes, name: str) -> list[str]:
    try:
        return importlib.util.decode_source(source).split("\n")
    except SyntaxError, UnicodeError:
        raise ModelError(f"{name} is not text that Python can read. Save it as UTF-8.") from None
