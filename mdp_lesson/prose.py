"""Writes a page's Markdown tokens as HTML, resolving numbers, terms and references."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

import imagesize  # type: ignore[import-untyped]
from markdown_it.token import Token
from markupsafe import Markup

from mdp_kit import Refusal

from .assets import Assets
from .book import Book, Page, title_id
from .errors import BuildError, Place
from .facts import Quote
from .katex import Typesetter, linked
from .markdown.formulas import QUOTE
from .markdown.pairs import Pair
from .markdown.parser import PARSER
from .source import blaming, explain

_TERM = re.compile(r"\\term\{([^{}]*)\}")
_PUNCTUATED = re.compile(
    r"(?:<span tabindex[^>]*>\x00\d+\x00</span>|\x00\d+\x00)[，。；：、！？）,.;:!?)]+"
)
"""An inline formula and the punctuation after it, which must not start a line."""
_EXPONENT = re.compile(r"(?<=\d)e\+?(−?)0*(\d+)$")


class Term(NamedTuple):
    """A part of a formula that lights up marks in a figure on the same page."""

    figure: str
    name: str
    tex: str


class Prose:
    def __init__(
        self, book: Book, page: Page, assets: Assets, cite: Callable[[Pair, str, bool], str]
    ) -> None:
        """`cite(block, lang, is_published)` words a reference, such as "Figure 3"."""
        self.book, self.page, self.assets, self.cite = book, page, assets, cite
        self.typesetter = Typesetter()

    def html(self, pair: Pair, lang: str) -> Markup:
        """The block's own words in one language."""
        block = pair.versions[lang]
        with blaming(self.book.course.folder, block.place):
            html = "".join(self._render(block.tokens, lang, pair.kind))
        return Markup(_PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', html))

    def plain(self, pair: Pair, lang: str) -> str:
        words = pair.versions[lang].tokens[0].children or []
        return "".join(word.content for word in words)

    def symbol(self, term: Term, place: Place) -> Markup:
        return Markup(self._typeset(term.tex, place))

    def terms(self, token: Token) -> list[Term]:
        """The first appearance of each linked term in a formula."""
        found: dict[str, Term] = {}
        for match in _TERM.finditer(token.content):
            figure, _, name = match[1].partition(".")
            if self.page.shows(figure):
                found.setdefault(match[1], Term(figure, name, _group(token.content, match.end())))
        return list(found.values())

    def _render(self, tokens: Sequence[Token], lang: str, within: str) -> Iterator[str]:
        closers: list[str] = []
        for index, token in enumerate(tokens):
            place = token.meta["place"]
            match token.type:
                case "inline":
                    yield from self._render(token.children or [], lang, within)
                case "equation":
                    formula = self._typeset(token.content, place, display=True)
                    yield f'<div class="formula" tabindex="0">{formula}</div>'
                case "formula":
                    yield self._inline_formula(token, place)
                case "quote":
                    # Inside a link or a quiz option, a click already means something else.
                    is_free = within not in ("option", "heading") and not any(closers)
                    yield self._number(self.book.quote(token.content, place), is_free)
                case "link_open":
                    is_empty = tokens[index + 1].type == "link_close"
                    opener = self._link(str(token.attrs["href"]), place, lang, within, is_empty)
                    closers.append("</a>" if opener.startswith("<a ") else "")
                    yield opener
                case "link_close":
                    yield closers.pop()
                case "image":
                    yield self._picture(str(token.attrs["src"]), token.content, place)
                case "softbreak":
                    yield "" if token.hidden else "\n"
                case "table_open":
                    yield '<div class="scrolls" tabindex="0"><table>'
                case "table_close":
                    yield "</table></div>"
                case _:
                    renderer = PARSER.renderer
                    write = renderer.rules.get(token.type, renderer.renderToken)  # type: ignore[attr-defined]
                    yield write(tokens, index, PARSER.options, {})

    def _inline_formula(self, token: Token, place: Place) -> str:
        is_display = token.markup in ("$$", r"\[")
        formula = self._typeset(token.content, place, is_display)
        if is_display:
            return f'<span class="formula" tabindex="0">{formula}</span>'
        if terms := self.terms(token):
            lights = f'data-figure="{terms[0].figure}" data-lights="{terms[0].name}"'
            return f'<span tabindex="0" {lights}>{formula}</span>'
        return formula

    def _typeset(self, tex: str, place: Place, display: bool = False) -> str:
        def number(match: re.Match[str]) -> str:
            quote = self.book.quote(match[1], place)
            digits = _EXPONENT.sub(r"\\times10^{\1\2}", quote.text)
            digits = digits.replace("−", "-").replace("%", r"\%").replace(",", "{,}")
            address = self._address(quote)
            return linked(digits, address) if address else f"{{{digits}}}"

        def term(match: re.Match[str]) -> str:
            figure, _, name = match[1].partition(".")
            known = self.book.scripts.get(figure, place).kind.terms
            if name not in known:
                raise BuildError(
                    f"`{figure}` has no term `{name}`; it has {', '.join(known)}", place
                )
            is_here = self.page.shows(figure)
            return rf"\htmlData{{term={name}{f',figure={figure}' if is_here else ''}}}"

        return self.typesetter.defer(_TERM.sub(term, QUOTE.sub(number, tex)), place, display)

    def _number(self, quote: Quote, is_free: bool) -> str:
        digits = _EXPONENT.sub(r" × 10<sup>\1\2</sup>", escape(quote.text))
        if is_free and (address := self._address(quote)):
            return f'<a class="number" href="{escape(address)}">{digits}</a>'
        return digits

    def _address(self, quote: Quote) -> str | None:
        """The link that sets a figure to the state in which it shows this number."""
        page = self.book.page_of(quote.figure) if quote.figure else None
        if page is None:
            return None
        query = urlencode({f"{quote.figure}.{name}": value for name, value in quote.link.items()})
        return f"{page.address}{query and '?'}{query}#fig-{quote.figure}"

    def _link(self, href: str, place: Place, lang: str, within: str, is_empty: bool) -> str:
        """The opening of a link. A claim, or a link to what is left out, reads as plain words."""
        url = urlsplit(href)
        if url.scheme == "claim":
            what = "quiz answer" if within == "option" else "claim"
            self.book.check(unquote(url.path), what, place)
            return ""
        if url.scheme == "glossary":
            id = f"glossary-{unquote(url.path)}"
            is_here = self.book.publishes(id, place) and not self.page.is_alone
            return f'<a class="gloss" href="#{id}">' if is_here else ""
        path = PurePosixPath(unquote(url.path))
        is_page = path.suffix in (".html", ".md") and str(path.with_suffix("")) in self.book.written
        if url.scheme or url.netloc or (url.path and not is_page):
            return f'<a href="{escape(self._file(href, place))}">'
        return self._reference(url, path.stem or place.path.stem, place, lang, is_empty)

    def _reference(
        self, url: SplitResult, document: str, place: Place, lang: str, is_empty: bool
    ) -> str:
        id = unquote(url.fragment) or title_id(document)
        if not self.book.publishes(id, place):
            return self.cite(self.book.left_out(id, lang), lang, False) if is_empty else ""
        page, target = self.book.find(id, place)
        if page is None:  # An appendix closes every page of the book.
            page = self.book.pages[0] if self.page.is_alone else self.page
        self._check_settings(url.query, place)
        path = "" if page is self.page and not url.query else page.address
        fragment = "" if path and target is page.title else id
        address = escape(url._replace(path=path, fragment=fragment).geturl())
        words = self.cite(target, lang, True) if is_empty else ""
        return f'<a {"class=number " if url.query else ""}href="{address}">{words}'

    def _check_settings(self, query: str, place: Place) -> None:
        for setting, value in parse_qsl(query):
            if "." not in setting:
                continue
            figure, _, name = setting.partition(".")
            controls = self.book.scripts.get(figure, place).controls
            if name not in controls:
                cause = f"`{figure}` has no control `{name}`; it has {', '.join(controls)}"
                raise BuildError(cause, place)
            try:
                controls[name].parse(value)
            except Refusal as refusal:
                self.book.report(place, f"this link cannot set `{setting}`: {explain(refusal)}")

    def _picture(self, src: str, alt: str, place: Place) -> str:
        """An image that states its size, so that the text does not move when it arrives."""
        if urlsplit(src).netloc:
            cause = "the site loads nothing from elsewhere; copy the picture into the course folder"
            raise BuildError(cause, place)
        address = self._file(src, place)
        content = self.assets.files.get(urlsplit(address).path, b"")
        width, height = imagesize.get(BytesIO(content))
        size = f' width="{width}" height="{height}"' if width > 0 else ""
        return f'<img src="{escape(address)}" alt="{escape(alt)}"{size}>'

    def _file(self, href: str, place: Place) -> str:
        """An address elsewhere as it is; a file of the course as an asset."""
        url = urlsplit(href)
        if url.scheme == "figure":
            cause = "write a figure as `![Caption](figure:NAME)`, alone between blank lines"
            raise BuildError(cause, place)
        if len(url.scheme) == 1:  # A Windows drive.
            cause = "readers cannot reach your disk; copy the file into the course folder"
            raise BuildError(cause, place)
        if url.scheme or url.netloc:
            return href
        path = (place.path.parent / unquote(url.path)).resolve()
        if not path.is_file() or not path.is_relative_to(self.book.course.folder):
            raise BuildError(f"`{unquote(url.path)}` is no page or file of this course", place)
        # Hosts differ over spaces and accents in names, and some drop those that start with `_`.
        name = "-".join(re.findall(r"[A-Za-z0-9]+", path.stem)) or "file"
        return url._replace(path=self.assets.add(name + path.suffix, path.read_bytes())).geturl()


def _group(tex: str, start: int) -> str:
    """The braced group that opens at `start`."""
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(tex, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return tex[start : brace.end()]
    return tex[start:]
