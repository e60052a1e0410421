"""A static file server on loopback that can be told to behave as badly as real hosts do."""

import gzip
import mimetypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

CHUNK = 16_384
TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}


@dataclass
class Reply:
    """What the server is about to send. A `tamper` hook may change any of it."""

    path: str  # Relative to the served folder.
    status: int
    headers: dict[str, str]
    body: bytes
    stall_after: int | None = None  # Send this many bytes of the body, then hang.


class Link:
    """A network link that all connections share: one round trip each, then a turn at the pipe."""

    def __init__(self, megabits: float, round_trip: float) -> None:
        self.bytes_per_second = megabits * 1e6 / 8
        self.round_trip = round_trip
        self._free_at = 0.0
        self._lock = threading.Lock()

    def carry(self, size: int) -> None:
        with self._lock:
            # A few milliseconds of credit make up for sleeps that overrun.
            start = max(self._free_at, time.monotonic() - 0.005)
            self._free_at = done = start + size / self.bytes_per_second
        time.sleep(max(0.0, done - time.monotonic()))


@lru_cache(maxsize=64)
def _gzipped(body: bytes) -> bytes:
    return gzip.compress(body, 6)


def compress(reply: Reply) -> None:
    """A `tamper` hook: gzip text and wasm, as a well set-up host does."""
    if any(kind in reply.headers["Content-Type"] for kind in ("text", "json", "wasm", "svg")):
        reply.body = _gzipped(reply.body)
        reply.headers["Content-Encoding"] = "gzip"


@contextmanager
def serving(
    folder: Path,
    *,
    prefix: str = "/",
    headers: dict[str, str] | None = None,
    tamper: Callable[[Reply], None] | None = None,
    link: Link | None = None,
    log: list[Reply] | None = None,
) -> Iterator[str]:
    """Serve `folder` under `prefix` and yield its URL, which ends with a slash.

    `headers` go on every reply, `tamper` may alter a reply or hold it back by blocking, `link`
    slows the replies down, and `log` collects them as they start.
    """
    closing = threading.Event()

    def look_up(address: str) -> Reply:
        path = address.removeprefix(prefix) or "index.html"
        file = folder / path
        kind = TYPES.get(file.suffix) or mimetypes.guess_type(path)[0] or "application/octet-stream"
        if address == "/favicon.ico":
            return Reply(path, 204, {"Content-Type": kind}, b"")
        if not (address.startswith(prefix) and file.is_relative_to(folder) and file.is_file()):
            return Reply(path, 404, {"Content-Type": "text/plain"}, b"Not found")
        return Reply(path, 200, {"Content-Type": kind, **(headers or {})}, file.read_bytes())

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            reply = look_up(unquote(urlsplit(self.path).path))
            if tamper:
                tamper(reply)
            if log is not None:
                log.append(reply)
            if link:
                time.sleep(link.round_trip)
            self.send_response(reply.status)
            for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.send_body(reply.body[: reply.stall_after])
            if reply.stall_after is not None:
                closing.wait()
                self.close_connection = True

        def send_body(self, body: bytes) -> None:
            if link is None:
                self.wfile.write(body)
                return
            for start in range(0, len(body), CHUNK):
                chunk = body[start : start + CHUNK]
                link.carry(len(chunk))
                self.wfile.write(chunk)

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{prefix}"
        finally:
            closing.set()
            server.shutdown()
