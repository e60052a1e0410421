"""How soon the lesson is live, against a bare page that loads Pyodide and numpy the usual way.

python -m benchmarks.startup [cold] [slow] [bytes] [--runs N] [--site DIR]
"""

import argparse
import json
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Page, Playwright, sync_playwright

from mdp_lesson import toolchain
from mdp_lesson.course import SHIPPED
from mdp_lesson.output import write_site
from mdp_lesson.site import make_site
from tests.servers import Link, Reply, compress, serving

PARTS = ["cold", "slow", "bytes"]
CACHEABLE = {"Cache-Control": "max-age=600"}  # What GitHub Pages sends.
READING_MS = 3000  # Chromium stores the baseline's compiled wasm only after an idle while.
STOCK_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
BASELINE = """<!doctype html>
<figure data-status="preview"></figure>
<script type="module">
  import { loadPyodide } from "./pyodide.mjs";
  const pyodide = await loadPyodide();
  await pyodide.loadPackage("numpy");
  pyodide.runPython("import numpy as np; np.linalg.solve(np.eye(31) + 0.01, np.ones(31))");
  document.querySelector("figure").dataset.status = "live";
</script>
"""
# Both pages are timed by the same observer, on the clock that starts with navigation.
STOPWATCH = """window.timing = new Promise((resolve, reject) => {
  let first;
  new MutationObserver(() => {
    const has = (status) => document.querySelector(`figure[data-status=${status}]`);
    if (has("failed")) reject(new Error("a figure failed"));
    if (has("live")) first ??= performance.now() / 1000;
    if (first && !has("preview") && !has("busy")) resolve([first, performance.now() / 1000]);
  }).observe(document, { subtree: true, attributeFilter: ["data-status"] });
})"""


class Timing(NamedTuple):
    """Seconds until the first figure is live, and until the last is."""

    first: float
    last: float


def write_baseline(folder: Path) -> None:
    """Stock Pyodide, with the numpy that the site uses put in its lock file."""
    pyodide = toolchain.node_modules() / "pyodide"
    folder.mkdir()
    for name in STOCK_FILES:
        shutil.copyfile(pyodide / name, folder / name)
    wheel = toolchain.numpy_wheel()
    (folder / "numpy.whl").write_bytes(wheel)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    lock["packages"]["numpy"] |= {"file_name": "numpy.whl", "sha256": sha256(wheel).hexdigest()}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock), "utf-8")
    (folder / "index.html").write_text(BASELINE, "utf-8")


@contextmanager
def new_reader(playwright: Playwright) -> Iterator[Page]:
    """A browser with a new profile on disk. A private window would cache no large file."""
    with (
        tempfile.TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), locale="en-US"
        ) as context,
    ):
        context.add_init_script(STOPWATCH)
        yield context.pages[0]


def visit(page: Page, url: str) -> Timing:
    page.goto("about:blank")
    page.wait_for_timeout(1000)  # Let the browser finish its own start, or writing its caches.
    page.goto(url, wait_until="commit")
    return Timing(*page.evaluate("timing"))


def race(playwright: Playwright, folders: dict[str, Path], runs: int, slow: bool) -> None:
    """Time both pages in turn. On the fast link a second visit follows, with a warm cache."""
    visits = ["Cold, 20 Mbit/s and 40 ms"] if slow else ["Cold", "Warm"]
    timings: dict[tuple[str, str], list[Timing]] = defaultdict(list)
    for folder in folders.values():
        _compress_ahead(folder)
    for _ in range(runs):
        for name, folder in folders.items():
            link = Link(megabits=20, round_trip=0.04) if slow else None
            with (
                serving(folder, headers=CACHEABLE, tamper=compress, link=link) as url,
                new_reader(playwright) as page,
            ):
                for kind in visits:
                    timings[kind, name].append(visit(page, url))
                    if kind == "Cold":
                        page.wait_for_timeout(READING_MS)
    for kind in visits:
        stock = median(timing.first for timing in timings[kind, "baseline"])
        first, last = (median(times) for times in zip(*timings[kind, "lesson"], strict=True))
        print(f"| {kind} | {stock:.2f} s | {first:.2f} s | {stock / first:.2f}× | {last:.2f} s |")


def weigh(playwright: Playwright, folders: dict[str, Path]) -> None:
    """Count the bytes that the server sent, so that the worker's requests are included."""
    print("\n| Host | Baseline | Our runtime until live | Our page besides |\n|---|---|---|---|")
    for host, tamper in {"With gzip": compress, "Compresses nothing": None}.items():
        logs: dict[str, list[Reply]] = {name: [] for name in folders}
        for name, folder in folders.items():
            with (
                serving(folder, tamper=tamper, log=logs[name]) as url,
                new_reader(playwright) as page,
            ):
                visit(page, url)
        # Modules that only buttons need set out after the first frames.
        ours = [reply for reply in logs["lesson"] if not reply.path.startswith("assets/py-")]
        runtime = [reply for reply in ours if _is_runtime(reply.path)]
        stock, python, whole = (_megabytes(part) for part in (logs["baseline"], runtime, ours))
        print(f"| {host} | {stock:.2f} MB | {python:.2f} MB | {whole - python:.2f} MB |")


def _is_runtime(path: str) -> bool:
    return path.endswith(".mdp") or path.startswith(("assets/glue.", "assets/worker."))


def _megabytes(replies: list[Reply]) -> float:
    return sum(len(reply.body) for reply in replies) / 1e6


def _compress_ahead(folder: Path) -> None:
    """The server remembers what it has gzipped, so neither page waits for that."""
    for file in folder.rglob("*"):
        if file.suffix in (".wasm", ".mjs", ".json") or file.name.startswith(("index.", "glue.")):
            compress(Reply(file.name, 200, {"Content-Type": "text"}, file.read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {PARTS}; cold includes warm")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--site", type=Path, help="a built site, instead of building one")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folders = {"baseline": Path(scratch, "stock"), "lesson": Path(scratch, "site")}
        write_baseline(folders["baseline"])
        if arguments.site:
            folders["lesson"] = arguments.site
        else:
            write_site(make_site(SHIPPED).files, folders["lesson"])
        if parts != ["bytes"]:
            print("| Visit | Baseline | First figure live | Sooner by | Last figure live |")
            print("|---|---|---|---|---|")
        for part in ("cold", "slow"):
            if part in parts:
                race(playwright, folders, arguments.runs, slow=part == "slow")
        if "bytes" in parts:
            weigh(playwright, folders)


if __name__ == "__main__":
    main()
