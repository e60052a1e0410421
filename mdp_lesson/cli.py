"""The command line: `mdp-lesson …` when installed, `python build.py …` in a checkout."""

import argparse
import sys
from pathlib import Path

from .course import SHIPPED
from .errors import BuildError
from .output import write_site
from .site import make_site


def main() -> int:
    parser = argparse.ArgumentParser(prog="mdp-lesson")
    commands = parser.add_subparsers(required=True)
    build = commands.add_parser("build", help="write the site")
    build.add_argument("course", nargs="?", type=Path, default=SHIPPED)
    build.add_argument("--out", type=Path, default=Path("site"))
    build.add_argument("--offline", action="store_true")
    arguments = parser.parse_args(sys.argv[1:] or ["build"])
    try:
        site = make_site(arguments.course, arguments.offline)
        write_site(site.files, arguments.out)
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    for line in site.stale:
        print(line, file=sys.stderr)
    return 0
