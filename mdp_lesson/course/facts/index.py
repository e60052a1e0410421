"""The first page's numbers that no figure shows, and a check for each claim in its words."""

from itertools import islice, pairwise
from math import floor, hypot, log10, sqrt
from typing import Any

import numpy as np

import mdp_core
from mdp_core import DOWN, MDP

from ..figures._junction import LEFT, PRIZE
from ..figures._solvers import stages, yardstick
from ..figures._warehouse import DECIDING, WAREHOUSE
from ..figures.backup import SLIPPERY, Backup, evaluate
from ..figures.belief import Belief
from ..figures.discount import CELLS, LAST, PRIZES, Discount
from ..figures.iteration import Iteration
from ..figures.returns import BATCH, Returns
from ..figures.shaping import DISTANCE, TASK, WALLED, Shaping

START = WAREHOUSE.start
WET, DRY = Returns(policy="optimal"), Returns(policy="optimal", slip=0)


def _chance_of(ends: Any, mdp: MDP, policy: Any) -> float:
    """The chance that an episode from the warehouse's start finishes in one of `ends`."""
    return float(mdp_core.absorption(mdp, policy, START).chances[ends].sum())


def _best_policy(mdp: MDP) -> Any:
    return mdp_core.policy_iteration(mdp).policy


def _is_optimal(mdp: MDP, policy: Any, optimum: Any) -> bool:
    return np.allclose(mdp_core.evaluate_policy(mdp, policy), optimum)


def _plus(constant: float) -> MDP:
    """The wet warehouse with a constant added to every reward."""
    return mdp_core.add_bonus(WET.mdp, lambda s, a, s_next: constant)


def _controls_for(state: Any) -> dict[str, int]:
    row, col = WAREHOUSE.cell(int(state))
    return {"row": row, "col": col}


# The warehouse


def _standard_error(shown: Returns) -> float:
    """Of a batch's mean, exactly: a return's variance obeys a Bellman equation in γ²."""
    mdp, values = shown.mdp, shown.values
    surprise = mdp.reward + mdp.gamma * values[mdp.next_state] - values[mdp.state]
    squares = mdp.with_rewards(surprise**2).with_gamma(mdp.gamma**2)
    return sqrt(mdp_core.evaluate_policy(squares, shown.actions)[START] / BATCH)


states, decisions = WAREHOUSE.n_states, int(DECIDING.sum())
terminals = states - decisions
dry_steps = int(mdp_core.simulate(DRY.mdp, DRY.actions, START).lengths[0])

_shortest = Returns(policy="shortest")
gap = WET.value_start - _shortest.value_start
mean_error = _standard_error(WET)
gap_error = hypot(mean_error, _standard_error(_shortest))


def dry_route_docks() -> bool:
    return _chance_of(WAREHOUSE.docks, DRY.mdp, DRY.actions) > 0.999


def gap_is_below_the_noise() -> bool:
    return 0 < gap < gap_error


# The discount


def indifference(cell: int) -> float:
    """The discount at which both chargers are worth the same from a cell in the left half."""
    return float((PRIZES[0] / PRIZES[LAST]) ** (1 / (LAST - 2 * cell)))


def last_left(cell: int) -> Any:
    """The controls with the highest discount that still sends the robot left."""
    return {"cell": cell, "gamma": floor(100 * indifference(cell)) / 100}


def first_right(cell: int) -> Any:
    return {"cell": cell, "gamma": round(last_left(cell)["gamma"] + Discount.gamma.step, 2)}


def weight_beyond(gamma: float) -> float:
    """The share of all the weight that lies past the effective horizon."""
    return float(gamma ** Discount(gamma=gamma).horizon)


def seconds_ahead(gamma: float, hertz: float) -> float:
    return Discount(gamma=gamma).horizon / hertz


def _flips(cell: int) -> bool:
    before, after = Discount(**last_left(cell)), Discount(**first_right(cell))
    return (before.direction, after.direction) == ("left", "right")


def cell_1_flips() -> bool:
    return _flips(1)


def cell_3_flips() -> bool:
    return _flips(3)


def myopia_sees_one_step() -> bool:
    return np.flatnonzero(Discount(gamma=0).solved.values).tolist() == [CELLS[0], CELLS[-1]]


# One backup

