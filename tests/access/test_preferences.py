"""Reduced motion and forced colours."""

import pytest

DEVICE = {"width": 800, "height": 600}

PAINTS = """async () => {
  const canvas = document.querySelector("#fig-returns canvas"), context = canvas.getContext("2d");
  canvas.scrollIntoView();
  await probes.nextFrame().then(probes.nextFrame);
  // With the clock stopped an animation cannot end, however slow the machine.
  const now = performance.now();
  let paints = 0;
  performance.now = () => now;
  document.querySelector("#fig-returns [name=run_one]").click();
  await probes.settled().then(probes.nextFrame).then(probes.nextFrame);
  context.clearRect = () => paints++;
  for (let frame = 0; frame < 5; frame++) await probes.nextFrame();
  delete performance.now;
  delete context.clearRect;
  return paints;
}"""
MOVING = """() => probes.everything("summary, .tick, [data-during]")
  .flatMap(each => [getComputedStyle(each), getComputedStyle(each, "::before")])
  .filter(style => style.animationName !== "none" || Number.parseFloat(style.transitionDuration))
  .length"""
INKS = """canvas => {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
  const solid = [...new Set(new Uint32Array(data.buffer))].filter(pixel => pixel >>> 24 === 255);
  return solid.map(pixel => `rgb(${pixel & 255}, ${(pixel >> 8) & 255}, ${(pixel >> 16) & 255})`);
}"""


def style(element, name):
    return element.first.evaluate("(element, name) => getComputedStyle(element)[name]", name)


@pytest.mark.parametrize(("wish", "moves"), [("no-preference", True), ("reduce", False)])
def test_things_move_only_for_readers_who_allow_it(open_page, wish, moves):
    page = open_page("index").page
    page.emulate_media(reduced_motion=wish)
    assert (page.evaluate(PAINTS) > 0) == moves
    assert (page.evaluate(MOVING) > 0) == moves


@pytest.mark.parametrize("palette", ["dark", "light"])
def test_forced_colours_reach_canvases_and_keep_states_apart(open_figure, palette):
    figure = open_figure("discount")
    page = figure.page
    page.emulate_media(forced_colors="none", color_scheme="light")
    page.click("[data-do=theme]")  # A theme chosen earlier must give way.
    page.emulate_media(forced_colors="active", color_scheme=palette)
    page.wait_for_function(f"document.documentElement.dataset.theme === '{palette}'")
    page.wait_for_function("!document.querySelector('.resting')")
    ink, paper = (style(page.locator("body"), name) for name in ("color", "backgroundColor"))
    for canvas in figure.element.locator("canvas").all():
        assert ink in canvas.evaluate(INKS)
    assert ink in style(figure.control("gamma"), "backgroundImage")
    assert "gradient" in style(page.locator(".ramp"), "backgroundImage")

    page.locator(".option.right input").first.check()
    page.wait_for_function("!document.getAnimations().length")
    chosen = ".segments label:has(input:checked)", "[aria-pressed=true]", "input:checked + label"
    for selector in *chosen, "[data-done] .tick":
        ground = style(page.locator(selector), "backgroundColor")
        assert ground not in (paper, style(page.locator(selector), "color")), selector
        assert not ground.endswith(", 0)")
