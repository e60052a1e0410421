"""Turns a course into the files of a site, all in memory."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import mdp_core
import mdp_kit
from mdp_kit.book import PACKAGE

from .assets import Assets
from .book import Book
from .course import Course
from .errors import BuildError, Place
from .exercises import Lab
from .figures import Scripts
from .notices import notices
from .pages import Layout
from .runtime import pack_runtime
from .source import read_text
from .styles import Stylesheet
from .toolchain import bundle

_WEB = Path(__file__).parent / "web"
_TEXT_FONT = re.compile(r"(source-.*-normal|KaTeX_Main-Regular|KaTeX_Math-Italic)\.\w+\.woff2")
"""The fonts that any screen uses. One that came late would have all text laid out anew."""
_COURSE_STYLES = "\0course.css"
"""Stands in for an address that is known only when every page is written."""


class Site(NamedTuple):
    files: dict[str, bytes]
    stale: list[str]
    """A line for each claim, number, quiz answer or task that no longer holds."""
    scripts: Scripts


def make_site(folder: Path, offline: bool = False, scripts: Scripts | None = None) -> Site:
    # Bytecode would litter the author's folder, and can outlive an edit made within the second.
    sys.dont_write_bytecode = True
    course, assets = Course.open(folder), Assets()
    book = Book(course, scripts)
    lab = Lab(book)
    layout = Layout(
        book,
        assets,
        runtime=_pack_python(book, assets, offline),
        lab=lab,
        lab_runtime=lab.cells and _pack_lab(lab, course, assets, offline),
        script=lambda entry: bundle(_WEB / entry, assets),
        stylesheets=[bundle(_WEB / "styles" / "book.css", assets), _COURSE_STYLES],
        # From a file, a browser refuses a preload that it would allow the stylesheet.
        text_fonts=lambda: [] if offline else filter(_TEXT_FONT.search, assets.files),
        favicon=assets.add("robot.svg", (_WEB / "robot.svg").read_bytes()),
    )
    styles = Stylesheet(course.languages)
    pages = {page.address: styles.lift(layout.render("page.html", page)) for page in book.pages}
    pages |= {page.address: styles.lift(layout.render("alone.html", page)) for page in book.alone}
    licences = layout.templates.get_template("licences.html")
    pages["licences.html"] = licences.render(notices=notices())
    address = assets.add("course.css", str(styles).encode())
    files = {name: html.replace(_COURSE_STYLES, address).encode() for name, html in pages.items()}
    files.setdefault("index.html", files[book.pages[0].address])
    reports = sorted(book.stale.items())
    stale = [f"{place}: {what}" for place, whats in reports for what in dict.fromkeys(whats)]
    return Site({**files, **assets.files, ".nojekyll": b""}, stale, book.scripts)


def _pack_python(book: Book, assets: Assets, offline: bool) -> dict[str, Any]:
    """Pyodide, numpy, the two packages and the course's own Python, ready for the worker."""
    shown = [pair for page in book.pages for pair in page.all("figure")]
    scripts = [book.scripts.get(pair.name, pair.place) for pair in shown]
    files = _python_files(book.course, "figures")
    entries = {s.name: {"defaults": s.defaults, "catalogs": s.say.catalogs} for s in scripts}
    files[f"{PACKAGE}/book.json"] = json.dumps(entries, ensure_ascii=False).encode()

    requests = [script.requests for script in scripts]
    first = [each[0] for each in requests]
    later = [request for each in requests for request in each[1:]]
    with _blaming_the_browser(book.course.folder):
        return pack_runtime(files, "mdp_kit.host", first, later, assets, offline)


def _pack_lab(lab: Lab, course: Course, assets: Assets, offline: bool) -> dict[str, Any]:
    """The same for the worker that runs readers' code. Only its own small packs are new files."""
    files = _python_files(course, "exercises")
    catalogs = {name: cell.say.catalogs for name, cell in lab.cells.items()}
    files[f"{PACKAGE}/lab.json"] = json.dumps(catalogs, ensure_ascii=False).encode()
    requests = [cell.request for cell in lab.cells.values()]
    with _blaming_the_browser(course.folder):
        return pack_runtime(files, "mdp_kit.lab.host", requests, [], assets, offline)


def _python_files(course: Course, scripts: str) -> dict[str, bytes]:
    """The two packages, the floors and one folder of scripts. Figures go without `mdp_kit.lab`."""
    roots = {package.__name__: Path(package.__path__[0]) for package in (mdp_core, mdp_kit)}
    sources = {
        f"{name}/{path.relative_to(root).as_posix()}": path
        for name, root in roots.items()
        for path in sorted(root.rglob("*.py"))
        if scripts == "exercises" or path.parent != root / "lab"
    }
    folder = course.folder
    for path in sorted([*folder.glob(f"{scripts}/[!.]*.py"), *folder.glob("floors/[!.]*.txt")]):
        sources[f"{PACKAGE}/{path.relative_to(folder).as_posix()}"] = path
    files = {name: read_text(path).encode() for name, path in sources.items()}
    return {f"{PACKAGE}/{scripts}/__init__.py": b"", **files}


@contextmanager
def _blaming_the_browser(folder: Path) -> Iterator[None]:
    try:
        yield
    except BuildError as error:
        lines = re.findall(rf'File "/app/{PACKAGE}/(.+?)", line (\d+)', str(error))
        if not lines:
            raise
        cause = f"this fails in the browser's Python: {str(error).splitlines()[-1]}"
        raise BuildError(cause, Place(folder / lines[-1][0], int(lines[-1][1]))) from None
