"""A per-user store of slow results, each filed under a digest of all that it depends on."""

import marshal
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from mdp_lesson.errors import BuildError

# Each kind keeps its most recently used entries, within both limits.
MAX_ENTRIES = 500
MAX_BYTES = 100_000_000


def folder(kind: str) -> Path:
    """The cache's folder for one kind of result."""
    root = os.environ.get("MDP_LESSON_CACHE") or user_cache_path("mdp-lesson", appauthor=False)
    path = Path(root, kind).absolute()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from error
    return path


def digest(key: Iterable[bytes | str]) -> str:
    """A file name for `key`. Parts are hashed apart, so ("ab", "c") differs from ("a", "bc")."""
    parts = (part.encode() if isinstance(part, str) else part for part in key)
    return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()[:32]


def cached(kind: str, key: Iterable[bytes | str], make: Callable[[], bytes]) -> bytes:
    """What `make` returns, computed only if no build has yet stored it under `key`."""
    entry = folder(kind) / digest(key)
    with suppress(OSError):
        os.utime(entry)  # Marks it as recently used.
    with suppress(OSError):
        return entry.read_bytes()
    content = make()
    _store(entry, content)
    _prune(entry.parent)
    return content


def cached_files(
    kind: str, key: Iterable[bytes | str], make: Callable[[], dict[str, bytes]]
) -> dict[str, bytes]:
    """`cached`, for a result that is several named files."""
    files: dict[str, bytes] = marshal.loads(cached(kind, key, lambda: marshal.dumps(make(), 2)))
    return files


def _store(entry: Path, content: bytes) -> None:
    draft = folder("drafts") / uuid4().hex
    try:
        draft.write_bytes(content)
        draft.replace(entry)
    except OSError as error:
        # Windows will not replace a file in use; another build has then stored the same result.
        if not entry.exists():
            raise _unwritable(entry.parent, error) from error
    finally:
        draft.unlink(missing_ok=True)


def _prune(kind: Path) -> None:
    with suppress(OSError):  # Another build is at work here, and will prune in its turn.
        entries = [(path.stat(), path) for path in kind.iterdir()]
        entries.sort(key=lambda entry: entry[0].st_mtime_ns, reverse=True)
        kept = 0
        for rank, (status, path) in enumerate(entries):
            kept += status.st_size
            if rank >= MAX_ENTRIES or (rank > 0 and kept > MAX_BYTES):
                path.unlink()


def _unwritable(path: Path, error: OSError) -> BuildError:
    return BuildError(
        f"Cannot write to the cache in {path} ({error.strerror}); "
        "set MDP_LESSON_CACHE to a folder that you can write to."
    )
