"""The command line: `mdp-lesson …` when installed, `python build.py …` in a checkout."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from io import TextIOWrapper
from pathlib import Path

from .errors import BuildError, Place

_SHIPPED = Path(__file__).parent / "course"
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # No console can show every path.
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["build", *arguments]
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except (BuildError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return _INTERRUPTED
    return 0


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        description="Build the interactive lesson on Markov decision processes, or your own copy.",
        epilog="With no command, it builds. Every command takes --help.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    build, serve, new, labels = (
        commands.add_parser(name, help=summary, description=summary)
        for name, summary in {
            "build": "write the static site",
            "serve": "preview on this machine, rebuilding and reloading at every save",
            "new": "write an editable copy of the course",
            "labels": "add an empty entry for every label that lacks a translation",
        }.items()
    )
    for command in (build, serve):
        about = "a course folder (default: the shipped lesson)"
        command.add_argument("course", metavar="COURSE", nargs="?", type=Path, help=about)
    build.add_argument(
        "--out", metavar="DIR", type=Path, default="site", help="where to write (default: site)"
    )
    build.add_argument(
        "--offline", action="store_true", help="make a folder that works by double-click"
    )
    build.add_argument(
        "--strict",
        action="store_true",
        help="write nothing if a claim, number, quiz answer or task no longer holds",
    )
    serve.add_argument(
        "--port", metavar="N", type=_port, help="default: 8000, or any free port if that is busy"
    )
    new.add_argument("folder", metavar="DIR", type=Path, help="the folder to write it into")
    labels.add_argument("course", metavar="COURSE", type=Path, help="a course folder")
    for command, run in {build: _build, serve: _serve, new: _new, labels: _labels}.items():
        command.set_defaults(run=run)
    return parser


def _port(typed: str) -> int:
    if not typed.isdecimal() or int(typed) > 65535:
        raise ArgumentTypeError("a port is a number from 0 to 65535")
    return int(typed)


def _course(options: Namespace) -> Path:
    if options.course is None and Path("course.toml").exists():
        print("Using the shipped lesson. For the course in this folder, add `.`", file=sys.stderr)
    folder: Path = options.course or _SHIPPED
    if not folder.is_dir():
        raise BuildError("there is no such folder", Place(folder))
    return folder


# Each command imports its own modules: that is quicker, and Ctrl-C is caught meanwhile.


def _build(options: Namespace) -> None:
    from .output import write_site
    from .site import make_site

    site = make_site(_course(options), options.offline)
    for line in site.stale:
        print(line, file=sys.stderr)
    if site.stale and options.strict:
        raise BuildError("Nothing was written: with --strict, all of the above must hold.")
    write_site(site.files, options.out)
    print(f"Wrote the site to {options.out.absolute()}")


def _serve(options: Namespace) -> None:
    from .preview import serve

    serve(_course(options), options.port)


def _new(options: Namespace) -> None:
    from .scaffold import new_course

    new_course(options.folder)
    print(f'Wrote a course. To preview it: mdp-lesson serve "{options.folder}"')


def _labels(options: Namespace) -> None:
    from .course import Course
    from .labels import add_blanks

    blanks = add_blanks(Course.open(_course(options)))
    for path, count in blanks.items():
        print(f"{path}: {count} to translate")
    if not blanks:
        print("Every label is translated.")
