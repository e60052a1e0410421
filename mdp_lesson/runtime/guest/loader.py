"""The first code to run in the worker: imports modules from packs and answers requests.

It starts before there is a standard library, so it uses only what is built into the interpreter.
"""

# ruff: noqa: PTH103

import gc
import io
import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import (
    ExtensionFileLoader,
    PathFinder,
    SourceFileLoader,
    spec_from_file_location,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType

    Callback = Callable[[bytes], bytes]

modules: dict[str, tuple[str, bytes]] = {}  # By name: its path, and its bytecode or wasm.
carriers: dict[str, str] = {}  # By name: the script to fetch, for modules that are not here yet.
imported: list[str] = []
handle: "Callable[[str], str]"
chores: "Iterator[object]"
fetch: "Callback"


class PackLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> "CodeType":
        imported.append(fullname)
        code: CodeType = marshal.loads(modules[fullname][1])
        return code


class PackExtensionLoader(ExtensionFileLoader):
    def __init__(self, name: str, path: str) -> None:
        super().__init__(name, path)
        imported.append(name)
        _write({path: modules[name][1]})  # dlopen wants a file.


class PackFinder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in modules and name in carriers:
            pack = fetch(carriers[name].encode())
            if not pack:
                raise ImportError(f"could not download {carriers[name]}", name=name)
            install(pack)
        if name not in modules:
            return None
        origin = modules[name][0]
        loader = PackExtensionLoader if origin.endswith(".so") else PackLoader
        return spec_from_file_location(name, origin, loader=loader(name, origin))


class Output(io.RawIOBase):
    name = "<output>"

    def __init__(self, send: "Callback") -> None:
        self.send = send

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.send(bytes(data))
        return len(data)


def connect(fetch_carrier: "Callback", send_output: "Callback") -> None:
    global fetch
    fetch = fetch_carrier
    sys.stdout, sys.stderr = _text_stream(send_output), _text_stream(send_output)


def install(pack: bytes) -> None:
    contents = marshal.loads(pack)
    modules.update(contents["modules"])
    carriers.update(contents["carriers"])
    _write(contents["files"])


def start(entry: bytes) -> bytes:
    """Import the entry module. Returns the traceback if that fails."""
    global handle, chores
    try:
        module = __import__(entry.decode(), fromlist=["handle"])
        handle, chores = module.handle, iter(getattr(module, "chores", list)())
    except BaseException as error:
        return _traceback(error)
    finally:
        gc.freeze()
        gc.enable()
    return b""


def answer(request: bytes) -> bytes:
    """`+` and the entry module's answer, or `-` and a traceback."""
    try:
        return b"+" + handle(request.decode()).encode(errors="replace")
    except BaseException as error:
        return b"-" + _traceback(error)


def do_chore() -> bytes:
    """Take one step of the entry module's `chores`. Returns nothing once there are no more."""
    try:
        next(chores)
    except Exception:  # Either the end, or an error that a request will meet again, and report.
        return b""
    return b"more"


def _text_stream(send: "Callback") -> "io.TextIOWrapper[Output]":
    return io.TextIOWrapper(Output(send), "utf-8", "backslashreplace", write_through=True)


def _traceback(error: BaseException) -> bytes:
    try:
        from traceback import format_exception
    except ImportError:  # The network is down, and the error may well say so.
        return repr(error).encode(errors="replace")
    own_frame = error.__traceback__
    lines = format_exception(type(error), error, own_frame and own_frame.tb_next)
    return "".join(lines).encode(errors="replace")


def _write(files: dict[str, bytes]) -> None:
    for folder in {path.rpartition("/")[0] for path in files}:
        os.makedirs(folder, exist_ok=True)
    for path, content in files.items():
        file = os.open(path, os.O_WRONLY | os.O_CREAT)  # With a fraction of the calls of `open`.
        os.write(file, content)
        os.close(file)


gc.disable()  # Until `start` is done: imports make many objects and next to no garbage.
sys.meta_path.insert(sys.meta_path.index(PathFinder), PackFinder)
sys.path.insert(0, "/app")
