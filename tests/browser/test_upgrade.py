import pytest


@pytest.fixture(scope="module")
def reader(long_visit):
    return long_visit("foundations.html?lang=en")


@pytest.fixture
def figure(reader):
    return reader.figure("upgrade").press("reset")


def test_dragging_the_dot_to_the_crossing_ties_the_actions(figure):
    results = figure.drag("discount", 191, 150).results()
    assert figure.settings()["gamma"] == "0.5"
    assert list(results.values()) == pytest.approx([2, 2, 2, 2])


def test_arrow_keys_move_the_dot(figure):
    figure.keys("discount", "ArrowLeft", "ArrowLeft", "ArrowUp")
    assert figure.settings()["gamma"] == "0.89"


def test_the_system_shows_the_present_numbers(figure):
    assert {"0.550", "−0.450", "17.27"} <= set(figure.labels())
    assert {"0.750", "−0.250", "2.00"} <= set(figure.set(gamma=0.5).labels())
