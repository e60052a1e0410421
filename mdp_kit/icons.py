"""Small drawings shared by canvases and legends, as SVG paths in a 24 × 24 box."""

from typing import Literal, NamedTuple

from .marks import Role


class Shape(NamedTuple):
    path: str
    colour: Role | Literal["own"] = "own"
    """`own` takes the colour of the mark or legend entry."""
    width: float = 0
    """The width of the stroke, or 0 to fill."""


def _box(x: float, y: float, w: float, h: float, r: float) -> str:
    across, down, corner = round(w - 2 * r, 2), round(h - 2 * r, 2), f"a{r} {r} 0 0 1"
    return (
        f"M{x + r:g} {y}h{across}{corner} {r} {r}v{down}{corner} {-r} {r}"
        f"h{-across}{corner} {-r} {-r}v{-down}{corner} {r} {-r}z"
    )


def _disc(x: float, y: float, r: float) -> str:
    return f"M{x - r:g} {y}a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0z"


_BODY = _box(3.5, 6.5, 17, 13, 4.5)

ICONS: dict[str, list[Shape]] = {
    "robot": [
        Shape(_box(5.2, 17, 4.6, 5.4, 1.8) + _box(14.2, 17, 4.6, 5.4, 1.8), "steel"),
        Shape("M12 6.5V3.4", "steel", 1.1),
        Shape(_disc(12, 2.8, 1.5), "robot"),
        Shape(_BODY, "robot"),
        Shape(_BODY, "dark", 0.7),
        Shape(_box(6, 9.2, 12, 6.6, 3.3), "dark"),
        Shape(_disc(9.5, 12.5, 1.35) + _disc(14.5, 12.5, 1.35), "light"),
    ],
    "shelf": [
        Shape(_box(5, 4.5, 7, 6.5, 0.6) + _box(12.5, 14, 6.5, 6, 0.6), "wood"),
        Shape(_box(13.2, 6.8, 5.6, 4.2, 0.6) + _box(5, 15.6, 6.2, 4.4, 0.6), "wood"),
        Shape("M8.5 4.9v1.9M15.7 14.4v1.8", "paper", 1),
        Shape("M3 2.5v19.5M21 2.5v19.5M3 11.7h18M3 20.7h18", "steel", 1.3),
    ],
    "stairs": [
        Shape("M3.5 5.5h4.3v3.6h4.2v3.6h4.2v3.6h4.3v3.7h-17z", "failure"),
        Shape("M14 4.5l5.5 5M19.5 5.9v3.6h-3.8", "failure", 1.3),
    ],
    "dock": [
        Shape(_box(3.5, 3.5, 17, 17, 4.5), "reward"),
        Shape("M13.3 5.8l-5.4 7.3h3.5l-.8 5.1 5.5-7.5h-3.6z", "paper"),
    ],
    "arrow": [Shape("M12 20V5M6.5 10.5L12 4.6l5.5 5.9", width=2.6)],
    "cross": [Shape("M6 6l12 12M18 6L6 18", width=3)],
    "star": [Shape("M12 2l3 6.6 7 .8-5.2 4.8 1.4 7-6.2-3.5-6.2 3.5 1.4-7L2 9.4l7-.8z")],
    "eye": [
        Shape("M2.5 12Q12 1.5 21.5 12Q12 22.5 2.5 12z", width=1.8),
        Shape(_disc(12, 12, 3)),
    ],
    "undo": [Shape("M8.5 4.5L4 9l4.5 4.5M4 9h10.5a5.2 5.2 0 0 1 0 10.4H10", width=2)],
    "redo": [Shape("M15.5 4.5L20 9l-4.5 4.5M20 9H9.5a5.2 5.2 0 0 0 0 10.4H14", width=2)],
    "play": [Shape("M7 4.5l12.5 7.5L7 19.5z")],
    "lens": [Shape(_disc(10.5, 10.5, 6) + "M15 15l5 5", width=2)],
    "eraser": [Shape("M9 19.5L3.5 14l10-10 7 7-8.5 8.5zM8 9.5l7 7M12 19.5h8", width=1.8)],
    "diamond": [Shape("M12 4l8 8-8 8-8-8z")],
    "dot": [Shape(_disc(12, 12, 5))],
    "ring": [Shape(_disc(12, 12, 7), width=2.4)],
    "line": [Shape("M2 12h20", width=3)],
    "thin": [Shape("M1 12h22", width=1.2)],
    "dash": [Shape("M2 12h4M10 12h4M18 12h4", width=2.2)],
    "bars": [Shape("M2 21v-8h5.5v8zM9.2 21V4h5.5v17zM16.5 21V10H22v11z")],
    "patch": [Shape(_box(3, 4, 18, 16, 2))],
    "frame": [Shape(_box(4, 4, 16, 16, 3), width=2.2)],
}
