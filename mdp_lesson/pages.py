"""Lays out a page of the book with the Jinja templates."""

from collections.abc import Callable
from types import CodeType
from typing import Any, ClassVar

from jinja2 import BytecodeCache, Environment, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from mdp_kit import Text
from mdp_kit.words import Translator

from .assets import Assets
from .book import Book, Page
from .labels import interface_catalogs
from .markdown.blocks import CALLOUTS
from .markdown.pairs import Pair
from .prose import Prose


class _Compiled(BytecodeCache):
    """Keeps the compiled templates from one of `serve`'s builds to the next."""

    _code: ClassVar[dict[str, CodeType | None]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get(bucket.key + bucket.checksum)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key + bucket.checksum] = bucket.code


class Layout:
    def __init__(self, book: Book, assets: Assets, **shared: Any) -> None:
        """`shared` is what every template may use besides the book: addresses and settings."""
        self.book, self.assets = book, assets
        self.interface = Translator(interface_catalogs(book.course))
        self.templates = Environment(
            loader=PackageLoader("mdp_lesson"),
            bytecode_cache=_Compiled(),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.policies["json.dumps_kwargs"] = {"separators": ",:", "ensure_ascii": False}
        self.templates.globals |= {
            "book": book,
            "t": self._translate,
            "CALLOUTS": CALLOUTS,
            **shared,
        }

    def render(self, template: str, page: Page, **context: Any) -> str:
        def cite(pair: Pair, lang: str, is_published: bool) -> str:
            macro: Callable[..., str] = self.templates.get_template("cite.html").module.cite  # type: ignore[attr-defined]
            return macro(pair, lang, is_published, prose).strip()

        prose = Prose(self.book, page, self.assets, cite)
        html = self.templates.get_template(template).render(page=page, prose=prose, **context)
        return prose.typesetter.fill(html)

    def _translate(self, source: str, lang: str | None = None, **gaps: Any) -> str:
        """An interface label as HTML in every language, or as plain text in one."""
        label = Text(source).format(**gaps)
        return self.interface.plain(label)[lang] if lang else Markup(self.interface.html(label))
