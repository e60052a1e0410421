import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdp_kit import (
    Axis,
    Choice,
    Figure,
    Refusal,
    Scale,
    Slider,
    button,
    derived,
    result,
    round_ticks,
    task,
)
from mdp_kit.session import MOVES_KEPT, Session, events_of
from mdp_kit.words import Translator


class Dial(Figure):
    level = Slider("level", 0.2, 0, 0.5)
    side = Choice("side", {"left": "left", "right": "right"})

    @button("break")
    def crash(self):
        self.level = 0.5
        raise RuntimeError("on purpose")

    @derived
    def double(self):
        return 2 * self.level

    @result("total")
    def total(self):
        return self.double + 1

    @task(solution=[{"level": 0.4}])
    def four(self, moves):
        return self.level == 0.4


def fresh(**link):
    session = Session(Dial, Translator({"en": {}}))
    return session.after([{"kind": "link", "values": link, "settled": False}])


def test_derived_values_follow_the_state():
    dial = Dial()
    assert dial.total == 1.4
    dial.level = 0.5
    assert dial.total == 2


@pytest.mark.parametrize("typed", ["", "wet", "nan", "inf", "1e999", "-0.01", "0.51", "0.123"])
def test_a_slider_refuses_what_it_cannot_show(typed):
    with pytest.raises(Refusal):
        Dial.level.parse(typed)


def test_a_bad_setting_in_a_link_falls_back_and_the_rest_apply():
    session = fresh(level="9", side=" Right ", colour="red")
    assert session.figure.settings() == {"level": 0.2, "side": "right"}
    assert len(session.notices) == 4


def test_a_failed_act_changes_nothing():
    session = fresh(level="0.3")
    with pytest.raises(RuntimeError):
        session.after(events_of([{"side": "right"}, "crash"]))
    assert session.figure.settings() == {"level": 0.3, "side": "left"}


def test_only_the_reader_letting_go_ticks_a_task():
    passing = {"kind": "set", "name": "level", "value": "0.4", "settled": False}
    assert fresh().after([passing, *events_of([{"level": 0.5}])]).solved == []
    assert fresh().after([passing, {**passing, "settled": True}]).solved == ["four"]
    assert fresh(level="0.4").after(events_of([{"side": "right"}])).solved == []
    assert fresh(level="0.4").after(events_of([{"level": 0}, {"level": 0.4}])).solved == ["four"]


def test_the_record_of_moves_is_bounded():
    assert len(fresh().after(events_of([{"level": 0.1}] * 300)).moves) == MOVES_KEPT


@settings(max_examples=60, derandomize=True)
@given(st.floats(1e-3, 1e3), st.floats(1.01, 1e4), st.floats(0, 1), st.booleans())
def test_a_scale_inverts_and_its_ticks_lie_on_it(low, ratio, along, log):
    high = low * ratio
    scale, value = Scale(Axis(low, high, log=log), 300, 20), low + along * (high - low)
    assert scale.invert(scale(value)) == pytest.approx(value)
    ticks = round_ticks(low, high)
    assert 2 <= len(ticks) <= 6
    assert low * (1 - 1e-8) <= ticks[0] < ticks[-1] <= high * (1 + 1e-8)


def test_an_option_may_have_capitals():
    assert Choice("grade", {"A": "A", "B": "B"}).parse(" b") == "B"
