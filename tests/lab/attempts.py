"""Code as readers write it: other right answers, every foreseen mistake, and broken programs."""

from textwrap import dedent

EXERCISES = (
    "discounted_return",
    "backup",
    "policy_evaluation",
    "value_iteration",
    "policy_improvement",
    "belief_update",
)


def on_one_line(call, expression):
    return f"def {call}:\n    return {expression}\n"


def discounted(expression):
    return on_one_line("discounted_return(rewards, gamma)", expression)


def belief(weights, result="w / w.sum()"):
    return dedent(f"""\
        def belief_update(b, T, O, o):
            b, T, L = np.array(b), np.array(T), np.array(O)[:, o]
            w = {weights}
            return {result}
        """)


RIGHT_Q = "sum(p * (r + (0 if d else g * V[n])) for p, n, r, d in out)"
WRONG_Q = {
    "forgot_gamma": "sum(p * (r + (0 if d else V[n])) for p, n, r, d in out)",
    "value_after_terminal": "sum(p * (r + g * V[n]) for p, n, r, d in out)",
    "lost_last_reward": "sum(p * (r + g * V[n]) for p, n, r, d in out if not d)",
    "max_over_outcomes": "max(r + (0 if d else g * V[n]) for p, n, r, d in out)",
    "max_over_terms": "max(p * (r + (0 if d else g * V[n])) for p, n, r, d in out)",
    "last_outcome_only": "[p * (r + (0 if d else g * V[n])) for p, n, r, d in out][-1]",
    "forgot_chances": "sum(r + (0 if d else g * V[n]) for p, n, r, d in out)",
    "forgot_reward": "sum(p * g * V[n] for p, n, r, d in out if not d)",
    "forgot_future": "sum(p * r for p, n, r, d in out)",
    "discounted_reward": "sum(p * g * (r + (0 if d else V[n])) for p, n, r, d in out)",
}


def with_q(q, code):
    return on_one_line("Q(P, V, s, g)", f"[{q} for out in P[s]]") + dedent(code)


def backup(q=RIGHT_Q, best="max(qs)"):
    return with_q(q, f"def backup(P, V, s, g):\n    qs = Q(P, V, s, g)\n    return {best}\n")


def sweeps(call, q, update, old="list(V)", change="abs(a - b)", small=1e-7):
    code = f"""\
        def {call}:
            V = [0] * len(P)
            while True:
                old = {old}
                for s in range(len(P)):
                    qs = Q(P, V, s, g)
                    V[s] = {update}
                if not any({change} > {small} for a, b in zip(V, old)):
                    return V
        """
    return with_q(q, code)


def evaluation(q=RIGHT_Q, update="sum(p * q for p, q in zip(pi[s], qs))", **stopping):
    return sweeps("policy_evaluation(P, pi, g)", q, update, **stopping)


def iteration(q=RIGHT_Q, update="max(qs)", **stopping):
    return sweeps("value_iteration(P, g)", q, update, **stopping)


def improvement(q=RIGHT_Q, choice="np.argmax(qs)"):
    choices = f"[{choice} for qs in (Q(P, V, s, g) for s in range(len(P)))]"
    return with_q(q, on_one_line("policy_improvement(P, V, g)", choices))


def every_slip(write):
    return {name: write(q) for name, q in WRONG_Q.items()}


def every_stop(write):
    return {
        "stopped_early": write(small=0.05),
        "missed_falls": write(change="a - b"),
        "few_sweeps": write(old="V"),
    }


LINEAR_SOLVE = """\
import numpy
def policy_evaluation(P, policy, gamma):
    A, b = numpy.eye(len(P)), numpy.zeros(len(P))
    for s, actions in enumerate(P):
        for weight, outcomes in zip(policy[s], actions):
            for p, n, r, done in outcomes:
                b[s] += weight * p * r
                A[s, n] -= gamma * weight * p * (not done)
    return numpy.linalg.solve(A, b)
"""

