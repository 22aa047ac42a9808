"""Finds and runs the coterie binary."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ._values import CoterieError, InputError

_BAD_INPUT = 2
_INTERRUPTED = 130


def bundled() -> str | None:
    """The binary that a wheel holds, if this package came from one."""
    path = Path(__file__).with_name("bin") / ("coterie.exe" if os.name == "nt" else "coterie")
    return str(path) if path.exists() else None


def binary() -> str:
    """COTERIE_BINARY, or else the wheel's binary, or else the one on the PATH."""
    found = os.environ.get("COTERIE_BINARY") or bundled() or shutil.which("coterie")
    if not found:
        raise CoterieError("no coterie binary: install a wheel, put one on the PATH, or name one in COTERIE_BINARY")
    return found


def call(arguments: Sequence[str]) -> str:
    """Run the binary and return what it printed. Its failures become exceptions."""
    with subprocess.Popen(
        [binary(), *arguments],
        env={"COTERIE_PYTHON": sys.executable, **os.environ},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            output, errors = process.communicate()
        except BaseException:
            # A notebook may interrupt this process alone.
            process.terminate()
            process.communicate()
            raise
    if process.returncode == _INTERRUPTED:
        raise KeyboardInterrupt
    if process.returncode != 0:
        message = errors.strip().removeprefix("coterie: ") or f"coterie ended with status {process.returncode}"
        raise (InputError if process.returncode == _BAD_INPUT else CoterieError)(message)
    return output
