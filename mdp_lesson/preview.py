"""`serve`: keeps the latest build in memory, and tells open pages when there is a newer one."""

import json
import mimetypes
import sys
import time
from contextlib import ExitStack, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from watchfiles import watch

from .errors import BuildError
from .figures import Scripts
from .site import make_site

USUAL_PORT = 8000
_SCRIPT = Path(__file__).with_name("preview.js")
_BEHIND_THE_SCRIPTS = {"course.toml", "figures", "exercises", "facts", "floors", "labels"}
_WAITING = b'<!doctype html><meta charset="utf-8"><title>mdp-lesson</title><body>'
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


class Edition(NamedTuple):
    """The last build that worked, and what has been said of the course since."""

    files: dict[str, bytes]
    stamp: str = ""
    error: str = ""
    stale: tuple[str, ...] = ()


class Preview(ThreadingHTTPServer):
    request_queue_size = 64
    # On Windows, reusing an address would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, folder: Path, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.folder = folder
        self.edition = Edition({})
        self.scripts: Scripts | None = None

    def rebuild(self, changed: set[Path]) -> None:
        if any(_BEHIND_THE_SCRIPTS & {*path.relative_to(self.folder).parts} for path in changed):
            self.scripts = None
        began = time.perf_counter()
        try:
            site = make_site(self.folder, scripts=self.scripts)
        except (BuildError, OSError) as error:
            self.edition = self.edition._replace(error=str(error))
            print(error, file=sys.stderr)
            return
        self.scripts = site.scripts
        is_same = site.files == self.edition.files
        stamp = self.edition.stamp if is_same else str(time.time_ns())
        self.edition = Edition(site.files, stamp, stale=tuple(site.stale))
        for line in site.stale:
            print(line, file=sys.stderr)
        print(f"Built in {time.perf_counter() - began:.1f} s.", flush=True)

    def look_up(self, name: str) -> bytes | None:
        files, stamp, error, stale = self.edition
        if name == ".preview.js":
            return _SCRIPT.read_bytes()
        if name == ".preview.json":
            return json.dumps({"stamp": stamp, "error": error, "stale": stale}).encode()
        if not name.endswith(".html"):
            return files.get(name)
        page = files.get(name) if files else _WAITING
        return page and page + f'<script src="/.preview.js" data-stamp="{stamp}"></script>'.encode()


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def handle(self) -> None:
        with suppress(ConnectionError):  # A page that reloads drops its downloads.
            super().handle()

    def do_GET(self) -> None:
        # A web page can point a name of its own at this machine, to read an unpublished course.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN)
        name = unquote(urlsplit(self.path).path).removeprefix("/") or "index.html"
        content = self.server.look_up(name)
        if content is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        # Windows takes types from its registry, which often calls a script plain text.
        kind = _TYPES.get(Path(name).suffix) or mimetypes.guess_type(name)[0]
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind or "application/octet-stream")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "max-age=86400" if "/" in name else "no-store")
        self.end_headers()
        self.wfile.write(content)
        return None

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve(folder: Path, port: int | None) -> None:
    """Serve until interrupted. With no `port`, take the usual one or else any that is free."""
    with _listen(folder.resolve(), port) as preview, ExitStack() as on_exit:
        Thread(target=preview.serve_forever, args=(0.1,), daemon=True).start()
        on_exit.callback(preview.shutdown)
        # The first, empty batch comes once the watch is on, so no save can slip past it.
        batches = watch(preview.folder, step=25, rust_timeout=100, yield_on_timeout=True)
        next(batches)
        preview.rebuild(set())
        print(f"Serving at http://127.0.0.1:{preview.server_port}/ (Ctrl-C stops it)", flush=True)
        for changes in filter(None, batches):
            preview.rebuild({Path(path) for _, path in changes})


def _listen(folder: Path, port: int | None) -> Preview:
    try:
        return Preview(folder, USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return _listen(folder, 0)
        cause = f"Cannot serve on port {port} ({error.strerror}); choose another with --port."
        raise BuildError(cause) from None
