"""Pairs each block with its translations, and fails where the languages differ in structure."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..course import Course
from ..errors import BuildError, Place
from .blocks import Block, read_blocks


@dataclass
class Pair:
    """One block in every language."""

    kind: str
    name: str
    id: str
    place: Place
    versions: dict[str, Block]
    parts: dict[str, list["Pair"]]
    number: int | None = None

    @property
    def has_words(self) -> bool:
        return any(token.content for block in self.versions.values() for token in block.tokens)


def read_pairs(course: Course, document: str) -> list[Pair]:
    """The blocks of `LANG/DOCUMENT.md`, across the course's languages."""
    paths = {lang: course.folder / lang / f"{document}.md" for lang in course.languages}
    written = [path for path in paths.values() if path.exists()]
    for path in paths.values():
        if path not in written:
            remedy = f"copy {written[0]} here and translate it" if written else "write it"
            raise BuildError(f"this page is missing; {remedy}", Place(path))
    blocks = {lang: read_blocks(path) for lang, path in paths.items()}
    for lang, path in paths.items():
        if not blocks[lang] or blocks[lang][0].name != "h1":
            raise BuildError("start the file with its title, as `# Title`", Place(path, 1))
    return _pair(blocks, {lang: Place(path, 1) for lang, path in paths.items()})


def walk(pairs: list[Pair]) -> Iterator[Pair]:
    for pair in pairs:
        yield pair
        for part in pair.parts.values():
            yield from walk(part)


def _pair(blocks: dict[str, list[Block]], starts: dict[str, Place]) -> list[Pair]:
    first, *others = blocks
    for lang in others:
        _compare(blocks[first], blocks[lang], starts[lang])
    pairs = []
    for index, lead in enumerate(blocks[first]):
        versions = {lang: blocks[lang][index] for lang in blocks}
        places = {lang: block.place for lang, block in versions.items()}
        parts = {
            part: _pair({lang: block.parts[part] for lang, block in versions.items()}, places)
            for part in lead.parts
        }
        pairs.append(Pair(lead.kind, lead.name, lead.id, lead.place, versions, parts))
    return pairs


def _compare(originals: list[Block], translations: list[Block], start: Place) -> None:
    differ = "the languages differ in structure:"
    for original, translation in zip(originals, translations, strict=False):
        if str(original) != str(translation):
            cause = f"{differ} here is `{translation}`, but {original.place} has `{original}`"
            raise BuildError(cause, translation.place)
    if missing := originals[len(translations) :]:
        cause = f"{differ} after this, {missing[0].place} also has `{missing[0]}`"
        raise BuildError(cause, translations[-1].place if translations else start)
    if extra := translations[len(originals) :]:
        raise BuildError(f"{differ} only this language has `{extra[0]}` here", extra[0].place)
