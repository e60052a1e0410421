"""A return is random, and a value is its mean."""

from math import ceil, floor
from typing import Any

import numpy as np

import mdp_core
from mdp_core import MDP, MOVES, Episodes
from mdp_kit import (
    ARROWS,
    Axis,
    Choice,
    Figure,
    Floor,
    Key,
    Math,
    Move,
    Number,
    Plot,
    Scene,
    Slider,
    Table,
    Text,
    button,
    circle,
    derived,
    floor_table,
    icon,
    line,
    number,
    rect,
    result,
    round_ticks,
    sentences,
    task,
    text,
)

from ._warehouse import OPTIMAL, POLICY, POLICY_KEY, RANDOM, SLIP, VALUE, WAREHOUSE

BATCH = 1000
LONGEST = 200
"""An episode that has not ended after this many steps is truncated."""
BARS = 44
DRY = WAREHOUSE.mdp(slip=0)
DRY_VALUES = mdp_core.policy_iteration(DRY).values
RETURNS = Axis(
    floor(-1 / (1 - DRY.gamma)), ceil(DRY_VALUES[WAREHOUSE.start].clip(0)) + 1, Text("return G")
)
"""No episode beats the dry floor's best, or does worse than paying for steps for ever."""


class Returns(Figure):
    title = Text("One policy, many returns")
    terms = ("V", "G", "pi", "r")

    policy = Choice(
        POLICY, {"optimal": OPTIMAL, "shortest": Text("Shortest"), "random": RANDOM}, term="pi"
    )
    slip = Slider(SLIP, 0.2, 0, 0.5, term="P")
    seed = Number(Text("Seed"), 0, 0, 999_999)
    # Counting the presses lets a link name the very episode and batch on show.
    walks = Slider(None, 0, 0, 999_999)
    batches = Slider(None, 0, 0, 999_999)

    def changed(self, control: str) -> None:
        self.walks = self.batches = 0

    @button(Text("Run one"), primary=True)
    def run_one(self) -> None:
        self.walks += 1

    @button(Text("Run {n}").format(n=BATCH))
    def run_many(self) -> None:
        self.batches += 1

    @derived
    def mdp(self) -> MDP:
        return WAREHOUSE.mdp(slip=self.slip)

    @derived
    def actions(self) -> Any:
        if self.policy == "random":
            return mdp_core.uniform_policy(self.mdp)
        if self.policy == "shortest":
            return mdp_core.greedy_policy(DRY, DRY_VALUES)
        return mdp_core.greedy_policy(self.mdp, mdp_core.policy_iteration(self.mdp).values)

    @derived
    def values(self) -> Any:
        return mdp_core.evaluate_policy(self.mdp, self.actions)

    @derived
    def episode(self) -> Episodes | None:
        return self._sample(1, self.walks)

    @derived
    def batch(self) -> Episodes | None:
        return self._sample(BATCH, self.batches)

    def _sample(self, count: int, press: int) -> Episodes | None:
        if not press:
            return None
        # Each policy has a stream of its own, so that two policies' errors are independent.
        seed = [self.seed, list(Returns.policy.options).index(self.policy), count, press]
        return mdp_core.simulate(self.mdp, self.actions, WAREHOUSE.start, count, LONGEST, seed)

    @result(Text("exact value $V(S)$"), term="V")
    def value_start(self) -> float:
        return float(self.values[WAREHOUSE.start])

    @result(Text("chance of a fall"), ".1%")
    def fall_probability(self) -> float:
        endings = mdp_core.absorption(self.mdp, self.actions, WAREHOUSE.start)
        return float(endings.chances[WAREHOUSE.stairs].sum())

    @result(Text("last return $G$"), term="G")
    def episode_return(self) -> float | None:
        return self.episode.mean if self.episode else None

    @result(Text("sample mean"), term="G")
    def sample_mean(self) -> float | None:
        return self.batch.mean if self.batch else None

    @result(Text("standard error"), term="G")
    def standard_error(self) -> float | None:
        return self.batch.standard_error if self.batch else None

    @task(solution=["run_one"] * 8)
    def two_returns(self, moves: list[Move]) -> bool:
        """Two episodes of one policy on one floor end with different returns."""
        alike = [m for m in moves if (m.policy, m.slip) == (self.policy, self.slip)]
        return len({round(m.episode_return, 9) for m in alike if m.cause == "run_one"}) > 1

    @task(solution=["run_many", {"policy": "shortest"}, "run_many"])
    def compare(self, moves: list[Move]) -> bool:
        """The optimal and the shortest policy have each been sampled on the same wet floor."""
        sampled = {m.policy for m in moves if m.cause == "run_many" and m.slip == self.slip}
        return self.slip > 0 and sampled >= {"optimal", "shortest"}

    def draw(self) -> Scene:
        warehouse = Floor(WAREHOUSE, Text("The warehouse"))
        warehouse.tint(self.values, VALUE)
        # The arrows step back to let an episode's trail stand out.
        warehouse.add(warehouse.arrows(self.actions, alpha=0.4 if self.episode else 1))
        warehouse.legend += [POLICY_KEY, Key("diamond", "failure", Text("slip"))]
        plot = self._histogram()
        if self.episode:
            # A long episode is walked faster, so that none takes more than a few seconds.
            steps = int(self.episode.lengths[0])
            pace = min(260, 5000 / steps) if self.cause == "run_one" else 0
            times = pace * np.arange(steps + 1)
            _walk(warehouse, self.episode, times)
            _add_up(plot, self.episode, self.mdp.gamma, times)
        else:
            warehouse.add(warehouse.robot(WAREHOUSE.start))
        return Scene(warehouse, plot, description=self._describe(), table=self._tabulate)

    def _histogram(self) -> Plot:
        returns = self.batch.returns if self.batch else np.empty(0)
        counts, edges = np.histogram(returns, BARS, (RETURNS.low, RETURNS.high))
        tallest = max(counts.max() / BATCH, 0.15)
        # The space above the bars is for the single episode.
        shares = Axis(0, 1.75 * tallest, ticks=round_ticks(0, tallest, 4), show="{:.0%}".format)
        plot = Plot(RETURNS, shares, 226, Text("Returns from the start"), left=42)
        plot.legend += [
            Key("line", "value", Text("exact value"), "V"),
            Key("bars", "sample", Text("share of episodes"), "G"),
            Key("dash", "ink", Text("mean ± 2 standard errors"), "G"),
            Key("thin", "agent", Text("running sum"), "G"),
        ]
        upright = [plot.top + 16, plot.bottom]
        if self.batch:
            tops, width = plot.y(counts / BATCH), (plot.right - plot.left) / BARS - 1
            bars = rect(plot.x(edges[:-1]) + 0.5, tops, width, plot.bottom - tops, fill="sample")
            if self.cause == "run_many":
                bars |= {"start": {"y": plot.bottom, "h": 0}, "over": 450}
            mean, spread = self.batch.mean, 2 * self.batch.standard_error
            left, right = plot.x(mean - spread), plot.x(mean + spread)
            plot.add(
                bars | {"alpha": 0.75, "term": "G"},
                rect(
                    left, upright[0], right - left, upright[1] - upright[0], fill="ink", alpha=0.14
                ),
                line([plot.x(mean)], upright, stroke="ink", width=1.2, dash=[4, 3], term="G"),
            )
        elif not self.episode:
            prompt = Text("Run episodes to see their returns")
            plot.add(text(plot.left, plot.top + 2, prompt, align="left", fill="muted", fit=310))
        exact = plot.x(self.value_start)
        plot.add(line([exact], upright, stroke="value", width=2, term="V", key="exact"))
        return plot

    def _describe(self) -> Text:
        said = [
            Text(
                "{policy} policy, slip chance {slip:.2f}. The start is worth {value:.2f}, "
                "and the robot falls {falls:.0%} of the time."
            ).format(
                policy=Returns.policy.options[self.policy],
                slip=self.slip,
                value=self.value_start,
                falls=self.fall_probability,
            )
        ]
        if self.episode:
            last = Text("The last episode {ending} at step {steps}, with a return of {g:.2f}.")
            steps = self.episode.lengths[0]
            said += [last.format(ending=_ending(self.episode), steps=steps, g=self.episode.mean)]
        if self.batch:
            batch = Text(
                "{n} episodes averaged {mean:.2f}, with a standard error of {error:.2f}; "
                "{cut} were truncated."
            )
            mean, error, cut = self.batch.mean, self.standard_error, self.batch.truncated.sum()
            said += [batch.format(n=BATCH, mean=mean, error=error, cut=cut)]
        return sentences(*said)

    def _tabulate(self) -> Table:
        def describe(state: int) -> str:
            arrow = "" if self.policy == "random" else ARROWS[self.actions[state]]
            return f"{number(self.values[state])} {arrow}"

        return floor_table(WAREHOUSE, describe)


