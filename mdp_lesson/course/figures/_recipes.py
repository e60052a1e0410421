"""Each solver as three rules, with a dot beside the one that the reader is about to apply."""

from mdp_kit import Label, Math, Table, Text, tag

from ._solvers import SWEEPS

_SYMBOLS = {"v": tag("V", Math("V")), "pi": tag("pi", Math("π")), "g": tag("gamma", Math("γ"))}
SOLVE = Math("{v} = (I − {g}P^π)^−^1 r^π").format(**_SYMBOLS)
ESTIMATE = Math("{v} ← r^π + {g}P^π{v}  (×{n})").format(**_SYMBOLS, n=SWEEPS)
GREEDY = Math("{pi}(s) ← argmax_a Q(s, a)").format(**_SYMBOLS)
MAXIMISE = Math("{v}(s) ← max_a Q(s, a)").format(**_SYMBOLS)
CLOSE = Math("∥{v} − V^∗∥_∞ < 10^−^6").format(**_SYMBOLS)

ACTS = {
    "evaluate": Text("Evaluate"),
    "improve": Text("Improve"),
    "sweep": Text("Sweep"),
    "read": Text("Arrows"),
    "stop": Text("Stop if"),
}
RECIPES: dict[str, dict[str, Label]] = {
    "policy": {"evaluate": SOLVE, "improve": GREEDY, "stop": Text("$π$ stays the same")},
    "modified": {"evaluate": ESTIMATE, "improve": GREEDY, "stop": CLOSE},
    "value": {"sweep": MAXIMISE, "read": GREEDY, "stop": CLOSE},
}


def recipe(method: str, next_act: str | None) -> Table:
    rows: list[list[Label]] = [
        [ACTS[act], rule, "●" if act == (next_act or "stop") else ""]
        for act, rule in RECIPES[method].items()
    ]
    return Table([Text("step"), Text("rule"), Text("next")], rows)
