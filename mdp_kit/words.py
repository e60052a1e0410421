"""Labels: written once in English, shown in every language of the course."""

import re
from copy import copy
from functools import cache, lru_cache
from typing import Any, Self

Catalogs = dict[str, dict[str, str]]
"""For each language, the translation of each English source."""

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


class Text:
    """Words to translate, with `{named}` gaps and `$V_h$` for small pieces of maths.

    Translations come from the course's label files, or inline: `Text("Slip", zh="打滑")`.
    """

    term: str | None = None
    picture = ""
    """Markup that goes before the words: see `html.pictured`."""

    def __init__(self, source: str, /, **translations: str) -> None:
        self.source = source
        self.translations = translations
        self.values: dict[str, Any] = {}

    def format(self, **values: Any) -> Self:
        """Fill the gaps with numbers, strings or other labels."""
        filled = copy(self)
        filled.values = values
        return filled

    def __copy__(self) -> Self:
        # A frame copies labels by the dozen, and the default way is several times slower.
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin


class Math(Text):
    """Symbols that read the same in every language, such as `Math("V_h(b) = {v:.2f}")`."""

    def __init__(self, source: str, /) -> None:
        super().__init__(f"${source}$")


class _Sentences(Text):
    """A run of sentences, spaced as each language spaces them."""


Label = Text | str
"""A plain string is shown as it is in every language: use one for numbers and arrows."""


def sentences(*parts: Label) -> Text:
    """Join whole sentences into one label."""
    return _Sentences("").format(parts=parts)


def tag(term: str, label: Label) -> Text:
    """Colour `label` as `term`, and light it up together with that term's marks."""
    tagged = Math("{label}").format(label=label) if isinstance(label, str) else copy(label)
    tagged.term = term
    return tagged


def number(value: float, spec: str = ".2f") -> str:
    """Format a number as the book prints it: with a true minus sign, and never as −0.00."""
    return _float(value, spec) if isinstance(value, float) else _signed(value, spec)


@lru_cache(maxsize=2048)
def _float(value: float, spec: str) -> str:
    # A solver's last bits must not print one 9.025 as 9.02 and the next as 9.03.
    return _signed(float(f"{value:.13g}") or 0.0, spec)  # The cache takes −0.0 for 0.0.


def _signed(value: float, spec: str) -> str:
    shown = format(value, spec)
    if shown.startswith("-") and not shown.strip("-0.%"):
        shown = format(abs(value), spec)
    return shown.replace("-", "−")


class _Number:
    """Lets `str.format` hand a gap's format to `number`."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __format__(self, spec: str) -> str:
        return number(self.value, spec or "g")


class Translator:
    """Renders labels in all languages at once, so that switching needs no new frame."""

    def __init__(self, catalogs: Catalogs) -> None:
        self.catalogs = catalogs

    def plain(self, label: Label) -> dict[str, str]:
        """The label as bare text, by language."""
        return {lang: self._render(label, lang, as_html=False) for lang in self.catalogs}

    def html(self, label: Label) -> str:
        """The label as one span per language, of which the page shows the chosen ones."""
        languages = list(self.catalogs)[: 1 if _is_universal(label) else None]
        versions = {lang: self._render(label, lang, as_html=True) for lang in languages}
        if len(set(versions.values())) == 1:
            words = versions.popitem()[1]
        else:
            words = "".join(f'<span class="t" lang="{k}">{v}</span>' for k, v in versions.items())
        if isinstance(label, Text) and label.picture:
            return f'<span class="pictured">{label.picture}<span>{words}</span></span>'
        return words

    def _render(self, label: Label, lang: str, as_html: bool) -> str:
        if isinstance(label, str):
            return label.translate(_ESCAPES) if as_html else label
        if isinstance(label, _Sentences):
            spaced = " ".join(self._render(part, lang, as_html) for part in label.values["parts"])
            return re.sub(r"(?<=[。！？；]) ", "", spaced)
        inline = label.translations.get(lang, label.source)
        template = self.catalogs[lang].get(label.source, inline)
        gaps = {
            name: self._render(value, lang, as_html) if isinstance(value, Label) else _Number(value)
            for name, value in label.values.items()
        }
        if not as_html:
            return template.replace("$", "").format(**gaps)
        html = _typeset(template).format(**gaps)
        return f'<span data-term="{label.term}">{html}</span>' if label.term else html


def _is_universal(label: object) -> bool:
    """Whether it holds only numbers and symbols, which need rendering only once."""
    if isinstance(label, Math):
        return all(map(_is_universal, label.values.values()))
    return not isinstance(label, Text)


@cache
def _typeset(template: str) -> str:
    """Turn each `$…$` into HTML. Gaps are filled afterwards, so their text stays text."""

    def symbol(match: re.Match[str]) -> str:
        if match["letter"]:
            return f"<i>{match['letter']}</i>"
        if match["place"]:
            element = "sub" if match["place"] == "_" else "sup"
            return f"<{element}>{symbols(match['script'])}</{element}>"
        return match[0]

    def symbols(source: str) -> str:
        gap, entity_or_word = r"\{[^}]*\}", r"&\w+;|[A-Za-z]{2,}"
        script = rf"(?P<place>[_^])(?P<script>{gap}|\d+|.)"
        return re.sub(rf"{gap}|{entity_or_word}|{script}|(?P<letter>[A-Za-zα-ω])", symbol, source)

    return re.sub(
        r"\$([^$]+)\$",
        lambda maths: f'<span class="symbols">{symbols(maths[1])}</span>',
        template.translate(_ESCAPES),
    )
