"""What can go wrong in a reader's code before there is an answer to compare."""

import traceback
from itertools import groupby

from ..words import Text, sentences

FILE = "<your code>"
LONGEST_MESSAGE = 600
MOST_FRAMES = 8

_ADVICE: dict[type[BaseException], Text] = {
    MemoryError: Text("The code asked for more memory than a run may use."),
    RecursionError: Text("A function keeps calling itself. Does it have a case that stops?"),
    EOFError: Text("There is no keyboard for input() here. Put the value in the code."),
    SystemExit: Text("exit() ends the whole run. Use return to leave a function."),
    ModuleNotFoundError: Text("You can import numpy, mdp_core and the standard library."),
    IndentationError: Text("Indent each block by four spaces."),
}
_FULL_WIDTH = "，。：；（）【】［］“”‘’＝＋－＊／＜＞！\u3000"


class Fault(Exception):
    """`words` tell the reader what happened; `line` and `trace` say where."""

    def __init__(self, name: str, words: Text, line: int | None = None, trace: str = "") -> None:
        super().__init__(name)
        self.name, self.words, self.line, self.trace = name, words, line, trace


def explain(error: BaseException, code: str) -> Fault:
    """An exception as a fault, with a traceback of the reader's own lines only."""
    lines = dict(enumerate(code.split("\n"), 1))
    frames = [
        (line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == FILE
    ]
    advice = [words for kind, words in _ADVICE.items() if isinstance(error, kind)]
    if isinstance(error, SyntaxError) and error.filename == FILE:
        frames.append((error.lineno or 1, "<module>"))
        if (error.text or "")[(error.offset or 1) - 1 :].startswith(tuple(_FULL_WIDTH)):
            advice.append(Text("Python needs half-width punctuation, such as ( ) , and :"))

    trace = []
    for (line, function), repeats in groupby(frames):
        count = len(list(repeats))
        where = f"line {line}" + ("" if function == "<module>" else f", in {function}")
        where += f" (×{count})" if count > 1 else ""
        trace.append(f"{where}\n    {lines.get(line, '').strip()[:LONGEST_MESSAGE]}")
    trace = [*trace[-MOST_FRAMES:], _summary(error)[:LONGEST_MESSAGE]]

    kind, last = type(error).__name__, frames[-1][0] if frames else None
    what = Text("Line {line} raised {error}.") if last else Text("The code raised {error}.")
    words = sentences(what.format(line=last or 0, error=kind), *advice)
    return Fault(kind, words, last, "\n".join(trace))


def _summary(error: BaseException) -> str:
    """The last line of Python's own traceback, with its "Did you mean"."""
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    details = traceback.TracebackException.from_exception(error, limit=0)
    return "".join(details.format_exception_only()).strip()
