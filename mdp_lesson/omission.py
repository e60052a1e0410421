"""Takes out of a page what `omit` in course.toml names."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from .markdown.pairs import Pair, walk

_OF_A_FIGURE = ("task", "scratch")


def without(body: list[Pair], ids: list[str]) -> list[Pair]:
    """A heading takes its whole section with it, and a figure its tasks."""

    def figures(pairs: list[Pair]) -> set[str]:
        return {pair.name for pair in walk(pairs) if pair.kind == "figure"}

    rest = list(_kept(body, lambda pair: pair.id in ids))
    gone = figures(body) - figures(rest)
    return list(
        _kept(rest, lambda pair: pair.kind in _OF_A_FIGURE and pair.name.split(".")[0] in gone)
    )


def _kept(pairs: list[Pair], is_out: Callable[[Pair], bool]) -> Iterator[Pair]:
    skipping = ""  # The tag of the heading whose section is being passed over.
    for pair in pairs:
        if pair.kind == "heading" and (not skipping or pair.name <= skipping):
            skipping = pair.name if is_out(pair) else ""
        if not skipping and not is_out(pair):
            parts = {name: list(_kept(part, is_out)) for name, part in pair.parts.items()}
            yield replace(pair, parts=parts)
