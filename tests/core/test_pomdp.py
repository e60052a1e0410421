import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from mdp_core import POMDP, ModelError, alpha_vectors, observation_chances, update_belief
from mdp_core.pruning import prune
from tests.core.examples import UPGRADE, junction, quick, seeds, within

LEFT, RIGHT, LOOK = range(3)


def random_pomdp(rng, states):
    P = rng.dirichlet(np.full(states, 0.5), (states, 3))
    sensor = rng.dirichlet(np.full(2, 0.5), (3, states))
    return POMDP.from_arrays(P, rng.normal(size=(states, 3)), sensor, gamma=0.9)


def by_search(pomdp, belief, horizon):
    """The belief Bellman equation, unrolled."""
    if horizon == 0:
        return 0
    return max(
        belief @ pomdp.mdp.expected_reward[:, a]
        + pomdp.mdp.gamma
        * sum(
            chance * by_search(pomdp, update_belief(pomdp, belief, a, o), horizon - 1)
            for o, chance in enumerate(observation_chances(pomdp, belief, a))
        )
        for a in range(pomdp.mdp.n_actions)
    )


@quick
@given(seeds, st.integers(1, 5))
def test_alpha_vectors_equal_a_search_of_the_belief_tree(seed, states):
    rng = np.random.default_rng(seed)
    pomdp, belief = random_pomdp(rng, states), rng.dirichlet(np.ones(states))
    final = alpha_vectors(pomdp, 3)[-1]
    within(1e-9, [final.value(belief), (final.vectors @ belief).max()], by_search(pomdp, belief, 3))
    assert final.actions[(final.vectors @ belief).argmax()] == final.action(belief)


@quick
@given(seeds, st.integers(1, 5))
def test_beliefs_stay_distributions(seed, states):
    rng = np.random.default_rng(seed)
    pomdp, belief = random_pomdp(rng, states), rng.dirichlet(np.ones(states))
    for action in rng.integers(3, size=20):
        seen = rng.choice(2, p=observation_chances(pomdp, belief, action))
        belief = update_belief(pomdp, belief, action, seen)
        assert belief.min() >= 0
        within(1e-14, belief.sum(), 1)


@quick
@given(seeds, st.integers(2, 4))
def test_pruning_keeps_exactly_the_vectors_that_are_best_somewhere(seed, states):
    vectors = np.random.default_rng(seed).integers(-3, 4, (10, states)).astype(float)

    def is_needed(i):
        others = vectors[(vectors != vectors[i]).any(axis=1)]
        gaps = np.c_[others - vectors[i], np.ones(len(others))]
        simplex = {"A_eq": [[1] * states + [0]], "b_eq": [1]}
        best = linprog([0] * states + [-1], gaps, np.zeros(len(gaps)), **simplex)
        return best.success and -best.fun > 1e-9

    firsts = np.unique(vectors, axis=0, return_index=True)[1]
    assert sorted(prune(vectors)) == sorted(filter(is_needed, firsts))


@pytest.mark.parametrize(
    ("accuracy", "cost", "horizon", "belief", "value", "action", "look_from"),
    [
        (0.8, 1, 4, 0.9, 8, LEFT, 0.15217391),
        (0.8, 1, 4, 0.5, 5.6, LOOK, 0.15217391),
        (0.55, 1, 4, 0.5, 0, LEFT, None),
        (0.56, 1, 4, 0.5, 0.2, LOOK, 0.49),
        (0.8, 1, 2, 0.1, 8, RIGHT, 0.25),
        (0.8, 1, 1, 0.5, 0, LEFT, None),
        (0.5, 0, 10, 0.3, 4, RIGHT, None),
        (1, 0, 2, 1, 10, LEFT, 0),
    ],
)
def test_the_junction(accuracy, cost, horizon, belief, value, action, look_from):
    final = alpha_vectors(junction(accuracy, cost), horizon, last_actions=[LEFT, RIGHT])[-1]
    within(1e-9, final.value([belief, 1 - belief]), value)
    assert final.action([belief, 1 - belief]) == action
    starts = final.corners()[:-1][final.actions == LOOK]
    assert min(starts, default=None) == pytest.approx(look_from)


def test_bayes_rule():
    within(1e-12, update_belief(junction(0.8, 1), [0.3, 0.7], LOOK, 0), [12 / 19, 7 / 19])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: update_belief(junction(1, 1), [1, 0], LOOK, 1),
            "observation 1 is impossible after action 'look'",
        ),
        (lambda: update_belief(junction(1, 1), [0.5, 0.6], LOOK, 1), "belief sums to 1.1"),
        (lambda: update_belief(junction(1, 1), [0.5, 0.5], LOOK, 2), "observation is 2"),
        (lambda: POMDP(junction(1, 1).mdp, np.ones((3, 2, 2))), r"observation\[0, 0\] sums to 2"),
        (lambda: POMDP(junction(1, 1).mdp, np.eye(2)), "observation has shape"),
        (lambda: POMDP(UPGRADE, np.ones((2, 2, 1))), "'upgrade' must be available"),
        (lambda: alpha_vectors(junction(1, 1), 0), "horizon is 0"),
    ],
)
def test_errors_name_the_place(call, message):
    with pytest.raises(ModelError, match=message):
        call()
