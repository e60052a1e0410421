"""The built site, a browser, and a way to read the one with the other."""

import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from mdp_lesson.course import SHIPPED
from tests.reader import reading
from tests.servers import serving

ROOT = Path(__file__).parents[1]
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
# A test's visit is too short to repay the optimising compiler, which takes a fifth of the time.
QUICK_WASM = "--js-flags=--liftoff-only"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site that ships, built by the command that users run."""
    out = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, ROOT / "build.py", "build", "--out", out], check=True)
    return out


@pytest.fixture(scope="session")
def site_url(site):
    with serving(site) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium, or else Playwright's. Its headless shell opens pages far sooner."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program, args=[ONLY_LOOPBACK, QUICK_WASM]
        )
        yield chromium
        chromium.close()


def _visits(browser, site_url):
    with ExitStack() as stack:

        def visit(address="index.html", **options):
            url = address if "://" in address else site_url + address
            return stack.enter_context(reading(browser, url, **options))

        yield visit


visit = pytest.fixture(_visits, name="visit")
"""`visit("index.html?lang=zh", width=320)` gives a `Reader`, whose console must stay clean."""

long_visit = pytest.fixture(_visits, name="long_visit", scope="module")
"""The same for a whole module, which saves starting Python for every test."""


@pytest.fixture
def course(tmp_path):
    """A copy of the shipped course to edit."""
    return Path(shutil.copytree(SHIPPED, tmp_path / "course", ignore=lambda *_: ["__pycache__"]))
