"""The examples in the docs, so that what is tested is what instructors read."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def examples(document, language):
    text = (DOCS / f"{document}.md").read_text("utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)
