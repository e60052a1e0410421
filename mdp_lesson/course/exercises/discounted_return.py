"""Add up an episode's rewards, each discounted by how long it takes to come."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

import mdp_core
from mdp_kit import Axis, Key, Plot, Text, line, number, rect, text
from mdp_kit.lab import Exercise, Mistake, Problem


def discounted_return(rewards: list[float], gamma: float) -> float:
    G = 0.0
    for reward in reversed(rewards):
        G = reward + gamma * G
    return G


STARTER = """\
def discounted_return(rewards, gamma):
    G = 0.0
    for reward in rewards:
        ...
    return G
"""

EPISODE = [-1] * 9 + [10]
GAMMA = 0.9


class DiscountedReturn(Exercise):
    title = Text("The discounted return")
    starter = STARTER
    caption = Text(
        "Nine steps cost 1 each and the tenth pays 10. Each bar is the return from that step on, "
        "with $γ$ = {gamma}."
    ).format(gamma=GAMMA)
    pictured = tuple({"rewards": EPISODE[t:], "gamma": GAMMA} for t in range(len(EPISODE)))
    places = tuple(f"t = {t}" for t in range(len(EPISODE)))

    mistakes = (
        Mistake(
            "forgot_gamma",
            Text("You forgot $γ$: this is the plain sum of the rewards."),
            lambda rewards, gamma: sum(rewards),
        ),
        Mistake(
            "first_discounted",
            Text("The first reward is discounted too. Its weight should be $γ^0 = 1$."),
            lambda rewards, gamma: gamma * discounted_return(rewards, gamma),
        ),
        Mistake(
            "backwards",
            Text("The weights run backwards: the last reward counts most, instead of the first."),
            lambda rewards, gamma: discounted_return(rewards[::-1], gamma),
        ),
        Mistake(
            "flat_discount",
            Text("Every reward is discounted just once. After $t$ steps the weight is $γ^t$."),
            lambda rewards, gamma: gamma * sum(rewards),
        ),
        Mistake(
            "gamma_times_t",
            Text("You multiply $γ$ by $t$. A power is written gamma ** t."),
            lambda rewards, gamma: sum(gamma * t * r for t, r in enumerate(rewards)),
        ),
        Mistake(
            "lost_last_reward",
            Text("The last reward is left out. Check where your loop ends."),
            lambda rewards, gamma: discounted_return(rewards[:-1], gamma),
        ),
        Mistake(
            "first_reward_only",
            Text("Only the first reward counts. Is the return inside the loop?"),
            lambda rewards, gamma: sum(rewards[:1]),
        ),
    )

    def problems(self, rng: Random) -> Iterator[Problem]:
        for length in (1, 2, 3, 5, 12, 40):
            for gamma in (0.5, 0.9, 1.0, 0.0):
                rewards = [rng.choice([-1, 1]) * rng.randint(1, 9) for _ in range(length)]
                yield {"rewards": rewards, "gamma": gamma}

    def expected(self, rewards: list[float], gamma: float) -> float:
        """The value of the first state in a chain that pays these rewards."""
        chain = [[[(1, t + 1, r)]] for t, r in enumerate(rewards)]
        mdp = mdp_core.MDP.from_table([*chain, []], gamma)
        return float(mdp_core.evaluate_policy(mdp, [0] * mdp.n_states)[0])

    def draw(self, answers: Any, right: Any, wrong: Any) -> Plot:
        steps = np.arange(len(right))
        plot = Plot(
            Axis(-0.6, len(right) - 0.4, Text("step t"), ticks=steps.tolist()),
            Axis(right.min() - 4, right.max() + 3),
            height=200,
            left=28,
        )
        plot.legend.append(Key("bars", "sample", Text("return $G_t$")))
        if answers is not None:
            x, zero, y = plot.x(steps), plot.y(0), plot.y(answers)
            top, height = np.minimum(y, zero), np.abs(y - zero)
            labels = [number(g, ".1f") for g in answers.clip(-99, 99)]
            plot.add(
                rect(x - 11, top, 22, height, 2, fill="sample", alpha=0.75, key="bars"),
                line([plot.left, plot.right], [zero], stroke="muted", width=0.9),
                text(x, np.maximum(top - 9, 7), labels, size=12, fit=29, halo=True),
                rect(x[wrong] - 13, top[wrong] - 2, 26, height[wrong] + 4, 3, stroke="failure"),
            )
        return plot
