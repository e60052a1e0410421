"""How the built pages behave: weight, layout shift, response to input, idleness and memory.

python -m benchmarks.page [weight] [input] [large] [memory]
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from mdp_lesson.course import SHIPPED, Course
from mdp_lesson.output import write_site
from mdp_lesson.site import make_site
from tests.reader import LOAD_MS, SAVE_DATA, UNTIL_GONE, WAITING
from tests.servers import Reply, compress, serving

FRAME_MS = 16
TURNS = 40
VISITS = 5
READING_MS = 3000
"""Between a page settling and the first touch of a figure. Python warms up meanwhile."""
PAGES = [f"{name}.html" for name in Course.open(SHIPPED).pages]
USABLE = """figure => [...new Set(
  [...figure.querySelectorAll("form [name]:not([type=hidden]), [data-target]:not([hidden])")]
    .map(element => element.name ?? element.dataset.target))]"""


@contextmanager
def opened(browser: Browser, url: str, without_python: bool = False) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.add_init_script(path=Path(__file__).with_name("interaction.js"))
        if without_python:
            context.add_init_script(SAVE_DATA)
        page = context.new_page()
        page.wait_for_timeout(1000)  # Let the browser finish opening its window.
        page.goto(url, wait_until="networkidle")
        if not without_python:
            # Not through a locator: Playwright's own script would be the longest task.
            page.evaluate(UNTIL_GONE, [f"{WAITING}, figure[data-status=failed]", LOAD_MS])
        yield page


def exercise(figure: Locator, name: str, turns: int, paced: bool = True) -> list[float]:
    call = "(figure, how) => benchmark.exercise(figure, ...how)"
    times: list[float] = figure.evaluate(call, [name, turns, paced])
    return times


def longest_task(page: Page, since: float) -> float:
    """In milliseconds, or 0 if none took over 50."""
    tasks = page.evaluate("benchmark.seen.longTasks")
    return max((took for start, took in tasks if start >= since), default=0.0)


def watch_load(browser: Browser, url: str) -> tuple[float, float, int]:
    """The layout shift and the longest task after the first paint, and an idle second's frames."""
    with opened(browser, url) as page:
        painted = page.evaluate("performance.getEntriesByType('paint').at(-1).startTime")
        page.wait_for_timeout(1000)  # The lab's editors are still being made.
        before = page.evaluate("benchmark.seen.frames")
        page.wait_for_timeout(1000)
        seen = page.evaluate("benchmark.seen")
        shift = sum(value for start, value in seen["shifts"] if start >= painted)
        return shift, longest_task(page, painted), seen["frames"] - before


def weight(browser: Browser, site: Path) -> None:
    print("| Page | kB before Python | Layout shift | Visits with a long task | Idle second |")
    print("|---|---|---|---|---|")
    addresses = [f"{page}?lang={lang}" for page in PAGES for lang in ("en", "zh")]
    for address in [*addresses, "index.html#fig-belief"]:
        log: list[Reply] = []
        with serving(site, tamper=compress, log=log) as url:
            with opened(browser, url + address, without_python=True) as page:
                for figure in page.locator("figure").all():
                    figure.scroll_into_view_if_needed()
                page.wait_for_load_state("networkidle")
            kilobytes = sum(len(reply.body) for reply in log) / 1000
            visits = np.array([watch_load(browser, url + address) for _ in range(VISITS)])
        shift, longest, idle = visits.max(axis=0)
        blocked = f"{np.count_nonzero(visits[:, 1])} of {VISITS}"
        blocked += f", at worst {longest:.0f} ms" if longest else ""
        print(f"| {address} | {kilobytes:.0f} | {shift:.4f} | {blocked} | {idle:.0f} frames |")


def input_(browser: Browser, site: Path) -> None:
    print(f"| Figure | Median ms | Slowest p95, ms | ÷ {FRAME_MS} ms | Long task |")
    print("|---|---|---|---|---|")
    with serving(site) as url:
        for address in PAGES:
            with opened(browser, url + address) as page:
                page.wait_for_timeout(READING_MS)
                for figure in page.locator("figure").all():
                    since, times = page.evaluate("performance.now()"), {}
                    figure.scroll_into_view_if_needed()
                    for name in figure.evaluate(USABLE):
                        exercise(figure, "reset", 1)
                        times[name] = exercise(figure, name, TURNS)
                    p95 = {name: np.percentile(each, 95) for name, each in times.items()}
                    slowest = sorted(p95, key=p95.__getitem__, reverse=True)[:3]
                    cells = [
                        figure.get_attribute("data-figure"),
                        f"{np.median([*times.values()]):.1f}",
                        ", ".join(f"`{name}` {p95[name]:.1f}" for name in slowest),
                        f"{p95[slowest[0]] / FRAME_MS:.2f}",
                        f"{took:.0f} ms" if (took := longest_task(page, since)) else "none",
                    ]
                    print("|", " | ".join(map(str, cells)), "|", flush=True)


def large(browser: Browser, site: Path) -> None:
    """The lab at its limit, on floors with more and more shelves and stairs."""
    print(
        "| 50 × 50 floor | Painting, p95 ms | `slip`, p95 ms | `gamma`, p95 ms |\n|---|---|---|---|"
    )
    rng = np.random.default_rng(0)
    with serving(site) as url:
        for clutter in (0, 0.15, 0.3):
            cells = rng.choice(list(".#X"), (50, 50), p=[1 - clutter, 0.9 * clutter, 0.1 * clutter])
            cells[23:28, 23:28], cells[25, 25], cells[0, 25] = ".", "S", "G"
            link = {"floor.map": "/".join(map("".join, cells)), "floor.tool": "stairs"}
            with opened(browser, f"{url}lab.html?{urlencode(link)}") as page:
                figure = page.locator("#fig-floor")
                figure.scroll_into_view_if_needed()
                times = [exercise(figure, name, TURNS) for name in ("board", "slip", "gamma")]
            p95 = " | ".join(f"{np.percentile(each, 95):.0f}" for each in times)
            print(f"| {clutter:.0%} blocked | {p95} |")


def memory(browser: Browser, site: Path) -> None:
    """Page and worker together, wasm included, as the browser counts them after collecting."""
    isolated = {
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Embedder-Policy": "require-corp",
    }
    print("| Interactions | MB | ÷ first |\n|---|---|---|")
    with serving(site, headers=isolated) as url, opened(browser, url + PAGES[0]) as page:
        uses = [(f, name) for f in page.locator("figure").all() for name in f.evaluate(USABLE)]
        turns, sizes = -(-1250 // len(uses)), []
        for round_ in range(1, 6):
            for figure, name in uses:
                exercise(figure, name, turns, paced=False)
            sizes.append(page.evaluate("performance.measureUserAgentSpecificMemory()")["bytes"])
            done = round_ * turns * len(uses)
            print(f"| {done} | {sizes[-1] / 1e6:.1f} | {sizes[-1] / sizes[0]:.2f} |")


def main() -> None:
    parts: dict[str, Any] = {"weight": weight, "input": input_, "large": large, "memory": memory}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_site(make_site(SHIPPED).files, Path(folder))
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--enable-blink-features=ForceEagerMeasureMemory"],
        )
        for name in sys.argv[1:] or parts:
            parts[name](browser, Path(folder))
            print()


if __name__ == "__main__":
    main()
