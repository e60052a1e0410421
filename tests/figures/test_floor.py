import json
import re
from itertools import pairwise
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdp_kit import Gesture
from mdp_kit.session import events_of
from mdp_lesson.course import SHIPPED
from tests.scripts import play, script

Lab = script("floor").kind
PRESETS = ["warehouse", "cliff", "lake", "rooms"]
TWO_DOCKS = "......../.######./.#XXX##./S....G#G"
LARGE = "/".join(["S" + "." * 49, *["." * 50] * 48, "." * 49 + "G"])
RIGHT, ENTER = ("board", Gesture("arrow", dx=1)), ("board", Gesture("enter"))


def stroke(floor, *cells):
    """A drag that the page reports only at these cells."""
    board = Lab(map=floor).draw().parts[0]
    phases = ["down", *["move"] * (len(cells) - 1), "up"]
    places = [board.centre_of(*cell) for cell in [*cells, cells[-1]]]
    return [("board", Gesture(phase, *place)) for phase, place in zip(phases, places, strict=True)]


def frame_of(session):
    return json.loads(session.reply(with_table=True))


def endings(figure):
    return figure.dock_probability, figure.fall_probability, figure.never_probability


@pytest.mark.parametrize("floor", ["S#G", "S", "S../...", ".#./#S#/.#G"])
def test_with_no_way_out_the_robot_pays_for_ever(floor):
    figure = Lab(map=floor)
    assert figure.value_start == pytest.approx(-20)
    assert endings(figure) == (0, 0, 1)
    assert (
        "No dock can be reached"
        in frame_of(play("floor", [], {"map": floor}))["slots"]["description"]
    )


def test_with_no_dock_the_stairs_are_the_way_out():
    figure = Lab(map="S.X", slip=0)
    assert figure.value_start == pytest.approx(-1 - 0.95 * 10)
    assert endings(figure) == (0, 1, 0)


def test_the_cliff_walk_hugs_the_edge_only_when_dry():
    figure = Lab().press("cliff")
    assert figure.value_start == pytest.approx(-sum(0.99**t for t in range(13)))
    figure.slip = 0.05
    assert len(figure.solved.route) - 1 > 13


def test_time_spent_adds_up_to_the_mean_length_of_an_episode():
    assert Lab(map="S..G", slip=0.2).solved.visits.sum() == pytest.approx(3 / 0.8)


@pytest.mark.parametrize("view", ["value", "policy", "q", "time"])
@pytest.mark.parametrize("floor", ["S", "S#G", LARGE], ids=["one", "walled", "large"])
def test_every_view_draws_at_one_height(view, floor):
    frame = frame_of(play("floor", ["run"], {"map": floor, "view": view}))
    heights = [[panel["height"] for panel in f["panels"]] for f in (frame, script("floor").preview)]
    assert heights[0] == heights[1]


@pytest.mark.parametrize(
    "steps", [*([name] for name in PRESETS), [{"step": -0.04, "stairs": -1000}]]
)
def test_the_script_prints_the_results_on_show(steps, capsys):
    figure = play("floor", steps).figure
    exec(figure.draw().parts[-1].source, {})
    printed = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert {name: float(value) for name, value in printed.items()} == pytest.approx(
        {name: getattr(figure, name) for name in script("floor").results}, abs=1e-12
    )


@settings(max_examples=25, deadline=None, derandomize=True)
@given(*[st.tuples(st.integers(1, 7), st.integers(0, 7))] * 2)
def test_a_fast_stroke_has_no_gaps_and_is_one_step(first, last):
    floor = "/".join(["S" + "." * 7, *["." * 8] * 7])
    figure = play("floor", [{"tool": "shelf"}, *stroke(floor, first, last)], {"map": floor}).figure
    shelves = [divmod(found.start(), 9) for found in re.finditer("#", figure.map)]
    path = sorted(shelves, key=lambda cell: abs(cell[0] - first[0]) + abs(cell[1] - first[1]))
    assert (path[0], path[-1]) == (first, last)
    assert all(abs(a - c) + abs(b - d) == 1 for (a, b), (c, d) in pairwise(path))
    assert figure.press("undo").map == floor


@pytest.mark.parametrize(
    ("tool", "cells", "painted"),
    [
        ("stairs", [(0, 0), (0, 2)], "SXXG/...."),
        ("erase", [(0, 3), (0, 0)], "S.../...."),
        ("start", [(0, 0), (0, 1), (0, 2), (1, 2)], ".#.G/..S."),
        ("dock", [(1, 0), (2, 0), (2, 3)], "S#.G/G..."),
    ],
    ids=["spares the start", "erases", "carries the start", "strays off the floor"],
)
def test_brushes(tool, cells, painted):
    floor = "S#.G/...."
    steps = [{"tool": tool}, *stroke(floor, *cells)]
    assert play("floor", steps, {"map": floor}).figure.map == painted


def test_keys_and_the_close_up_paint_too():
    below = ("lens", Gesture("tap", 83, 140))
    steps = [{"tool": "shelf"}, RIGHT, ENTER, RIGHT, below]
    assert play("floor", steps, {"map": "S../..."}).figure.map == "S#./..#"


