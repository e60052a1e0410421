"""Controls: the part of a figure's state that readers set and links carry."""

from collections.abc import Callable
from math import isfinite
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

from .words import Label, Text

T = TypeVar("T")
N = TypeVar("N", bound=float)


class Refusal(ValueError):
    """Raise this to turn an input down: the reader sees why, and the figure stays as it was."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason.source)
        self.reason = reason


class Control(Generic[T]):
    """Declared on a figure's class; read and assigned as a plain value on the figure.

    A control with no label is hidden: buttons and gestures set it, and links carry it.
    """

    widget: ClassVar[str]

    def __init__(self, label: Label | None, default: T, term: str | None = None) -> None:
        self.label = label
        self.default = default
        self.term = term

    def parse(self, typed: str) -> T:
        """The value that `typed` stands for, or a `Refusal`."""
        raise NotImplementedError

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, figure: None, owner: type) -> Self: ...
    @overload
    def __get__(self, figure: object, owner: type) -> T: ...
    def __get__(self, figure: object, owner: type) -> Any:
        return self if figure is None else vars(figure).get(self.name, self.default)

    def __set__(self, figure: object, value: T) -> None:
        vars(figure)[self.name] = self.parse(str(value))


class Slider(Control[N]):
    """A number from `low` to `high`. It counts if `default` is an int, else steps by 0.01."""

    widget = "slider"

    def __init__(
        self,
        label: Label | None,
        default: N,
        low: float,
        high: float,
        *,
        step: float | None = None,
        term: str | None = None,
    ) -> None:
        super().__init__(label, default, term)
        self.low, self.high = low, high
        self.step: float = step or (1 if isinstance(default, int) else 0.01)
        self.decimals: int = len(f"{self.step:g}".partition(".")[2])

    def nearest(self, value: float) -> N:
        """The closest value on offer: what a drag to `value` should set."""
        steps = round((min(max(value, self.low), self.high) - self.low) / self.step)
        return type(self.default)(round(self.low + steps * self.step, self.decimals))

    def parse(self, typed: str) -> N:
        try:
            value = float(typed.replace("−", "-"))
        except ValueError:
            value = float("nan")
        if not isfinite(value) or abs(self.nearest(value) - value) > 1e-9:
            reason = Text("It must be a number from {low} to {high}, in steps of {step}.")
            raise Refusal(reason.format(low=self.low, high=self.high, step=self.step))
        return self.nearest(value)


class Number(Slider[N]):
    """A number that is typed, for ranges too wide to slide along."""

    widget = "number"


class Choice(Control[str]):
    """One of a few named options. The first is the default unless another is given."""

    widget = "choice"

    def __init__(
        self,
        label: Label | None,
        options: dict[str, Label],
        default: str | None = None,
        *,
        term: str | None = None,
    ) -> None:
        super().__init__(label, default or next(iter(options)), term)
        self.options = options

    def parse(self, typed: str) -> str:
        alike = {option.lower(): option for option in self.options}
        option = typed if typed in self.options else alike.get(typed.strip().lower())
        if option is None:
            reason = Text("It must be one of: {options}.")
            raise Refusal(reason.format(options=", ".join(self.options)))
        return option


class Field(Control[str]):
    """Free text. `clean` returns its canonical form or raises a `Refusal`.

    `newline` is what stands for a line break in that form, and so in links.
    """

    widget = "field"

    def __init__(
        self, label: Label | None, default: str, clean: Callable[[str], str], newline: str = "\n"
    ) -> None:
        super().__init__(label, default)
        self.clean, self.newline = clean, newline

    def parse(self, typed: str) -> str:
        return self.clean(typed)


class Group:
    """Controls and buttons that stand together, by name."""

    def __init__(self, title: Label, *names: str) -> None:
        self.title, self.names = title, names