def _ending(episode: Episodes) -> Text:
    if episode.truncated[0]:
        return Text("was truncated")
    return Text("docked") if WAREHOUSE.docks[episode.states[0, -1]] else Text("fell")


def _walk(warehouse: Floor, episode: Episodes, times: Any) -> None:
    """Walk the robot along its trail. A move into a wall goes part of the way and back."""
    states, headings = episode.states[0], WAREHOUSE.headings(episode)[0]
    x, y = warehouse.centre(states)
    down, across = np.array(MOVES)[headings].T * warehouse.size
    reach = np.where(states[1:] == states[:-1], 0.36, 0.5)
    edge_x, edge_y = x[:-1] + reach * across, y[:-1] + reach * down
    halfway = (times[:-1] + times[1:]) / 2
    slipped = headings != episode.actions[0]

    stops = np.column_stack([times, x, y])
    bumps = np.column_stack([halfway, edge_x, edge_y])[reach < 0.5]
    track = np.concatenate([stops, bumps])
    legs_x, legs_y = (
        np.column_stack([x[:-1], edge_x, x[1:]]),
        np.column_stack([y[:-1], edge_y, y[1:]]),
    )
    robot = warehouse.robot(states[-1], key="")
    if times[-1]:
        robot["track"] = track[track[:, 0].argsort(kind="stable")]
    warehouse.add(
        line(legs_x, legs_y, stroke="paper", width=6, at=halfway),
        line(legs_x, legs_y, stroke="sample", width=3.4, at=halfway, term="G"),
        circle(x[0], y[0], 5, fill="paper", stroke="sample", width=2.4),
        icon("diamond", edge_x[slipped], edge_y[slipped], 21, fill="paper", at=halfway[slipped]),
        icon("diamond", edge_x[slipped], edge_y[slipped], 15, fill="failure", at=halfway[slipped]),
        robot,
    )


