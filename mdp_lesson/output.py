"""Writes files into a folder that may hold an earlier build, and files of the author's own."""

import shutil
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path

from .errors import BuildError, Place

RECORD = ".mdp-lesson-files"
"""What builds have written here, as `sha256sum` would list it. Nothing else is ever touched."""
_DRAFTS = ".mdp-lesson-drafts"


def write_site(files: dict[str, bytes], folder: Path) -> None:
    """Replace the earlier build with `files`. At every moment, each page has all of its assets."""
    record = folder / RECORD
    known = set(record.read_text("utf-8", "replace").splitlines()) if record.is_file() else set()
    on_disk = _read({*files, *(line.partition("  ")[2] for line in known)}, folder)
    ours = {name for name, content in on_disk.items() if _entry(name, content) in known}
    changed = {name: content for name, content in files.items() if on_disk.get(name) != content}
    _refuse_to_overwrite([name for name in changed if name not in ours], folder, "another --out")

    entries = {_entry(name, content) for name, content in files.items()}
    pages_last = sorted(changed.items(), key=lambda file: "/" not in file[0])
    # Both builds are on record until the old one is gone, in case the power fails between them.
    _install({RECORD: _listing(known | entries), **dict(pages_last)}, folder)
    for name in sorted(ours - files.keys(), key=lambda name: "/" in name):
        (folder / name).unlink()
    _install({RECORD: _listing(entries)}, folder)


def write_new(files: dict[str, bytes], folder: Path) -> None:
    """Write all of `files`, or none if any of them is there already."""
    _refuse_to_overwrite(list(files), folder, "another folder")
    _install(files, folder)


def _entry(name: str, content: bytes) -> str:
    return f"{sha256(content).hexdigest()}  {name}"


def _listing(entries: set[str]) -> bytes:
    return "".join(f"{entry}\n" for entry in sorted(entries)).encode()


def _read(names: set[str], folder: Path) -> dict[str, bytes]:
    """Those of the named files that exist, and that lie inside the folder."""
    inside = folder.resolve()
    return {
        name: path.read_bytes()
        for name in names
        if (path := folder / name).is_file() and path.resolve().is_relative_to(inside)
    }


def _refuse_to_overwrite(names: list[str], folder: Path, instead: str) -> None:
    taken = [name for name in names if (folder / name).exists() or (folder / name).is_symlink()]
    if taken:
        shown = ", ".join(taken[:5]) + (f" and {len(taken) - 5} more" if taken[5:] else "")
        cause = f"nothing was written, because it would replace your own or edited {shown}"
        raise BuildError(f"{cause}; move that away, or choose {instead}", Place(folder))


def _install(files: dict[str, bytes], folder: Path) -> None:
    """Draft every file, then move each into place in order. Any failure undoes the moves."""
    drafts = folder / _DRAFTS
    try:
        drafts.mkdir(parents=True, exist_ok=True)
        for index, content in enumerate(files.values()):
            (drafts / f"{index}.new").write_bytes(content)
        with ExitStack() as undo:
            for index, name in enumerate(files):
                target = folder / name
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    undo.callback(shutil.copyfile(target, drafts / f"{index}.old").replace, target)
                else:
                    undo.callback(target.unlink, missing_ok=True)
                (drafts / f"{index}.new").replace(target)
            undo.pop_all()
    except OSError as error:
        cause = f"cannot write here ({error.strerror}), so the folder was left as it was"
        raise BuildError(cause, Place(folder)) from None
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
