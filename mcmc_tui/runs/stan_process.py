"""The process that builds and runs a Stan program through cmdstanpy, whose calls block and cannot be stopped.

It leads a process group, so that one signal ends make, the compiler and every chain. It reads its job as a line of
JSON, and ends the group when its input closes, which is when its parent has gone.
"""

import fcntl
import hashlib
import json
import logging
import os
import re
import shutil
import signal
import sys
import threading
from pathlib import Path
from typing import Any

import platformdirs

COMPILING = "compiling"  # a file of this name in the job's folder says so
FAILURE = "failure"  # and this one holds the message
_BUILDS_KEPT = 20
_LINES_SHOWN = 14


def main() -> None:
    job = json.loads(sys.stdin.readline())
    folder = Path(job["folder"])
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()
    logging.disable()
    try:
        _sample(_built(Path(job["program"]), folder), folder, job["arguments"])
    except (ValueError, RuntimeError, OSError) as error:
        (folder / FAILURE).write_text(str(error), errors="backslashreplace")
        sys.exit(1)


def _end_with_parent(folder: Path) -> None:
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _built(program: Path, folder: Path) -> Path:
    """Kept in the cache, by its sources: beside the program, a build would replace any file of its name."""
    import cmdstanpy

    try:
        cmdstan = cmdstanpy.cmdstan_path()
    except ValueError as error:
        raise ValueError("CmdStan was not found. Set CMDSTAN to its folder, or run install_cmdstan.") from error
    builds = platformdirs.user_cache_path("mcmc-tui") / "stan"
    sources = [hashlib.sha256(path.read_bytes()).hexdigest() for path in (program, *_included(program))]
    build = builds / hashlib.sha256(repr([cmdstan, sources]).encode()).hexdigest()[:24]
    build.mkdir(parents=True, exist_ok=True)
    with (build / "lock").open("w") as lock:
        if not (build / "sampler").exists():
            (folder / COMPILING).touch()
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (build / "sampler").exists():
            _compile(program, build)
    (folder / COMPILING).unlink(missing_ok=True)
    os.utime(build)
    for old in sorted(builds.iterdir(), key=lambda path: path.stat().st_mtime)[:-_BUILDS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    return build / "sampler"


def _included(program: Path) -> list[Path]:
    """This also checks the syntax, in a moment."""
    from cmdstanpy.compilation import src_info

    try:
        described = src_info(str(program), {"include-paths": [str(program.parent)]})
    except ValueError as error:
        said = re.sub(r"(?s)^.*?(?=(Syntax|Semantic) error)", "", str(error))
        raise ValueError(f"Stan does not accept {program.name}.\n{_shortened(said)}") from error
    return [Path(path) for path in described.get("included_files", [])]


def _compile(program: Path, build: Path) -> None:
    import cmdstanpy

    # Conda's CmdStan links only with conda's compiler, and its environment may not be active.
    for compiler in Path(cmdstanpy.cmdstan_path()).parent.glob("*-conda-linux-gnu-c++"):
        os.environ.setdefault("CXX", str(compiler))
    source = shutil.copyfile(program, build / "program.stan")
    try:
        made = cmdstanpy.compile_stan_file(source, force=True, stanc_options={"include-paths": [str(program.parent)]})
    except ValueError as error:
        hint = "" if "CXX" in os.environ else " If it came from conda, activate its environment first."
        raise ValueError(f"CmdStan could not build {program.name}.{hint}\n{_shortened(str(error))}") from error
    Path(made).replace(build / "sampler")  # so that a build that was stopped is never taken for a whole one


def _sample(sampler: Path, folder: Path, arguments: dict[str, Any]) -> None:
    import cmdstanpy

    try:
        cmdstanpy.CmdStanModel(exe_file=sampler).sample(output_dir=folder, show_progress=False, **arguments)
    except RuntimeError as error:
        raise RuntimeError(f"CmdStan stopped.\n{_complaint(folder) or _shortened(str(error))}") from error


def _complaint(folder: Path) -> str:
    """What a chain that failed printed after its settings."""
    for console in sorted(folder.glob("*stdout*.txt")):
        text = console.read_text(errors="backslashreplace")
        if "Elapsed Time" not in text:
            said = re.sub(r"(?s)^.*?\nnum_threads = [^\n]*\n", "", text)
            return _shortened(re.sub(r"(?m)^Iteration:.*$", "", said)).replace("'program.stan', ", "")
    return ""


def _shortened(text: str) -> str:
    lines = dict.fromkeys(line.rstrip()[:300] for line in text.splitlines() if line.strip())
    return "\n".join(list(lines)[-_LINES_SHOWN:])


if __name__ == "__main__":
    main()