_random = Backup(policy="random").evaluation
_random_on_ice = evaluate("random", Backup.slip.high, _random.mdp.gamma)
_random_on_dry = evaluate("random", 0.0, _random.mdp.gamma)
_slippery = Backup(policy="optimal", slip=SLIPPERY).evaluation
_headed_for = WAREHOUSE.moves[np.arange(states), _slippery.policy]
_dives = DECIDING & WAREHOUSE.stairs[_headed_for]

start_cell = _controls_for(START)
worst_cell = _controls_for(np.where(DECIDING, _random.values, np.inf).argmin())
diving_cell = _controls_for(_dives.argmax())
wandering = -1 / (1 - _random.mdp.gamma)


def opens_above_the_stairs() -> bool:
    state = Backup().state
    return state >= 0 and bool(DECIDING[state] & WAREHOUSE.stairs[WAREHOUSE.moves[state, DOWN]])


def fall_sinks_down() -> bool:
    down = Backup(action="down")
    return opens_above_the_stairs() and -10 * (1 - down.slip) < 0.9 * (down.q or 0)


def corner_is_worst() -> bool:
    return worst_cell == {"row": 0, "col": 0}


def slip_leaves_random_values() -> bool:
    return np.allclose(_random_on_dry.values, _random_on_ice.values)


def slip_moves_random_q() -> bool:
    return not np.allclose(_random_on_dry.q, _random_on_ice.q)


def one_cell_dives() -> bool:
    """Only one does, from the bottom row, and the stairs are on its right."""
    is_in_bottom_row = diving_cell["row"] == WAREHOUSE.shape[0] - 1
    return _slippery.policy[_dives].tolist() == [mdp_core.RIGHT] and is_in_bottom_row


# Solving

_goal = yardstick(0.95)
policy_digits = floor(decisions * log10(len(mdp_core.ACTIONS)))


def first_optimal_sweep() -> int:
    """The sweep of value iteration from which the greedy policy is optimal and stays so."""
    best = mdp_core.best_actions(mdp_core.q_values(_goal.mdp, _goal.optimum))
    sweeps = islice(mdp_core.value_iteration_steps(_goal.mdp), len(_goal.sweep_errors))
    # A step's policy is greedy for the values of the sweep before it.
    wrong = [k for k, step in enumerate(sweeps) if not best[np.arange(states), step.policy].all()]
    return max(wrong, default=-1) + 1


def _evaluations(first_policy: Any = None) -> list[Any]:
    run = stages("policy", Iteration().gamma, first_policy)
    return [stage.values for stage in run if stage.act == "evaluate"]


def seven_rounds_suffice() -> bool:
    return len(_evaluations()) == 7


def values_never_fall() -> bool:
    return all((later >= earlier - 1e-9).all() for earlier, later in pairwise(_evaluations()))


def any_start_gives_the_optimum() -> bool:
    scrambled = np.random.default_rng(0).integers(len(mdp_core.ACTIONS), size=(3, states))
    optimum = Iteration().yardstick.optimum
    return all(np.allclose(_evaluations(policy)[-1], optimum) for policy in scrambled)


def bound_is_loose() -> bool:
    runs = Iteration(gamma=0.95), Iteration(gamma=0.99)
    return all(run.sweeps_bound > 2 * run.sweeps_needed for run in runs)


# Hidden state

break_even = Belief.accuracy.nearest((1 + 1 / PRIZE) / 2)
"""The accuracy at which one look from an even belief earns exactly a cost of 1."""


def band_is_in_the_middle() -> bool:
    low, high = Belief().junction.band or (0, 0)
    return low < 0.5 < high and bool(np.isclose(low + high, 1))


def band_vanishes_at_the_tie() -> bool:
    tied = Belief(belief=0.5, cost=1, accuracy=break_even)
    sharper = Belief(cost=1, accuracy=break_even + Belief.accuracy.step)
    return np.allclose(tied.q, 0) and not tied.junction.band and bool(sharper.junction.band)


def two_step_value_is_flat() -> bool:
    junction = Belief(horizon=2).junction
    if not junction.band:
        return False
    values = [junction.values[-1].value([b, 1 - b]) for b in np.linspace(*junction.band, 5)]
    return np.allclose(values, values[0])


# Designing rewards

best_bonus = float(1 - DISTANCE[~WALLED.docks].min())
"""The closeness bonus next to the dock, per unit of weight."""
parking_value = best_bonus / (1 - TASK.gamma)
_weights = map(Shaping.weight.nearest, np.arange(0, Shaping.weight.high, Shaping.weight.step))
parking_weight = next(
    (w for w in _weights if w * parking_value > TASK.reward.max()), Shaping.weight.high
)
parked = {"reward": "closeness", "weight": parking_weight}
guided = {"reward": "potential", "weight": parking_weight}

