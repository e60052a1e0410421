"""Installs the programs that the tests drive."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .environment import ROOT, run

FOR_TESTS = (
    "chromium",
    "chromium-headless-shell",
    "nginx-light",
    "fonts-noto-cjk",
    "poppler-utils",
)
FOR_ENGINES = ("firefox-esr", "webkit2gtk-driver", "xvfb", "xauth")


def install_programs(python: Path, packages: tuple[str, ...]) -> None:
    """Debian's packages where there is apt, and Playwright's Chromium where there is no other."""
    if shutil.which("apt-get"):
        _apt_install([name for name in packages if not _is_installed(name)])
    if not shutil.which("chromium"):
        run(python, "-m", "playwright", "install", "chromium", failure="Install Chromium first.")


def install_node_packages() -> None:
    npm = shutil.which("npm") or sys.exit("The checks need Node 20 or newer, with npm.")
    for folder in (ROOT, ROOT / "mdp_lesson" / "web"):
        flags = ("--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
        run(npm, "ci", *flags, folder=folder, failure="npm could not install the packages.")


def _is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True, text=True).stdout == "installed"


def _apt_install(missing: list[str]) -> None:
    if not missing:
        return
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    failure = f"Install these packages, then try again: {' '.join(missing)}"
    run(*apt, "update", "-qq", failure=failure)
    run(*apt, "install", "-qq", "--yes", *missing, failure=failure)
