"""Small screens, zoom and fingers."""

import pytest
from playwright.sync_api import expect

from tests.catalogue import FIGURES, PAGES, extremes
from tests.scripts import script

DEVICE = {"width": 320, "height": 568, "has_touch": True}
SMALLEST, SIDEWAYS = (320, 568), (568, 320)
ZOOMED = (640, 400)
"""What a window of 1280 × 800 lays out at 200% zoom."""

OVERFLOW = """async () => {
  await probes.nextFrame();
  const { shown, sketch } = probes, { clientWidth, scrollWidth } = document.documentElement;
  const cut = shown(".formula, .scrolls, figure .part, .controls, .results, .masthead")
    .filter(box => box.scrollWidth > box.clientWidth + 1 && !box.querySelector(".target"));
  const scrollsWithCue = box => box.tabIndex === 0 && getComputedStyle(box).boxShadow !== "none";
  const outside = shown(".katex-base:not(.formula *, .scrolls *), button:not(.contents *), input")
    .filter(each => each.getBoundingClientRect().right > clientWidth + 1);
  const faults = [...cut.filter(box => !scrollsWithCue(box)), ...outside].map(sketch);
  return scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide`, ...faults] : faults;
}"""
APART = """() => probes.everything("figure").flatMap(figure => {
  const controls = probes.shown("form :is(input, textarea, button)", figure);
  // A workbench's settings change its large part, and a text field makes way for its keyboard.
  const panels = probes.shown(".surface", figure).slice(0, figure.querySelector(".groups") ? 1 : 9);
  return panels.flatMap((panel, index) => controls
    .filter(control => !probes.fitTogether(panel, control))
    .map(control => `${figure.id} panel ${index} and ${control.name}`));
})"""
TOO_SMALL = """() => {
  const isUnder = (width, height) => element => {
    const box = (element.closest(".option") ?? element).getBoundingClientRect();
    return box.width < width - 0.5 || box.height < height - 0.5;
  };
  return [
    ...probes.shown(".target").filter(isUnder(44, 44)),
    ...probes.shown("button, input, summary, .term-chips > span").filter(isUnder(32, 40)),
  ].map(probes.sketch);
}"""


def resize(reader, size):
    reader.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))


def tour(name):
    """Every control at each extreme, then all low and all high, with the buttons in between."""
    ends, buttons = extremes(name), list(script(name).buttons)
    for control, values in ends.items():
        yield "reset"
        yield from ({control: value} for value in values)
    for end in 0, -1:
        yield {control: values[end] for control, values in ends.items()}
        yield from buttons
    yield from ("reset", *buttons)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("page", PAGES)
def test_canvas_labels_are_legible_at_every_extreme(open_page, page, language):
    faults = {}
    for figure in open_page(page, language).figures():
        for step in tour(figure.name):
            if found := figure.put(step).label_faults():
                faults[f"{figure.name} {figure.settings()}"] = found
        assert figure.put("reset").labels()
    assert faults == {}


@pytest.mark.parametrize("language", ["en", "zh", "both"])
def test_nothing_spills_sideways_and_controls_share_the_screen_with_panels(reader):
    reader.page.evaluate("probes.unfold()")
    faults = {}
    for size in SMALLEST, (360, 640), SIDEWAYS, ZOOMED:
        resize(reader, size)
        found = reader.page.evaluate(OVERFLOW) + reader.page.evaluate(APART)
        found += [fault for figure in reader.figures() for fault in figure.label_faults()]
        faults |= {size: found} if found else {}
    assert faults == {}


def test_the_cue_moves_to_the_side_where_there_is_more(open_page):
    page = open_page("index").page
    page.evaluate("probes.unfold()")
    box = page.locator("[data-more-right]:visible").first.element_handle()
    box.evaluate("box => (box.scrollLeft = box.scrollWidth)")
    page.wait_for_function("b => b.matches('[data-more-left]:not([data-more-right])')", arg=box)


def test_targets_are_finger_sized(reader):
    reader.page.evaluate("probes.unfold()")
    assert reader.page.evaluate(TOO_SMALL) == []


@pytest.mark.parametrize("name", FIGURES)
def test_a_swipe_scrolls_the_page_unless_it_starts_on_a_handle(open_figure, name):
    figure = open_figure(name)
    before = figure.settings()
    for panel in figure.element.locator(".surface").all():
        assert figure.reader.swipe(*spot(panel, 0.2, 0.6), 0, -60) > 0
    assert figure.settled().settings() == before

    for handle in figure.element.locator("[data-mode=drag]").all():
        assert figure.reader.swipe(*spot(handle, 0.5, 0.5), -40, -60) == 0
        assert figure.settled().settings() != before
        before = figure.settings()


def test_a_swipe_paints_when_a_brush_is_chosen(open_figure):
    figure = open_figure("floor").put({"tool": "stairs"})
    before = figure.settings()["map"].count("X")
    assert figure.reader.swipe(*spot(figure.target("board"), 0.45, 0.5), 0, -60) == 0
    assert figure.settled().settings()["map"].count("X") > before + 1


def test_a_finger_can_pick_any_q_triangle_in_the_close_up(open_figure):
    """Each action answers all round a circle 40 px across."""
    figure = open_figure("backup")
    x, y = spot(figure.target("close_up"), 0.5, 0.5)
    directions = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
    for off_x, off_y in (-14, -14), (14, -14), (14, 14), (-14, 14), (0, 20), (20, 0):
        for action, (dx, dy) in directions.items():
            figure.page.touchscreen.tap(x + 32 * dx + off_x, y + 32 * dy + off_y)
            figure.page.wait_for_selector(f"#fig-backup [value={action}]:checked")


def test_whatever_a_hover_shows_a_touch_shows(open_figure):
    figure = open_figure("backup")
    page = figure.page
    page.touchscreen.tap(*spot(page.locator(".t[lang=en] a.gloss").first, 0.1, 0.3))
    expect(page.locator("#gloss")).to_be_in_viewport()

    for source in figure.element.locator(".legend [data-term]"), page.locator(".term-chips > span"):
        page.touchscreen.tap(*spot(source.first, 0.5, 0.5))
        expect(source.first).to_have_class("lit")
    expect(page.locator("#gloss")).to_be_hidden()

    tool = figure.element.locator("[data-do=copy-link]")
    page.touchscreen.tap(*spot(tool, 0.5, 0.5))
    expect(tool.locator(".tip")).to_have_css("opacity", "1")


def spot(element, across, down):
    """Bring an element up the screen, and give the place at these shares of its box."""
    place = """(element, [across, down]) => {
      const panel = element.closest(".surface") ?? element;
      scrollBy(0, panel.getBoundingClientRect().top - 60);
      if (panel.closest(".workbench .part + .part")) scrollBy(0, -260); // Below the sticky part.
      const [box] = element.getClientRects();
      return probes.nextFrame().then(() => [box.x + across * box.width, box.y + down * box.height]);
    }"""
    return element.evaluate(place, [across, down])