def _add_up(plot: Plot, episode: Episodes, gamma: float, times: Any) -> None:
    """The discounted sum steps down from the top of the plot, and drops onto its return."""
    rewards = episode.rewards[0]
    sums = np.cumsum([0, *(gamma ** np.arange(len(rewards)) * rewards)])
    x, y = plot.x(sums), np.linspace(plot.top + 18, plot.top + 68, len(sums))
    stairs_x, stairs_y = (
        np.column_stack([x[:-1], x[:-1], x[1:]]),
        np.column_stack([y[:-1], y[1:], y[1:]]),
    )
    running = Math("t = {t}:  G = {g:.2f}")
    tallies = [running.format(t=t, g=g) for t, g in enumerate(sums[:-1].tolist())]
    verdict = Text("The episode {ending} at step {steps}: G = {g:.2f}")
    verdict = verdict.format(ending=_ending(episode), steps=len(rewards), g=sums[-1])
    corner, end = (plot.left, plot.top + 2), times[-1]
    plot.add(
        line(stairs_x, stairs_y, stroke="agent", width=1.6, at=times[1:], term="G"),
        line([x[-1]], [y[-1], plot.bottom], stroke="agent", dash=[1, 3], width=1.4, at=end),
        circle(x[-1], plot.bottom, 4.5, fill="agent", stroke="paper", width=1.5, at=end, term="G"),
        text(*corner, tallies, align="left", fill="agent", at=times[:-1], until=times[1:]),
        text(*corner, verdict, align="left", fill="agent", bold=True, at=end),
    )
