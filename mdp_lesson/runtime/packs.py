"""The formats in which Python's files travel to the browser."""

import io
import json
import marshal
from base64 import b64encode
from collections.abc import Mapping
from zipfile import ZipFile, ZipInfo

from zstandard import ZstdCompressor

# By name: a module's path in the worker, and its bytecode or wasm.
Modules = Mapping[str, tuple[str, bytes]]

# The last version that writes equal values as equal bytes. Every Python 3 reads it.
MARSHAL_VERSION = 2


def pack(
    modules: Modules,
    files: Mapping[str, bytes] | None = None,
    carriers: Mapping[str, str] | None = None,
) -> bytes:
    """What the loader's `install` takes: modules, plain files, and where other modules are."""
    parts = {"modules": modules, "files": files, "carriers": carriers}
    contents = {name: dict(sorted((part or {}).items())) for name, part in parts.items()}
    return marshal.dumps(contents, MARSHAL_VERSION)


def squeeze(content: bytes) -> bytes:
    """Compress ahead of time, so that the site is as small on a host that compresses nothing."""
    return ZstdCompressor(level=19, write_checksum=True).compress(content)


def carrier(name: str, cargo: bytes | str) -> bytes:
    """A script that leaves `cargo` under `name` in the global scope, as base64 if it is bytes."""
    text = json.dumps(cargo).encode() if isinstance(cargo, str) else b'"%s"' % b64encode(cargo)
    return b"(self.pythonCargo??={})[%s]=%s;\n" % (json.dumps(name).encode(), text)


def extend_zip(files: Mapping[str, bytes], archive: bytes = b"") -> bytes:
    """`archive` with `files` added, uncompressed and undated."""
    buffer = io.BytesIO(archive)
    with ZipFile(buffer, "a") as zipped:
        for name, content in files.items():
            member = ZipInfo(name)
            member.create_system = 0
            zipped.writestr(member, content)
    return buffer.getvalue()
