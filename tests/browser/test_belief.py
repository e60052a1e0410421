def test_the_belief_is_dragged_stepped_and_simulated(visit):
    belief = visit().figure("belief")
    before = belief.pictures()

    belief.drag("handle", 186, 60)
    assert belief.settings()["belief"] == "0.5"
    assert belief.results()["action"] == "look"
    assert belief.pictures() != before
    assert "(0.50)" in belief.element.locator(".live-equation").first.inner_text()

    belief.keys("handle", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert belief.settings()["belief"] == "0.51"

    assert "2" not in belief.labels()
    belief.press("simulate")
    assert "2" in belief.labels()
    assert any("door:" in label for label in belief.labels())
