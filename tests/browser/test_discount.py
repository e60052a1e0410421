def test_the_robot_is_dragged_tapped_and_stepped_along_the_corridor(visit):
    discount = visit().figure("discount").set(gamma=0.5)
    before = discount.pictures()
    assert discount.results()["direction"] == "left"

    discount.drag("robot", 278, 100)
    assert discount.settings()["cell"] == "8"
    assert discount.results() == {"value": 5, "direction": "right", "horizon": 2}
    assert "10 × 0.50¹ = 5.000" in discount.labels()
    assert all(new != old for new, old in zip(discount.pictures(), before, strict=True))

    discount.keys("robot", "ArrowRight", "ArrowRight")
    assert discount.settings()["cell"] == "9"

    discount.tap("corridor", 83, 100)
    assert discount.settings()["cell"] == "2"
