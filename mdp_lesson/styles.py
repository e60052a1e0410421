"""The rules that depend on the course, gathered into one stylesheet."""

import re
from collections.abc import Iterable
from html import unescape

_STYLED_TAG = re.compile(r'<(\w+)(?: class="([^"]*)")?([^<>]*?) style="([^"]*)"')


class Stylesheet:
    """Takes over the `style` attributes that KaTeX writes, which a strict CSP would block."""

    def __init__(self, languages: Iterable[str]) -> None:
        self._languages = list(languages)
        self._classes: dict[str, str] = {}

    def lift(self, html: str) -> str:
        def restyle(tag: re.Match[str]) -> str:
            name, classes, attributes, style = tag.groups("")
            lifted = self._classes.setdefault(style, f"s{len(self._classes)}")
            classes = f"{classes} {lifted}".strip()
            return f'<{name} class="{classes}"{attributes}'

        return _STYLED_TAG.sub(restyle, html)

    def __str__(self) -> str:
        shown = [f'[data-lang="{c}"] .t:not([lang="{c}"]){{display:none}}' for c in self._languages]
        lifted = [f".{name}{{{unescape(style)}}}" for style, name in self._classes.items()]
        return "\n".join([*shown, *lifted])
