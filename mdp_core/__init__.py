"""Finite Markov decision processes, written like the equations. Imports only numpy.

>>> world = GridWorld.from_text("S.G")
>>> solve(world.mdp(slip=0, gamma=0.9)).values.round(6).tolist()
[8.0, 10.0, 0.0]

`model` fixes the notation. From there, read `bellman`, `evaluation` and `iteration`.
"""

from .accuracy import Solution
from .bellman import (
    bellman_expectation,
    bellman_optimality,
    best_actions,
    greedy_policy,
    improve_policy,
    q_values,
)
from .chain import induced_chain
from .episodes import Episodes, simulate
from .errors import ConvergenceError, FloorError, ModelError, NeverEndsError
from .evaluation import (
    Absorption,
    absorption,
    evaluate_policy,
    evaluation_steps,
    iterative_evaluation,
    occupancy,
)
from .fast import solve
from .gridworld import ACTIONS, DOWN, LEFT, MOVES, RIGHT, UP, GridWorld
from .iteration import (
    Step,
    modified_policy_iteration_steps,
    policy_iteration_steps,
    value_iteration_steps,
)
from .model import MDP, Outcome
from .policies import action_chances, uniform_policy
from .pomdp import (
    POMDP,
    AlphaVectors,
    alpha_vector_steps,
    alpha_vectors,
    observation_chances,
    update_belief,
)
from .shaping import add_bonus, add_potential
from .solvers import modified_policy_iteration, policy_iteration, value_iteration

__all__ = [
    "ACTIONS",
    "DOWN",
    "LEFT",
    "MDP",
    "MOVES",
    "POMDP",
    "RIGHT",
    "UP",
    "Absorption",
    "AlphaVectors",
    "ConvergenceError",
    "Episodes",
    "FloorError",
    "GridWorld",
    "ModelError",
    "NeverEndsError",
    "Outcome",
    "Solution",
    "Step",
    "absorption",
    "action_chances",
    "add_bonus",
    "add_potential",
    "alpha_vector_steps",
    "alpha_vectors",
    "bellman_expectation",
    "bellman_optimality",
    "best_actions",
    "evaluate_policy",
    "evaluation_steps",
    "greedy_policy",
    "improve_policy",
    "induced_chain",
    "iterative_evaluation",
    "modified_policy_iteration",
    "modified_policy_iteration_steps",
    "observation_chances",
    "occupancy",
    "policy_iteration",
    "policy_iteration_steps",
    "q_values",
    "simulate",
    "solve",
    "uniform_policy",
    "update_belief",
    "value_iteration",
    "value_iteration_steps",
]
