"""Times a build with a warm cache, and what `serve` does after an edit, on the shipped lesson.

python -m benchmarks.build
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import urlopen

RUNS = 3
COMMAND = [sys.executable, str(Path(__file__).parents[1] / "build.py")]
_edits = count(time.time_ns())
"""A number for each edit that no earlier run has left in the cache."""


def report(what: str, act: Callable[[], object], target: float | None = None) -> None:
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        act()
        times.append(time.perf_counter() - began)
    aim = f"  target {target:g} s" if target else ""
    print(f"{what:34}{median(times):6.2f} s  (slowest {max(times):.2f}){aim}")


def command(*arguments: str | Path) -> None:
    subprocess.run([*COMMAND, *arguments], check=True, capture_output=True)


def save_and_wait(url: str, path: Path, addition: str) -> None:
    """From adding to a file's last paragraph until `serve` tells open pages to reload."""

    def stamp() -> str:
        with urlopen(f"{url}.preview.json") as reply:
            state = json.load(reply)
        return sys.exit(state["error"]) if state["error"] else str(state["stamp"])

    before, text = stamp(), path.read_text("utf-8")
    path.write_text(f"{text.rstrip()}{addition.format(next(_edits))}\n", "utf-8")
    while stamp() == before:
        time.sleep(0.02)


def main(scratch: Path) -> None:
    course = scratch / "course"

    def build() -> None:
        command("build", course, "--out", scratch / str(next(_edits)))

    command("new", course)
    build()
    report("Build into an empty folder", build, target=5)

    arguments = [*COMMAND, "serve", str(course), "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(url for line in server.stdout or () for url in re.findall(r"http\S+", line))
            for what, name, addition, target in (
                ("Rebuild after a text edit", "en/index.md", " {}", 1),
                ("... with a new formula", "en/index.md", " ${}$", 1),
                ("... after editing a figure", "figures/returns.py", "\n# {}", None),
            ):
                report(what, partial(save_and_wait, url, course / name, addition), target)
        finally:
            server.terminate()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
