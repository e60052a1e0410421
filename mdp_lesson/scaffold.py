"""Starts an instructor's own course as a copy of the shipped one."""

import re
from pathlib import Path
from secrets import token_hex

from .course import SHIPPED
from .output import write_new

_STARTER = Path(__file__).with_name("starter")


def new_course(folder: Path) -> None:
    files = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for root in (SHIPPED, _STARTER)
        for path in sorted(root.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }
    # Courses on one host share the browser's storage, so each needs a name that no other has.
    words = re.findall(r"[a-z0-9]+", folder.resolve().name.lower())
    setting = f'id = "{"-".join([*words, token_hex(3)])}"'
    files["course.toml"] = re.sub(rb'(?m)^id = ".*"', setting.encode(), files["course.toml"])
    write_new(files, folder)
