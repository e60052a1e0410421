"""The class that every figure script extends."""

from functools import cache, cached_property
from typing import Any, ClassVar, Self, TypeVar

from .controls import Control, Group
from .members import Button
from .scene import Scene
from .words import Label

M = TypeVar("M")


class Figure:
    """An instance is one state of a figure: `Discount(gamma=0.75).value`.

    Keep whatever a link should reproduce in controls. Other attributes last for the visit;
    assign them anew instead of changing them in place, so that a failed act can be undone.
    """

    title: ClassVar[Label]
    terms: ClassVar[tuple[str, ...]] = ()
    """The terms that this figure's marks carry, for formulas to link to."""
    groups: ClassVar[tuple[Group, ...]] = ()
    """Lays the figure out as a workbench, with the first group as its toolbar."""

    cause: str | None = None
    """The button, target or control behind this frame. Animate only in answer to one."""

    def __init__(self, **controls: Any) -> None:
        for name, value in controls.items():
            if name not in self.members(Control):
                known = ", ".join(self.members(Control))
                raise TypeError(f"{type(self).__name__} has no control {name!r}; it has {known}")
            setattr(self, name, value)

    def draw(self) -> Scene:
        """Describe the picture of this state."""
        raise NotImplementedError(f"{type(self).__name__} needs a draw method")

    def changed(self, control: str) -> None:
        """Called after the reader sets a control, to drop state that no longer fits it."""

    def opened(self, previous: Self) -> None:
        """Called after a link or a reset, to keep something of the state that it replaces."""

    def press(self, *buttons: str) -> Self:
        """Press buttons in order, as a reader would."""
        for name in buttons:
            button = self.members(Button)[name]
            if button.enabled(self):
                button.function(self)
        return self

    def settings(self) -> dict[str, Any]:
        """The value of every control."""
        return {name: getattr(self, name) for name in self.members(Control)}

    def link(self) -> dict[str, str]:
        """The controls that differ from their defaults, as a link writes them."""
        controls = self.members(Control)
        return {
            name: str(value).removesuffix(".0") if isinstance(value, float) else str(value)
            for name, value in self.settings().items()
            if value != controls[name].default
        }

    @classmethod
    def set_default(cls, control: str, value: Any) -> None:
        """Start `control` at another value than the script gives, as `course.toml` may ask."""
        checked = getattr(cls(**{control: value}), control)
        cls.members(Control)[control].default = checked

    @classmethod
    def members(cls, kind: type[M]) -> dict[str, M]:
        """Everything of one kind that the class declares, in the order written."""
        return _declared(cls, kind)  # type: ignore[arg-type]

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name != "cause":
            for stale in self.members(cached_property):
                vars(self).pop(stale, None)


@cache
def _declared(figure: type, kind: type) -> dict[str, Any]:
    names = {name: member for cls in reversed(figure.__mro__) for name, member in vars(cls).items()}
    return {name: member for name, member in names.items() if isinstance(member, kind)}
