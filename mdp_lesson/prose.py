"""Writes a page's Markdown tokens as HTML, resolving numbers, terms and references."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import unquote, urlencode, urlsplit

from markdown_it.token import Token
from markupsafe import Markup

from .assets import Assets
from .book import Book, Page
from .errors import BuildError, Place
from .facts import Quote
from .katex import Typesetter, linked
from .markdown.formulas import QUOTE
from .markdown.pairs import Pair
from .markdown.parser import PARSER

_TERM = re.compile(r"\\term\{([^{}]*)\}")
_EXPONENT = re.compile(r"(?<=\d)e\+?(−?)0*(\d+)$")


class Term(NamedTuple):
    """A part of a formula that lights up marks in a figure on the same page."""

    figure: str
    name: str
    tex: str


class Prose:
    def __init__(
        self, book: Book, page: Page, assets: Assets, cite: Callable[[Pair, str], str]
    ) -> None:
        """`cite` words a reference to a block in one language, such as "Figure 3"."""
        self.book, self.page, self.assets, self.cite = book, page, assets, cite
        self.typesetter = Typesetter()

    def html(self, pair: Pair, lang: str) -> Markup:
        """The block's own words in one language."""
        return Markup("".join(self._render(pair.versions[lang].tokens, lang, pair.kind)))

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
            if self.book.page_of(figure) is self.page:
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
                    yield self._number(self.page.facts.quote(token.content, place), is_free)
                case "link_open":
                    is_empty = tokens[index + 1].type == "link_close"
                    opener = self._link(str(token.attrs["href"]), place, lang, within, is_empty)
                    closers.append(opener and "</a>")
                    yield opener
                case "link_close":
                    yield closers.pop()
                case "image":
                    source = escape(self._file(str(token.attrs["src"]), place))
                    yield f'<img src="{source}" alt="{escape(token.content)}">'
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
            quote = self.page.facts.quote(match[1], place)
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
            is_here = self.book.page_of(figure) is self.page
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
        """The opening of a link, or nothing for a claim, which reads as ordinary words."""
        url = urlsplit(href)
        if url.scheme == "claim":
            if not self.page.facts.holds(url.path, place):
                what = "quiz answer" if within == "option" else "claim"
                self.book.report(place, f"the {what} `{url.path}` no longer holds")
            return ""
        if url.scheme == "glossary":
            _, entry = self.book.find(f"glossary-{unquote(url.path)}", place)
            return f'<a class="gloss" href="#{entry.id}">'
        pages = {page.address: page for page in self.book.pages}
        if url.scheme or url.netloc or (url.path and url.path not in pages):
            return f'<a href="{escape(self._file(href, place))}">'
        page, target = pages.get(url.path), None
        if url.fragment:
            page, target = self.book.find(unquote(url.fragment), place)
        elif page:
            target = page.title
        path = page.address if page and (page is not self.page or url.query) else ""
        address = escape(url._replace(path=path).geturl())
        words = self.cite(target, lang) if is_empty and target else ""
        return f'<a {"class=number " if url.query else ""}href="{address}">{words}'

    def _file(self, href: str, place: Place) -> str:
        """An address elsewhere as it is; a file of the course as an asset."""
        url = urlsplit(href)
        if url.scheme == "figure":
            raise BuildError("put a figure in a paragraph of its own, between blank lines", place)
        if url.scheme or url.netloc:
            return href
        path = (place.path.parent / unquote(url.path)).resolve()
        if not path.is_file() or not path.is_relative_to(self.book.course.folder):
            raise BuildError(f"`{unquote(url.path)}` is no page or file of this course", place)
        return self.assets.add(path.name, path.read_bytes())


def _group(tex: str, start: int) -> str:
    """The braced group that opens at `start`."""
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(tex, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return tex[start : brace.end()]
    return tex[start:]
