import numpy as np

from mdp_core import RIGHT, GridWorld, simulate, uniform_policy
from tests.core.examples import UPGRADE, WAREHOUSE, within

MDP = WAREHOUSE.mdp()


def wander(seed, **options):
    return simulate(MDP, uniform_policy(MDP), WAREHOUSE.start, 500, seed=seed, **options)


def test_a_seed_fixes_the_episodes():
    assert np.array_equal(wander(1).states, wander(1).states)
    assert not np.array_equal(wander(1).returns, wander(2).returns)


def test_the_record_adds_up():
    episodes = wander(0, max_steps=30)
    within(1e-12, episodes.rewards @ 0.95 ** np.arange(30), episodes.returns)
    assert ((episodes.actions >= 0).sum(axis=1) == episodes.lengths).all()
    last = episodes.states[np.arange(500), episodes.lengths]
    assert (MDP.terminal[last] == episodes.terminated).all()
    assert 0 < episodes.truncated.sum() < 500
    assert (episodes.lengths[episodes.truncated] == 30).all()


def test_slips_can_be_told_from_obeyed_moves():
    episodes = wander(0)
    live, headings = episodes.actions >= 0, WAREHOUSE.headings(episodes)
    moved_to = WAREHOUSE.moves[episodes.states[:, :-1], headings]
    assert (moved_to == episodes.states[:, 1:])[live].all()
    assert ((headings != episodes.actions) == (episodes.outcomes > 0)).all()
    within(0.02, (headings != episodes.actions)[live].mean(), 0.2)


def test_ending_on_the_last_allowed_step_is_not_truncation():
    mdp = GridWorld.from_text("S.G").mdp(slip=0)
    cut = [simulate(mdp, [RIGHT] * 3, 0, max_steps=n).truncated[0] for n in (0, 1, 2)]
    assert cut == [True, True, False]


def test_starting_in_a_terminal_state():
    episodes = simulate(MDP, uniform_policy(MDP), WAREHOUSE.state(2, 7))
    assert (episodes.lengths[0], episodes.terminated[0], episodes.states.shape) == (0, True, (1, 1))


def test_the_start_can_be_a_distribution():
    episodes = simulate(UPGRADE, [0, 0], [0.25, 0.75], 4000, max_steps=1, seed=0)
    within(0.03, episodes.states[:, 0].mean(), 0.75)
