"""The kit that figure scripts are written with. It runs in CPython and in the browser.

Data flows one way: event → state → `mdp_core` → scene → painter. A script extends `Figure`,
declares its controls, buttons and results, and draws a `Scene` of plain marks.
"""

from .book import load_floor
from .controls import Choice, Field, Group, Number, Refusal, Slider
from .figure import Figure
from .floor import (
    ARROWS,
    DIRECTIONS,
    Floor,
    diagonals,
    floor_table,
    quarters,
    tint_strength,
)
from .html import pictured
from .marks import Mark, Role, Style, circle, icon, line, rect, text
from .members import Gesture, Move, Step, button, derived, gesture, result, task
from .plot import Axis, Plot, Scale, round_ticks
from .scene import Code, Equation, Key, Panel, Ramp, Remark, Scene, Table
from .words import Label, Math, Text, number, sentences, tag

__all__ = [
    "ARROWS",
    "DIRECTIONS",
    "Axis",
    "Choice",
    "Code",
    "Equation",
    "Field",
    "Figure",
    "Floor",
    "Gesture",
    "Group",
    "Key",
    "Label",
    "Mark",
    "Math",
    "Move",
    "Number",
    "Panel",
    "Plot",
    "Ramp",
    "Refusal",
    "Remark",
    "Role",
    "Scale",
    "Scene",
    "Slider",
    "Step",
    "Style",
    "Table",
    "Text",
    "button",
    "circle",
    "derived",
    "diagonals",
    "floor_table",
    "gesture",
    "icon",
    "line",
    "load_floor",
    "number",
    "pictured",
    "quarters",
    "rect",
    "result",
    "round_ticks",
    "sentences",
    "tag",
    "task",
    "text",
    "tint_strength",
]
