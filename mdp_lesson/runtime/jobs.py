"""Build steps that run in Pyodide's interpreter, under Node."""

import marshal
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mdp_lesson import toolchain
from mdp_lesson.errors import BuildError, Place
from mdp_lesson.runtime.packs import MARSHAL_VERSION, Modules, extend_zip, pack

GUEST = Path(__file__).with_name("guest")


@dataclass(frozen=True)
class Compiled:
    """The standard library and numpy, and the zip that takes the interpreter to our loader."""

    modules: Modules
    boot: bytes


def pyodide_file(name: str) -> bytes:
    return (toolchain.node_modules() / "pyodide" / name).read_bytes()


def compile_library() -> bytes:
    """The marshalled arguments of `Compiled`."""
    stdlib = pyodide_file("python_stdlib.zip")
    job = (stdlib, toolchain.numpy_wheel(), (GUEST / "loader.py").read_bytes())
    # Column numbers only place the carets under a traceback's source, which is not sent.
    modules, boot = _run("compiler.py", stdlib, job, PYTHONNODEBUGRANGES="1")
    return marshal.dumps((modules, extend_zip(boot)), MARSHAL_VERSION)


def rehearse(
    library: Compiled, files: dict[str, bytes], entry: str, stages: list[list[str]]
) -> tuple[Modules, list[list[str]]]:
    """The app's compiled modules, and the library modules that each stage's requests import."""
    result = _run("rehearsal.py", library.boot, (library.modules, files, entry, stages))
    if "syntax error" in result:
        cause, path, line = result["syntax error"]
        raise BuildError(cause, Place(Path(path), line))
    if "crash" in result:
        raise BuildError(f"The figures fail in the browser's Python:\n{result['crash'].rstrip()}")
    return result["modules"], result["imports"]


def snapshot(library: Compiled, names: list[str]) -> tuple[dict[str, bytes], bytes]:
    """Among `names`, the extension modules by path, and a snapshot with all of them imported."""
    modules = {name: library.modules[name] for name in names}
    extensions = {path: wasm for path, wasm in modules.values() if path.endswith(".so")}
    # The linker has the extensions already, and a second copy would stay in the heap.
    rest = {n: (path, b"" if path in extensions else code) for n, (path, code) in modules.items()}
    return extensions, _run_raw("starter.py", library.boot, pack(rest), extensions=extensions)


def _run(script: str, library: bytes, job: Any, **environment: str) -> Any:
    return marshal.loads(
        _run_raw(script, library, marshal.dumps(job, MARSHAL_VERSION), environment)
    )


def _run_raw(
    script: str,
    library: bytes,
    job: bytes,
    environment: dict[str, str] | None = None,
    extensions: dict[str, bytes] | None = None,
) -> bytes:
    """Hand over the `Job` of `web/python/node.ts`, and return its output."""
    runner = toolchain.compile_entry(toolchain.WEB / "python" / "node.ts")["node.js"]
    with TemporaryDirectory() as scratch:

        def file(name: str, content: bytes = b"") -> str:
            Path(scratch, name).write_bytes(content)
            return str(Path(scratch, name))

        linked = [(path, file(Path(path).name, wasm)) for path, wasm in (extensions or {}).items()]
        orders = {
            "library": file("zip", extend_zip({"_job.py": (GUEST / script).read_bytes()}, library)),
            "input": file("input", job),
            "output": file("output"),
            "environment": environment,
            "extensions": linked or None,
        }
        toolchain.run_node(Path(file("pyodide.cjs", runner)), orders)
        return Path(scratch, "output").read_bytes()
