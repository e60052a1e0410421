"""Files named after their content, so that no cache can mix two releases."""

from hashlib import sha256
from pathlib import PurePosixPath


class Assets:
    """Collects a site's hashed files, keyed by their address relative to the pages."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, name: str, content: bytes) -> str:
        """Keep `content` and return its address: `page.js` becomes `assets/page.1a2b3c4d5e.js`."""
        path = PurePosixPath(name)
        address = f"assets/{path.stem}.{sha256(content).hexdigest()[:10]}{path.suffix}"
        self.files[address] = content
        return address
