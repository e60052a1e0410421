"""What holds for every figure, checked in CPython."""

import json
import random

import pytest

from mdp_kit import Gesture, Slider
from mdp_kit.members import Handler
from mdp_kit.session import events_of
from mdp_kit.warm_up import warm_up
from tests.catalogue import (
    EXPECTED,
    FIGURES,
    TASKS,
    close_to,
    near_misses,
    presses_for,
    random_step,
    solution,
)
from tests.scripts import play, script


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: f"{case['figure']}{case['controls']}")
def test_results_match_an_independent_solver(case):
    figure = script(case["figure"]).kind(**case["controls"]).press(*presses_for(case))
    assert {name: getattr(figure, name) for name in case["outputs"]} == close_to(case["outputs"])


@pytest.mark.parametrize(("name", "task"), TASKS)
def test_a_task_ticks_for_its_solution_but_not_for_a_link_to_the_result(name, task):
    solved = play(name, solution(name, task))
    assert task in solved.solved
    linked = play(name, [], link=solved.figure.link())
    control, value = next(iter(linked.figure.settings().items()))
    assert linked.solved == linked.after(events_of([{control: value}])).solved == []


@pytest.mark.parametrize("name", FIGURES)
def test_near_misses_do_not_tick(name):
    assert {task for task, _ in near_misses(name)} == set(script(name).tasks)
    for task, steps in near_misses(name):
        assert task not in play(name, steps).solved, steps


@pytest.mark.parametrize("name", FIGURES)
def test_warming_up_draws_other_states_and_leaves_no_trace(name):
    def replies():
        return [play(name, solution(name, task)).reply(True) for task in script(name).tasks]

    before = replies()
    assert len(set(warm_up(play(name, [])))) > 1
    assert replies() == before


def random_gesture(name, rng):
    target = rng.choice(list(script(name).kind.members(Handler)))
    phase = rng.choice(["tap", "down", "move", "up", "arrow", "enter"])
    if phase == "arrow":
        return target, Gesture(phase, 0, 0, *rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]))
    return target, Gesture(phase, rng.uniform(-40, 400), rng.uniform(-40, 340))


@pytest.mark.parametrize("name", FIGURES)
def test_a_random_walk_always_draws_and_its_link_reproduces_it(name):
    rng, session = random.Random(name), play(name, [])
    first = json.loads(session.reply(with_table=True))
    has_targets = bool(script(name).kind.members(Handler))
    for _ in range(120):
        step = (random_gesture if has_targets and rng.random() < 0.3 else random_step)(name, rng)
        session = session.after(events_of([step]))
        frame = json.loads(session.reply(with_table=True))
        assert frame["slots"].keys() == first["slots"].keys()
        assert "nan" not in json.dumps(frame).replace("nanc", "")
    again = json.loads(play(name, [], link=frame["link"]).reply(with_table=True))
    assert (again["results"], again["controls"]) == (frame["results"], frame["controls"])


@pytest.mark.parametrize("name", FIGURES)
def test_any_link_to_hidden_state_draws(name):
    rng, sliders = random.Random(name), script(name).kind.members(Slider)
    for _ in range(25):
        link = {
            control: slider.nearest(rng.choice([slider.high, rng.uniform(slider.low, slider.high)]))
            for control, slider in sliders.items()
            if rng.random() < 0.5
        }
        assert json.loads(play(name, [], link).reply(with_table=True))["panels"]


@pytest.mark.parametrize("name", FIGURES)
def test_every_declared_term_lights_something_from_the_start(name):
    frame = script(name).preview
    for term in script(name).kind.terms:
        drawn = any(mark.get("term") == term for p in frame["panels"] for mark in p["marks"])
        assert drawn or f'data-term="{term}"' in "".join(frame["slots"].values()), term
