"""The whole book before it becomes HTML: pages, numbers on things, and who refers to what."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, count
from pathlib import Path

from .course import APPENDICES, Course
from .errors import BuildError, Place
from .facts import Quote, facts_of
from .figures import Scripts
from .markdown.pairs import Pair, read_pairs, walk
from .omission import without
from .source import find_key, read_text


@dataclass
class Page:
    name: str
    title: Pair
    body: list[Pair]
    is_alone: bool = False
    """It shows one figure, without the book around it."""

    @property
    def address(self) -> str:
        return f"{self.name}.html"

    def all(self, kind: str) -> list[Pair]:
        return [pair for pair in walk(self.body) if pair.kind == kind]

    @property
    def sections(self) -> list[Pair]:
        return [pair for pair in self.body if pair.name == "h2"]

    def shows(self, figure: str) -> bool:
        return figure in self._figures

    @cached_property
    def _figures(self) -> set[str]:
        return {pair.name for pair in self.all("figure")}


class Book:
    def __init__(self, course: Course, scripts: Scripts | None = None) -> None:
        """`scripts` may come from an earlier build, if only the text has changed since."""
        self.course = course
        self.scripts = scripts or Scripts(course)
        self.written = {
            path.stem
            for lang in course.languages
            for path in course.folder.glob(f"{lang}/[!.]*.md")
        }
        """Every document in the folder, published or not."""
        self.stale: dict[Place, list[str]] = {}
        """The claims, numbers, quiz answers and tasks that no longer hold."""
        self._anchors: dict[str, tuple[Page | None, Pair]] = {}
        self._unpublished: dict[str, dict[str, Pair]] = {}

        self.pages = [self._publish(name) for name in course.pages]
        closing = [name for name in APPENDICES if name in self.written and name not in course.omit]
        self.appendices = {name: self._publish(name) for name in closing}
        for id in course.omit:
            self.publishes(id, find_key(course.settings, "omit"))
        self._number()
        for page in self.pages:
            self._check_tasks(page)
        for appendix in self.appendices.values():
            for pair in walk(appendix.body):
                if pair.kind in ("figure", "task", "quiz"):
                    cause = f"{appendix.name}.md closes every page, so it cannot hold a {pair.kind}"
                    raise BuildError(cause, pair.place)

    @property
    def alone(self) -> list[Page]:
        """A page for each figure by itself, under the title of the page that it comes from."""
        return [
            Page(figure.id, page.title, [figure], is_alone=True)
            for page in self.pages
            for figure in page.all("figure")
        ]

    def find(self, id: str, place: Place) -> tuple[Page | None, Pair]:
        """What `#id` refers to, and its page. An appendix is on every page."""
        if id not in self._anchors:
            raise BuildError(f"nothing in the book has the id `#{id}`", place)
        return self._anchors[id]

    def publishes(self, id: str, place: Place) -> bool:
        """Whether `#id` is in the site, rather than written but left out."""
        if id not in self._anchors and any(id in self._all(lang) for lang in self.course.languages):
            return False
        return bool(self.find(id, place))

    def left_out(self, id: str, lang: str) -> Pair:
        """A block that is not published, in one language: `lang` if it is written in that."""
        languages = [lang, *self.course.languages]
        return next(self._all(each)[id] for each in languages if id in self._all(each))

    def page_of(self, figure: str) -> Page | None:
        """The page that shows a figure, if one does."""
        return self._anchors.get(f"fig-{figure}", (None,))[0]

    def quote(self, source: str, place: Place) -> Quote:
        quote = facts_of(place.path.stem, self.scripts).quote(source, place)
        if quote.trouble:
            self.report(place, f"the number `{source}` no longer exists ({quote.trouble})")
        return quote

    def check(self, claim: str, what: str, place: Place) -> None:
        if objection := facts_of(place.path.stem, self.scripts).objection(claim, place):
            self.report(place, f"the {what} `{claim}` {objection}")

    def report(self, place: Place, what: str) -> None:
        self.stale.setdefault(place, []).append(what)

    def _publish(self, name: str) -> Page:
        title, *body = _read(self.course, name)
        page = Page(name, title, without(body, self.course.omit))
        for pair in [title, *walk(page.body)]:
            if pair.id:
                self._anchor(None if name in APPENDICES else page, pair)
        return page

    def _all(self, lang: str) -> dict[str, Pair]:
        """Every id written in one language. A page that is left out need not be translated."""
        if lang not in self._unpublished:
            alone = replace(self.course, languages={lang: lang})
            names = (path.stem for path in sorted(alone.folder.glob(f"{lang}/[!.]*.md")))
            pairs = (pair for name in names for pair in walk(_read(alone, name)))
            self._unpublished[lang] = {pair.id: pair for pair in pairs if pair.id}
        return self._unpublished[lang]

    def _number(self) -> None:
        """Figures, equations and theorems count through the book; sections, through a page."""
        counts: Counter[str] = Counter()
        for page in self.pages:
            for number, section in enumerate(page.sections, 1):
                section.number = number
        for page in [*self.pages, *self.appendices.values()]:
            for pair in walk(page.body):
                if pair.kind in ("figure", "theorem") or (pair.kind == "equation" and pair.id):
                    counts[pair.kind] += 1
                    pair.number = counts[pair.kind]
                if pair.kind == "heading" and not pair.id:
                    ids = chain([slug := _slug(pair)], (f"{slug}-{n}" for n in count(2)))
                    pair.id = next(i for i in ids if i not in self._anchors and i not in _own_ids())
                    self._anchor(None if page.name in APPENDICES else page, pair)

    def _anchor(self, page: Page | None, pair: Pair) -> None:
        if pair.id in _own_ids():
            raise BuildError(
                f"the page itself uses the id `#{pair.id}`; choose another", pair.place
            )
        if pair.id in self._anchors:
            cause = f"the id `#{pair.id}` is already used at {self._anchors[pair.id][1].place}"
            raise BuildError(cause, pair.place)
        self._anchors[pair.id] = page, pair

    def _check_tasks(self, page: Page) -> None:
        for task in page.all("task"):
            figure, _, name = task.name.partition(".")
            script = self.scripts.get(figure, task.place)
            if not page.shows(figure):
                raise BuildError(f"this task's figure, `{figure}`, is not on the page", task.place)
            if name not in script.tasks:
                cause = f"{script.path.name} has no task `{name}`; it has {', '.join(script.tasks)}"
                raise BuildError(cause, task.place)
            if name in script.impossible:
                self.report(task.place, f"the task `{task.name}` is no longer met by its solution")


def title_id(document: str) -> str:
    return document if document in APPENDICES else f"page-{document}"


def _read(course: Course, document: str) -> list[Pair]:
    title, *body = read_pairs(course, document)
    if title.id:
        raise BuildError(f"a title takes no id; link to it as `{document}.html`", title.place)
    title.id = title_id(document)
    for entry in body:
        if document in APPENDICES and entry.name == "h2":
            entry.id = f"{document}-{entry.id or _slug(entry)}"
    return [title, *body]


def _slug(heading: Pair) -> str:
    words = next(iter(heading.versions.values())).tokens[0].content
    return re.sub(r"\W+", "-", words.lower()).strip("-") or "section"


@cache
def _own_ids() -> set[str]:
    templates = Path(__file__).with_name("templates").glob("*.html")
    return {id for path in templates for id in re.findall(r' id="([\w-]+)"', read_text(path))}