def test_resizing_keeps_the_start_and_what_a_smaller_size_passed_over():
    session = play("floor", [{"rows": 1}], {"map": "..G/#X./.S."})
    assert session.figure.map == ".SG"
    figure = session.after(events_of([{"rows": 4, "cols": 4}])).figure
    assert figure.map == "..G./#X../.S../...."
    assert figure.link() == {"map": figure.map}
    assert figure.press("undo").map == "..G/#X./.S."


def test_undo_and_redo_pass_through_every_kind_of_change():
    acts = [
        events_of([{"tool": "dock"}, RIGHT, ENTER]),
        events_of([{"slip": 0.3}, {"slip": 0.4}]),
        events_of(["lake"]),
        events_of([{"map": "S.G"}]),
        events_of([{"map": "SXG"}]),
        events_of([{"cols": 7}]),
        [{"kind": "link", "values": {"map": TWO_DOCKS}, "settled": True}],
        [{"kind": "link", "values": {}, "settled": True}],
    ]
    sessions = [play("floor", [])]
    for act in acts:
        sessions.append(sessions[-1].after(act))
    states, figure = [each.figure.experiment for each in sessions], sessions[-1].figure
    assert [figure.press("undo").experiment for _ in acts] == states[-2::-1]
    assert [figure.press("redo").experiment for _ in acts] == states[1:]


def test_a_floor_reads_the_same_however_it_is_typed():
    assert Lab(map="\n  s . x\r\n  。 # g\n\n").map == "S.X/.#G"


@pytest.mark.parametrize(
    ("typed", "english", "chinese"),
    [
        ("S..\n.<.", "Row 1, column 1 (from 0): “&lt;”", "第 1 行第 1 列"),
        ("S../../...", "Row 1 differs in length from the others, at column 2", "第 2 列"),
        ("S./.S", "Row 1, column 1 (from 0) is a second start", "第 1 行第 1 列"),
        ("..G", "no start", "没有起点"),
        (" ", "is empty", "是空的"),
        (LARGE + "/" + "." * 50, "50 rows", "50 行"),
        ("." * 10**6, "50 rows", "50 行"),
    ],
    ids=["symbol", "ragged", "two starts", "no start", "empty", "51 rows", "huge"],
)
def test_a_bad_floor_is_refused_until_the_floor_changes(typed, english, chinese):
    session = play("floor", ["lake", {"map": typed}, {"view": "q"}])
    frame = frame_of(session)
    assert frame["controls"]["map"] == Lab().press("lake").map
    assert frame["rejected"] == ["map"]
    assert english in frame["slots"]["notice"]
    assert chinese in frame["slots"]["notice"]
    assert session.after(events_of(["cliff"])).rejected == []


def test_sample_runs_are_dropped_when_the_world_or_the_view_changes():
    assert play("floor", ["run", RIGHT]).figure.samples
    for change in [{"gamma": 0.5}], [{"view": "q"}], ["lake"], [{"tool": "shelf"}, RIGHT, ENTER]:
        assert play("floor", ["run", *change]).figure.samples is None


ANSWERS = {
    "price": [{"stairs": -50}, {"stairs": -1000}, {"stairs": -12.5}],
    "jump": [{"step": -7}],
    "linger": [{"step": 0.51}, {"dock": -100, "stairs": -100}],
    "near_dock": [{"step": -6}],
    "far_dock": [{"gamma": 0.99}],
    "long_way": [{"map": "......../......../S......G/.XXXXXX."}],
}


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("task", script("floor").tasks)
def test_a_puzzles_link_opens_it_unsolved_and_other_answers_pass(lang, task):
    page = (SHIPPED / lang / "lab.md").read_text(encoding="utf-8")
    query = re.search(rf"::: task floor\.{task}\n.*lab\.html\?(.*?)#fig-floor", page)[1]
    link = {name.removeprefix("floor."): value for name, value in parse_qsl(query)}
    for answer in ANSWERS[task]:
        assert task in play("floor", [answer], link).solved


NEAR_MISSES = [
    ("price", [{"stairs": -11}]),
    ("price", [{"slip": 0}, {"stairs": -50}]),
    ("price", [{"map": "......../.##..#../.....#.G/S......./........"}, {"stairs": -50}]),
    ("jump", [{"step": -3}]),
    ("jump", [{"stairs": 100}]),
    ("linger", [{"step": 0.4}]),
    ("linger", [{"map": "S#G"}]),
    ("near_dock", [{"map": TWO_DOCKS, "step": -20, "stairs": -30}]),
    ("near_dock", [{"map": TWO_DOCKS, "slip": 0, "stairs": -30}]),
    ("far_dock", [{"map": TWO_DOCKS, "gamma": 0.8, "step": 0, "stairs": -100}]),
    ("long_way", [{"stairs": -50}]),
    ("long_way", [{"map": ".../S#G"}]),
    ("long_way", [{"map": "......./.#####./S.....G/..XXX.."}]),
]
"""Scripts that come close to a task without doing it. The browser tests replay them too."""
