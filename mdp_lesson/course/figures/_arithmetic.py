"""A backup written out with its numbers: as a table of terms, and as an equation."""

from typing import Any

from mdp_kit import ARROWS, Label, Math, Table, Text, number, tag

from ._outcomes import Branch
from ._warehouse import WAREHOUSE

P, R, DISCOUNT = tag("P", Math("P")), tag("r", Math("r")), tag("gamma", Math("γ"))
NEXT_VALUE = tag("Vnext", Math("V(s^′)"))
TERM = Math("{p} [{r} + {gamma}{v}]")
ANY_TERM = TERM.format(p=P, r=R, gamma=DISCOUNT, v=NEXT_VALUE)
BLANK = Math("\N{NO-BREAK SPACE}")
"""Holds a line open, so that the figure keeps its height where there is nothing to add up."""
CONTINUED = Math("\N{EM SPACE}{sign} {rest}")
EQUALS = Math("{left} = {right}")


def table_of_terms(branches: list[Branch], action: int, gamma: float, q: float | None) -> Table:
    head = [Text("outcome"), P, R, NEXT_VALUE, ANY_TERM]
    rows: list[list[Label]] = [
        [
            _name(branch),
            tag("P", number(branch.chance, ".3g")),
            tag("r", number(branch.reward, "g")),
            tag("Vnext", number(branch.next_value)),
            Math("{x:.2f}").format(x=branch.chance * (branch.reward + gamma * branch.next_value)),
        ]
        for branch in branches
    ]
    total: list[Label] = [_q_of(action), "", "", "", "—" if q is None else tag("Q", number(q))]
    return Table(head, rows or [[Math("—")] * len(head)] * 3, total)


def q_from_v(branches: list[Branch], action: int, gamma: float, q: float | None) -> list[Label]:
    """The rule, and then a line for each of its three terms."""
    rule = Math("{q} = Σ {term}").format(q=_q_of(action), term=ANY_TERM)
    if q is None or not branches:
        return [rule, BLANK, BLANK, BLANK]
    first, second, third = (_term_in_numbers(branch, gamma) for branch in branches)
    last = EQUALS.format(left=third, right=tag("Q", number(q)))
    lines = zip("=++", [first, second, last], strict=True)
    return [rule, *(CONTINUED.format(sign=sign, rest=rest) for sign, rest in lines)]


def v_from_q(q: Any, value: float | None, is_random: bool) -> list[Label]:
    """The rule, a mean or a maximum, and then the four action values in it."""
    pi = tag("pi", Math("Σ_a π(a | s)" if is_random else "max_a"))
    own, each = tag("V", Math("V(s)")), tag("Q", Math("Q(s, a)"))
    rule = Math("{v} = {pi} {q}").format(v=own, pi=pi, q=each)
    if value is None:
        return [rule, BLANK]
    listed = (" + " if is_random else ", ").join(map(number, q.tolist())).replace("+ −", "− ")
    pi = tag("pi", "¼ " if is_random else "max")
    numbers = Math("{pi}({q})").format(pi=pi, q=tag("Q", listed))
    return [
        EQUALS.format(left=rule, right=tag("V", number(value))),
        CONTINUED.format(sign="=", rest=numbers),
    ]


def _q_of(action: int) -> Text:
    return tag("Q", Math("Q(s, {a})").format(a=ARROWS[action]))


def _term_in_numbers(branch: Branch, gamma: float) -> Text:
    value = number(branch.next_value)
    return TERM.format(
        p=tag("P", number(branch.chance, ".3g")),
        r=tag("r", number(branch.reward, "g")),
        gamma=Math("{gamma} × ").format(gamma=tag("gamma", number(gamma))),
        v=tag("Vnext", f"({value})" if value.startswith("−") else value),
    )


def _name(branch: Branch) -> Text:
    if branch.stays:
        words = Text("${arrow}$ stays")
    elif WAREHOUSE.stairs[branch.next_state]:
        words = Text("${arrow}$ falls")
    elif WAREHOUSE.docks[branch.next_state]:
        words = Text("${arrow}$ docks")
    else:
        words = Text("${arrow}$ slips") if branch.is_slip else Text("${arrow}$ moves")
    return words.format(arrow=ARROWS[branch.heading])
