"""The usual ways to get Q(s, a) wrong, and to stop sweeping at the wrong time."""

from collections.abc import Callable, Sequence
from typing import Any

from mdp_kit import Text
from mdp_kit.lab import Mistake, Outcomes, Symptom, Trial

Values = Sequence[float]
ActionValue = Callable[[Outcomes, Values, float], float]


def action_value(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return sum(p * (r + gamma * V[s] * (not done)) for p, s, r, done in outcomes)


def forgot_gamma(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return action_value(outcomes, V, 1)


def value_after_terminal(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return action_value([(p, s, r, False) for p, s, r, _ in outcomes], V, gamma)


def lost_last_reward(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return action_value([outcome for outcome in outcomes if not outcome[3]], V, gamma)


def max_over_outcomes(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return max(action_value([(1, s, r, done)], V, gamma) for _, s, r, done in outcomes)


def max_over_terms(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return max(action_value([outcome], V, gamma) for outcome in outcomes)


def last_outcome_only(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return action_value(outcomes[-1:], V, gamma)


def forgot_chances(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return action_value([(1, s, r, done) for _, s, r, done in outcomes], V, gamma)


def forgot_reward(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return action_value([(p, s, 0, done) for p, s, _, done in outcomes], V, gamma)


def forgot_future(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return action_value(outcomes, V, 0)


def discounted_reward(outcomes: Outcomes, V: Values, gamma: float) -> float:
    return gamma * action_value(outcomes, V, 1)


_BEST_OUTCOME = Text(
    "You take the max over outcomes. The robot chooses its action but not its luck: add the "
    "outcomes up, each weighted by its chance."
)
_ADVICE: dict[ActionValue, Text] = {
    forgot_gamma: Text("You forgot $γ$: the next state’s value counts in full."),
    value_after_terminal: Text(
        "You add a value after a terminal step. When done is true, only the reward counts."
    ),
    lost_last_reward: Text(
        "You skip the outcomes that end the episode. They have no future, but still pay a reward."
    ),
    max_over_outcomes: _BEST_OUTCOME,
    max_over_terms: _BEST_OUTCOME,
    last_outcome_only: Text("Only the last outcome of each action counts. Is there = for +=?"),
    forgot_chances: Text("The outcomes are added up without being weighted by their chances."),
    forgot_reward: Text("The reward is missing: each outcome is worth $r + γV(s′)$."),
    forgot_future: Text("Only the next reward counts. The value of the next state is missing."),
    discounted_reward: Text(
        "You discount the reward too. It is paid at once: $r + γV$, not $γ(r + V)$."
    ),
}

MEAN_OVER_ACTIONS = Text("You average over the actions. The robot may choose, so take the best.")
BEST_FROM_ZERO = Text(
    "The search for the best action starts from 0, which beats every negative value. "
    "Start from −∞, or use max()."
)


def slips(built_on: Callable[[ActionValue], Callable[..., Any]]) -> list[Mistake]:
    """A mistake for each wrong Q, given a way to answer the exercise from a Q."""
    return [Mistake(q.__name__, advice, built_on(q)) for q, advice in _ADVICE.items()]


def mean(Q: Values) -> float:
    return sum(Q) / len(Q)


def settle(backup: Callable[[Values, int], float], states: int) -> Values:
    """Sweep from zero until the values rest, or clearly never will."""
    V = [0.0] * states
    for _ in range(3000):
        V, before = [backup(V, s) for s in range(states)], V
        if not any(abs(new - old) > 1e-6 for new, old in zip(V, before, strict=True)):
            break
    return V


def _stopped_early(trials: list[Trial]) -> bool:
    quick = [trial for trial in trials if trial.problem["gamma"] <= 0.5]
    return all(abs(trial.answer - trial.expected).max() < 0.2 for trial in quick)


def _missed_falls(trials: list[Trial]) -> bool:
    rising = [trial for trial in trials if _only_pays(trial)]
    return not any(trial.wrong.any() for trial in rising) and all(
        (trial.answer > trial.expected).any() for trial in trials if trial.wrong.any()
    )


def _only_pays(trial: Trial) -> bool:
    return all(r > 0 for actions in trial.problem["P"] for each in actions for _, _, r, _ in each)


def _one_sweep(trials: list[Trial]) -> bool:
    """A sweep from zero is all that γ = 0 needs, and otherwise falls short of a rising value."""
    rising = [trial for trial in trials if _only_pays(trial) and trial.problem["gamma"]]
    return not any(trial.wrong.any() for trial in trials if not trial.problem["gamma"]) and all(
        (trial.answer < trial.expected).all() for trial in rising
    )


STOPPING = [
    Symptom(
        "stopped_early",
        Text(
            "The sweeps stop too early. With $γ$ near 1 a small change can hide a large error: "
            "go on until no value moves by more than 1e-6."
        ),
        _stopped_early,
    ),
    Symptom(
        "missed_falls",
        Text("You stop while values are still falling. Measure the change with abs()."),
        _missed_falls,
    ),
    Symptom(
        "few_sweeps",
        Text(
            "It looks as if the sweeps stop almost at once. If you compare V with its old self, "
            "keep a copy: old = V is the same list."
        ),
        _one_sweep,
    ),
]
