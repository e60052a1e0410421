"""A frame: everything that the page needs to show one state of a figure."""

import json
from typing import Any

import numpy as np

from . import html
from .figure import Figure
from .icons import ICONS
from .members import Button, Result
from .scene import Panel
from .words import Text, Translator

Frame = dict[str, Any]
"""Its shape is `Frame` in the shell's `figure/frame.ts`."""


def render(figure: Figure, say: Translator, with_table: bool) -> Frame:
    """Draw the figure. `slots` holds HTML for the elements with the matching `data-slot`."""
    scene = figure.draw()
    panels = [part for part in scene.parts if isinstance(part, Panel)]
    icons = {mark["icon"] for panel in panels for mark in panel.marks if "icon" in mark}

    slots = {"description": say.html(scene.description)}
    for index, part in enumerate(scene.parts):
        slots[f"title-{index}"] = say.html(part.title or "")
        slots[f"body-{index}"] = html.body(part, say)
    results = figure.members(Result)
    for name, result in results.items():
        slots[f"result-{name}"] = say.html(result.show(getattr(figure, name)))
    if with_table:
        slots["table"] = html.body(scene.table(), say)

    return {
        "panels": [
            {"width": p.width, "height": p.height, "marks": p.marks, "targets": p.targets}
            for p in panels
        ],
        "icons": {name: ICONS[name] for name in sorted(icons)},
        "slots": slots,
        "results": {name: encode(getattr(figure, name), say) for name in results},
        "controls": {name: str(value) for name, value in figure.settings().items()},
        "link": figure.link(),
        "disabled": [name for name, b in figure.members(Button).items() if not b.enabled(figure)],
    }


def encode(data: Any, say: Translator) -> str:
    """JSON for the page. A NaN is an error here, so that none is ever shown."""

    def simplify(value: Any) -> Any:
        if isinstance(value, Text):
            return say.plain(value)
        if isinstance(value, np.ndarray):
            return value.round(2).tolist()  # Arrays hold coordinates, and never a result.
        if isinstance(value, np.generic):
            return value.item()
        raise TypeError(f"a scene cannot hold {type(value).__name__}")

    return json.dumps(
        data, default=simplify, allow_nan=False, ensure_ascii=False, separators=(",", ":")
    )
