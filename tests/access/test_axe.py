"""axe-core at WCAG 2.2 AA, with every fold open and every quiz explanation on show."""

import pytest

from tests.conftest import ROOT

AXE = (ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text("utf-8")
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

# Most of a page's elements only position symbols. Without them a formula keeps its text, its
# colours and its links, which is all that axe looks at, and axe takes a fraction of the time.
PREPARE = """async () => {
  await probes.unfold();
  for (const math of probes.everything("math")) math.replaceChildren(math.textContent);
  for (const span of probes.everything(".katex-html span:not([data-term], [data-address])"))
    span.replaceWith(...span.childNodes);
  document.body.normalize();
  for (const quiz of probes.everything("[data-quiz]")) quiz.querySelector(".right input").click();
  for (const why of probes.everything(".why")) why.style.display = "block";
  document.querySelector("#announcer").replaceChildren();
}"""
RUN = """async ([scope, runOnly]) => {
  await probes.nextFrame();
  await Promise.all(document.getAnimations().map(animation => animation.finished));
  scrollTo(0, 0);
  const options = { runOnly, resultTypes: ["violations"], selectors: false, elementRef: true };
  const { violations, passes } = await axe.run(scope, options);
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(node => `${id} ${probes.sketch(node.element)} ${node.failureSummary}`));
  return passes.length ? found : ["axe checked nothing"];
}"""


@pytest.fixture
def page(reader):
    if not reader.page.evaluate("'axe' in window"):
        reader.page.evaluate(AXE)
        reader.page.evaluate(PREPARE)
    return reader.page


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_axe_finds_nothing(page, theme):
    page.emulate_media(color_scheme=theme)
    page.wait_for_function(f"document.documentElement.dataset.theme === '{theme}'")
    # A theme changes nothing but colours.
    rules = WCAG if theme == "light" else ["color-contrast", "link-in-text-block"]
    found = page.evaluate(RUN, ["html", rules])
    page.evaluate("document.querySelector('#progress').showModal()")
    found += page.evaluate(RUN, ["#progress", rules])
    page.keyboard.press("Escape")
    assert found == []
