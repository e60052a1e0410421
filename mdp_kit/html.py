"""The parts of a scene that are text rather than canvas, as HTML in every language."""

from collections.abc import Sequence
from copy import copy
from functools import cache

from .icons import ICONS
from .scene import Code, Equation, Key, Panel, Part, Ramp, Remark, Table
from .words import Label, Text, Translator


def body(part: Part, say: Translator) -> str:
    """A panel's legend, or the whole of any other part."""
    match part:
        case Panel():
            return f'<ul class="legend">{"".join(_entry(key, say) for key in part.legend)}</ul>'
        case Table():
            rows = "".join(_row(row, say) for row in part.rows)
            head = "".join(f'<th scope="col">{say.html(cell)}</th>' for cell in part.head)
            foot = f"<tfoot>{_row(part.total, say)}</tfoot>" if part.total else ""
            return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody>{foot}</table>"
        case Equation():
            chunks = " ".join(f"<span>{say.html(chunk)}</span>" for chunk in part.chunks)
            return f'<p class="live-equation{" stacked" * part.stacked}">{chunks}</p>'
        case Remark():
            return f'<p class="remark">{say.html(part.words)}</p>'
        case Code():
            return say.html(part.source)
    raise TypeError(f"a scene is made of panels, tables, equations, remarks and code, not {part!r}")


def pictured(icon: str, label: Text) -> Text:
    """`label` with one of the icons before it, for an option or a button."""
    marked = copy(label)
    marked.picture = _swatch(icon, "icon")
    return marked


def _row(cells: Sequence[Label], say: Translator) -> str:
    rest = "".join(f"<td>{say.html(cell)}</td>" for cell in cells[1:])
    return f'<tr><th scope="row">{say.html(cells[0])}</th>{rest}</tr>'


def _entry(key: Key | Ramp, say: Translator) -> str:
    label = f"<span>{say.html(key.label)}</span>"
    if isinstance(key, Ramp):
        ramp = f'<span class="ramp {key.colour}"></span>'
        content = f"{label}{say.html(key.low)}{ramp}{say.html(key.high)}"
    else:
        content = _swatch(key.icon, key.colour) + label
    return f'<li data-term="{key.term}">{content}</li>' if key.term else f"<li>{content}</li>"


@cache
def _swatch(icon: str, own: str) -> str:
    paths = ""
    for path, colour, width in ICONS[icon]:
        paint = f"var(--{own if colour == 'own' else colour})"
        look = f'fill="none" stroke-width="{width}" stroke' if width else "fill"
        paths += f'<path d="{path}" {look}="{paint}"/>'
    return f'<svg data-icon="{icon}" viewBox="0 0 24 24" aria-hidden="true">{paths}</svg>'
