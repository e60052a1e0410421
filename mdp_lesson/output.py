"""Writes a site into a folder that may hold an earlier build, and files of the author's own."""

from pathlib import Path


def write_site(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
