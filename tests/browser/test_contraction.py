import pytest


@pytest.fixture(scope="module")
def reader(long_visit):
    return long_visit("foundations.html?lang=en")


@pytest.fixture
def figure(reader):
    return reader.figure("contraction").press("reset")


def on_plane(first, second):
    return 38 + first * 306 / 25, 332 - second * 306 / 25


def test_dragging_both_guesses_to_one_height_merges_them(reader, figure):
    figure.drag("move_u", *on_plane(10, 22)).drag("move_v", *on_plane(2, 22))
    assert figure.results()["distance"] == pytest.approx(0)
    assert reader.is_done("contraction.merge")


def test_arrow_keys_move_a_guess(figure):
    figure.keys("pick_step", *["ArrowLeft"] * 4)
    assert figure.results()["distance"] == 20
    assert figure.keys("move_v", "ArrowRight", "ArrowRight").results()["distance"] == 18
    assert figure.keys("move_u", "ArrowUp").results()["error"] == pytest.approx(6)


def test_buttons_and_taps_choose_the_step(figure):
    assert "k = 5" in figure.press("step", "step", "back").labels()
    assert "k = 20" in figure.tap("pick_step", 191, 150).labels()
    assert "k = 40" in figure.press("run").labels()
    assert figure.results()["error"] == pytest.approx(7 * 0.9**40)