_sparse, _parked, _guided = Shaping(reward="sparse"), Shaping(**parked), Shaping(**guided)


def optimum_risks_the_stairs() -> bool:
    return WET.fall_probability > 0.1


def dear_stairs_are_avoided() -> bool:
    dear = WAREHOUSE.mdp(slip=WET.slip, stairs=-50)
    return _chance_of(WAREHOUSE.docks, dear, _best_policy(dear)) > 0.9999


def parks_beside_the_dock() -> bool:
    one_notch_less = Shaping.weight.nearest(parking_weight - Shaping.weight.step)
    lighter = Shaping(reward="closeness", weight=one_notch_less)
    is_beside = WALLED.docks[WALLED.moves[_parked.route[-1]]].any()
    return lighter.docks and not _parked.docks and bool(is_beside)


def potential_keeps_the_route() -> bool:
    return _guided.docks and _guided.route == _sparse.route


def potential_shifts_the_value() -> bool:
    return bool(np.isclose(_guided.value_start - _sparse.value_start, _guided.offset))


# Pitfalls

truncation_error = -WET.mdp.gamma * WET.value_start


def _climbing(shown: Returns) -> Any:
    """The policy that heads for the neighbour with the highest value."""
    return shown.values[WAREHOUSE.moves].argmax(axis=1)


def start_is_negative() -> bool:
    return bool((WET.values[[START, *WAREHOUSE.moves[START]]] < 0).all())


def living_bonus_stops_docking() -> bool:
    return _chance_of(WAREHOUSE.docks, WET.mdp, _best_policy(_plus(2))) < 1e-9


def climbing_never_docks() -> bool:
    return _chance_of(WAREHOUSE.docks, DRY.mdp, _climbing(DRY)) == 0


def climbing_heads_for_the_stairs() -> bool:
    """Its commands lead there, so they are tried on the floor that obeys them."""
    return _chance_of(WAREHOUSE.stairs, DRY.mdp, _climbing(WET)) > 0.999


# The quiz

_GAMMA = 0.9
_chances, _rewards, _next_values = np.array([[0.8, 0.1, 0.1], [-1, -1, -10], [5, 2, 0]])
quiz_terms = _rewards + _GAMMA * _next_values
quiz_q = _chances @ quiz_terms
quiz_q_discounting_rewards = _GAMMA * _chances @ (_rewards + _next_values)
quiz_q_without_the_end = _chances[:2] @ quiz_terms[:2]

_before_the_report = Belief(belief=0.3, accuracy=0.8, cost=1, horizon=4)
report_chance, posterior = _before_the_report.junction.reports(_before_the_report.belief)[LEFT]
report_and_left = report_chance * posterior
after_the_report = {"belief": round(posterior, 2), "accuracy": 0.8, "cost": 1, "horizon": 3}


def quiz_backup_agrees() -> bool:
    outcomes = list(zip(_chances, (1, 2, 3), _rewards, strict=True))
    onwards = {0: [(1.0, 3, -1.0)]}
    mdp = MDP.from_table({0: {0: outcomes}, 1: onwards, 2: onwards, 3: {}}, _GAMMA)
    return bool(np.isclose(mdp_core.q_values(mdp, [0, *_next_values])[0, 0], quiz_q))


def q_alone_is_enough() -> bool:
    q = mdp_core.q_values(WET.mdp, WET.values)
    return _is_optimal(WET.mdp, q.argmax(axis=1), WET.values)


def slip_leaves_random_chain() -> bool:
    dry, icy = (mdp_core.induced_chain(e.mdp, e.policy) for e in (_random_on_dry, _random_on_ice))
    return all(map(np.allclose, dry, icy))


def posterior_is_in_the_band() -> bool:
    return Belief(**after_the_report).action == "look"


def only_the_potential_is_safe() -> bool:
    """An arbitrary potential does no harm, and each of the other three has a counterexample."""
    potential = np.random.default_rng(0).normal(0, 10, states)
    changes = mdp_core.add_potential(WET.mdp, potential), _plus(+1), _plus(-1)
    harmless = [_is_optimal(WET.mdp, _best_policy(mdp), WET.values) for mdp in changes]
    return harmless == [True, False, False] and not _parked.docks
