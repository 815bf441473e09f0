"""The command line."""

import os
import sys

from mcmc_tui.cli.group import commands
from mcmc_tui.errors import Interrupted


def main() -> None:
    # Our matrices are small, and a BLAS thread that spins takes a core from the chains.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # After the abrupt exit below, loky's tracker frees what is left, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    # A name from a file must not fail to print under a plain locale.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        commands(prog_name="mcmc-tui")
    except Interrupted as interruption:
        os._exit(128 + interruption.number)  # a thread may be compiling, and cannot be told to stop
