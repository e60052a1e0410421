"""Gives a fresh checkout the Python packages that it needs, in `.venv`."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path, failure: str, folder: Path = ROOT) -> None:
    """Run a set-up step, and stop with one sentence if it fails."""
    try:
        subprocess.run(command, cwd=folder, check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(failure)


def prepare(extras: str = "") -> Path:
    """Install the project into `.venv`, unless it already is, and return that Python."""
    if sys.version_info < (3, 11):  # noqa: UP036 - nothing has checked the version yet
        sys.exit("This needs Python 3.11 or newer.")
    stamp, recipe = VENV / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != recipe:
        print("Installing Python packages into .venv (first run only)...", flush=True)
        run(sys.executable, "-m", "venv", VENV, failure="Python could not create .venv.")
        install = ("-m", "pip", "install", "--quiet", "--editable", f".{extras}")
        run(PYTHON, *install, failure="pip could not install the packages; check the network.")
        stamp.write_bytes(recipe)
    return PYTHON


def rerun_in_venv() -> int:
    """Run the present command again with the project's own Python."""
    command = [str(prepare()), *sys.argv]
    if os.name == "posix":
        os.execv(command[0], command)  # So that signals reach the command itself.
    return subprocess.call(command)
