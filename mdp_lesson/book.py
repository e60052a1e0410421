"""The whole book before it becomes HTML: pages, numbers on things, and who refers to what."""

import re
from collections import Counter
from dataclasses import dataclass

from .course import Course
from .errors import BuildError, Place
from .facts import Facts
from .figures import Scripts
from .markdown.pairs import Pair, read_pairs, walk

APPENDICES = ("notation", "glossary")
"""Documents that close every page, if the course has them."""


@dataclass
class Page:
    name: str
    title: Pair
    body: list[Pair]
    facts: Facts

    @property
    def address(self) -> str:
        return f"{self.name}.html"

    def all(self, kind: str) -> list[Pair]:
        return [pair for pair in walk(self.body) if pair.kind == kind]

    @property
    def sections(self) -> list[Pair]:
        return [pair for pair in self.body if pair.name == "h2"]


class Book:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.scripts = Scripts(course)
        self.pages = [self._read(name) for name in course.pages]
        written = [name for name in APPENDICES if self._is_written(name)]
        self.appendices = {name: self._read(name) for name in written}
        self.stale: dict[Place, list[str]] = {}
        """The claims, quiz answers and tasks that no longer hold."""

        self._anchors: dict[str, tuple[Page | None, Pair]] = {}
        counts: Counter[str] = Counter()
        for page in self.pages:
            self._number(page, counts)
            self._check_tasks(page)
        for name, appendix in self.appendices.items():
            appendix.title.id = name
            for entry in appendix.sections:
                entry.id = f"{name}-{entry.id or _slug(entry)}"
            for pair in [appendix.title, *appendix.sections]:
                self._anchor(None, pair)

    def find(self, id: str, place: Place) -> tuple[Page | None, Pair]:
        """What `#id` refers to, and its page. An appendix is on every page."""
        if id not in self._anchors:
            raise BuildError(f"nothing in the book has the id `#{id}`", place)
        return self._anchors[id]

    def page_of(self, figure: str) -> Page | None:
        """The page that shows a figure, if one does."""
        return self._anchors.get(f"fig-{figure}", (None,))[0]

    def report(self, place: Place, what: str) -> None:
        self.stale.setdefault(place, []).append(what)

    def _is_written(self, document: str) -> bool:
        folders = (self.course.folder / lang for lang in self.course.languages)
        return any((folder / f"{document}.md").exists() for folder in folders)

    def _read(self, name: str) -> Page:
        title, *body = read_pairs(self.course, name)
        return Page(name, title, body, Facts(name, self.scripts))

    def _number(self, page: Page, counts: Counter[str]) -> None:
        """Figures, equations and theorems count through the book; sections, through a page."""
        for number, section in enumerate(page.sections, 1):
            section.number = number
        for pair in walk(page.body):
            if pair.kind in ("figure", "theorem") or (pair.kind == "equation" and pair.id):
                counts[pair.kind] += 1
                pair.number = counts[pair.kind]
            if pair.kind == "heading" and not pair.id:
                pair.id = _slug(pair)
                while pair.id in self._anchors:
                    pair.id += "-again"
            if pair.id:
                self._anchor(page, pair)

    def _anchor(self, page: Page | None, pair: Pair) -> None:
        if pair.id in self._anchors:
            cause = f"the id `#{pair.id}` is already used at {self._anchors[pair.id][1].place}"
            raise BuildError(cause, pair.place)
        self._anchors[pair.id] = page, pair

    def _check_tasks(self, page: Page) -> None:
        for task in page.all("task"):
            figure, _, name = task.name.partition(".")
            script = self.scripts.get(figure, task.place)
            if self.page_of(figure) is not page:
                raise BuildError(f"this task's figure, `{figure}`, is not on the page", task.place)
            if name not in script.tasks:
                cause = f"{script.path.name} has no task `{name}`; it has {', '.join(script.tasks)}"
                raise BuildError(cause, task.place)
            if not script.can_be_done(name):
                self.report(task.place, f"the task `{task.name}` is no longer met by its solution")


def _slug(heading: Pair) -> str:
    words = next(iter(heading.versions.values())).tokens[0].content
    return re.sub(r"\W+", "-", words.lower()).strip("-") or "section"
