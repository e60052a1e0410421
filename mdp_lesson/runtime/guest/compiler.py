"""A build job: compile the standard library and numpy with the interpreter that will run them."""

import io
import marshal
import warnings
from importlib.util import MAGIC_NUMBER
from pathlib import PurePosixPath
from zipfile import ZipFile

STDLIB = "/lib/python3.14"
# Tests, manuals, packaging hooks, and Pyodide's JavaScript bridge, which is never started.
LEFT_OUT = {"tests", "conftest.py", "doc", "_pyinstaller", "_examples", "pyodide", "_pyodide"}
# The interpreter imports these before the loader can run.
BOOT = {
    "encodings": "encodings/__init__.pyc",
    "encodings.aliases": "encodings/aliases.pyc",
    "encodings.utf_8": "encodings/utf_8.pyc",
}


def run(job: bytes) -> bytes:
    stdlib, wheel, loader = marshal.loads(job)
    warnings.simplefilter("ignore", SyntaxWarning)
    modules = _modules(stdlib, STDLIB) | _modules(wheel, f"{STDLIB}/site-packages")
    boot = {path: modules.pop(name)[1] for name, path in BOOT.items()}
    boot["_loader.pyc"] = _bytecode(loader, "<loader>")
    header = MAGIC_NUMBER + bytes(12)
    return marshal.dumps((modules, {path: header + code for path, code in boot.items()}), 2)


def _modules(archive: bytes, root: str) -> dict[str, tuple[str, bytes]]:
    modules = {}
    with ZipFile(io.BytesIO(archive)) as files:
        for member in sorted(files.namelist()):
            path = PurePosixPath(member)
            if path.suffix not in (".py", ".so") or LEFT_OUT.intersection(path.parts):
                continue
            name = ".".join([*path.parts[:-1], path.name.partition(".")[0]])
            origin = f"{root}/{member}"
            content = files.read(member)
            compiled = content if path.suffix == ".so" else _bytecode(content, origin)
            modules[name.removesuffix(".__init__")] = (origin, compiled)
    return modules


def _bytecode(source: bytes, origin: str) -> bytes:
    # Level 2 drops docstrings, which are most of numpy's Python by weight.
    return marshal.dumps(compile(source, origin, "exec", dont_inherit=True, optimize=2))