OTHER_SOLUTIONS = {
    "discounted_return": [
        discounted("np.dot(rewards, gamma ** np.arange(len(rewards)))"),
        discounted("rewards[0] + gamma * discounted_return(rewards[1:], gamma) if rewards else 0"),
    ],
    "backup": [backup(best="np.max(qs)")],
    "policy_evaluation": [LINEAR_SOLVE, evaluation(small=1e-4)],
    "value_iteration": [iteration(), iteration().replace("return V", "return tuple(V)")],
    "policy_improvement": [
        improvement(),
        improvement(choice="max(range(len(qs)), key=lambda a: (qs[a], a))"),
    ],
    "belief_update": [belief("b @ T * L")],
}

MISTAKES = {
    "discounted_return": {
        "forgot_gamma": discounted("np.sum(rewards)"),
        "first_discounted": discounted("sum(gamma**t * r for t, r in enumerate(rewards, 1))"),
        "backwards": discounted("np.polyval(rewards, gamma)"),
        "flat_discount": discounted("sum(gamma * r for r in rewards)"),
        "gamma_times_t": discounted("np.dot(rewards, gamma * np.arange(len(rewards)))"),
        "lost_last_reward": discounted("sum(gamma**t * r for t, r in enumerate(rewards[:-1]))"),
        "first_reward_only": discounted("rewards[0]"),
    },
    "backup": {
        **every_slip(backup),
        "mean_over_actions": backup(best="np.mean(qs)"),
        "best_from_zero": backup(best="max([0] + qs)"),
        "returned_action": backup(best="np.argmax(qs)"),
        "own_value": backup(RIGHT_Q.replace("V[n]", "V[s]")),
    },
    "policy_evaluation": {
        **every_slip(evaluation),
        **every_stop(evaluation),
        "max_over_actions": evaluation(update="max(qs)"),
        "ignored_policy": evaluation(update="sum(qs) / len(qs)"),
    },
    "value_iteration": {
        **every_slip(iteration),
        **every_stop(iteration),
        "mean_over_actions": iteration(update="sum(qs) / len(qs)"),
        "best_from_zero": iteration(update="max([0] + qs)"),
    },
    "policy_improvement": {
        **every_slip(improvement),
        "not_actions": improvement(choice="max(qs)"),
        "worst_action": improvement(choice="np.argmin(qs)"),
        "best_from_zero": improvement(choice="np.argmax(qs) if max(qs) > 0 else 0"),
    },
    "belief_update": {
        "not_normalised": belief("b @ T * L", result="w"),
        "forgot_move": belief("b * L"),
        "forgot_sensor": belief("b @ T"),
        "forgot_belief": belief("L"),
        "transposed": belief("T @ b * L"),
        "sensed_before_moving": belief("(b * L) @ T"),
    },
}

FAULTS = [
    ("discounted_return", "x = 1", "undefined"),
    ("discounted_return", "discounted_return = 1", "undefined"),
    ("discounted_return", on_one_line("discounted_return(rewards)", "0"), "undefined"),
    ("discounted_return", discounted("None"), "none"),
    ("discounted_return", discounted("'3'"), "type"),
    ("discounted_return", discounted("1j"), "type"),
    ("discounted_return", discounted("(r for r in rewards)"), "type"),
    ("discounted_return", discounted("[1.0]"), "shape"),
    ("discounted_return", discounted("float('nan')"), "not_finite"),
    ("discounted_return", discounted("10 ** 400"), "not_finite"),
    ("discounted_return", discounted("rewards.pop()"), "mutated"),
    ("discounted_return", discounted("1 / 0"), "ZeroDivisionError"),
    ("discounted_return", discounted("(1 +"), "SyntaxError"),
    ("discounted_return", discounted("float(input())"), "EOFError"),
    ("discounted_return", discounted("exit()"), "SystemExit"),
    ("discounted_return", discounted("discounted_return(rewards, gamma)"), "RecursionError"),
    ("discounted_return", "import torch", "ModuleNotFoundError"),
    ("belief_update", belief("b", result="0.5"), "shape"),
    ("belief_update", belief("b", result="w[:, None]"), "shape"),
    ("belief_update", belief("b", result="[np.eye(2), np.ones((2, 3))]"), "type"),
    ("belief_update", belief("b", result="dict(enumerate(w))"), "type"),
    ("belief_update", belief("b", result="[None] * len(w)"), "type"),
    ("belief_update", belief("b * 0"), "not_finite"),
]
"""Each is an exercise, some code, and the name of what is wrong with it."""
