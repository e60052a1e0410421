def test_triangles_are_picked_on_the_floor_in_the_close_up_and_by_key(visit):
    backup = visit().figure("backup")
    height = backup.element.bounding_box()["height"]

    def picked():
        settings = backup.settings()
        return int(settings["row"]), int(settings["col"]), settings["action"]

    backup.tap("floor", 158, 173)
    assert picked() == (3, 3, "down")
    equation = backup.element.locator(".live-equation").inner_text()
    assert "0.8 [−10 + 0.95 × 0.00]" in equation
    assert "= −8.35" in equation
    assert backup.element.locator(".part tfoot td").last.inner_text() == "−8.35"

    backup.tap("close_up", 135, 158)
    assert picked() == (3, 3, "left")
    backup.keys("close_up", "ArrowUp")
    assert picked() == (3, 3, "up")

    backup.keys("floor", "ArrowUp", "ArrowUp", "ArrowLeft", "Enter")
    assert picked() == (1, 2, "right")
    assert backup.results() == {"value": None, "q": None}
    assert "A shelf is not a state: it has no value." in backup.labels()
    assert backup.element.bounding_box()["height"] == height
