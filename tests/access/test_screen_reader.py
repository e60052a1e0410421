"""What assistive technology is told."""

import json

import pytest

from tests.access.keyboard import Keyboard
from tests.catalogue import FIGURES, extremes
from tests.scripts import play, script

DEVICE = {"width": 800, "height": 600}

WORDS = """(figure, slots) => ["description", "table"].map(name => {
  const expected = Object.assign(document.createElement("div"), { innerHTML: slots[name] });
  return [figure.querySelector(`[data-slot=${name}]`).textContent, expected.textContent];
})"""
WRONG_LANGUAGE = r"""() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), faults = [];
  while (walker.nextNode()) {
    const { data, parentElement: parent } = walker.currentNode;
    if (parent.closest("script, code, .katex") || !parent.checkVisibility()) continue;
    const isChinese = /\p{Script=Han}/u.test(data);
    // Chinese quotes names and titles in Latin letters, but no sentence in lower case.
    const isEnglish = !isChinese && /\b[a-z]{2,} [a-z]{2,} [a-z]{2,} [a-z]{2,}\b/.test(data);
    const { lang } = parent.closest("[lang]");
    const isCitation = parent.closest("li, em, a");
    if (isChinese ? lang !== "zh" : isEnglish && lang !== "en" && !isCitation) faults.push(data);
  }
  return faults;
}"""


def actions(figure):
    """One use of each kind of thing in a figure: a selector, and the key that works it."""
    for control in extremes(figure.name):
        kind = figure.control(control).first.get_attribute("type")
        yield f"form [name={control}]{':checked' * (kind == 'radio')}", "ArrowDown"
    for button in [*script(figure.name).buttons, "reset"]:
        yield f"form [name={button}]", "Enter"
    for target in figure.element.locator(".target:visible").all():
        yield f"[data-target={target.get_attribute('data-target')}]", "ArrowLeft"


def heard(page):
    return page.evaluate("probes.settled().then(probes.nextFrame).then(() => heard.splice(0))")


@pytest.mark.parametrize("name", FIGURES)
def test_the_description_and_the_table_follow_the_state(open_figure, name):
    figure = open_figure(name)
    figure.element.locator(".as-numbers").evaluate("fold => (fold.open = true)")
    changes = [{control: ends[-1]} for control, ends in extremes(name).items()][:3]
    steps, seen = ["reset", *changes, *list(script(name).buttons)[:1]], []
    for count, step in enumerate(steps, 1):
        slots = json.loads(play(name, steps[1:count]).reply(with_table=True))["slots"]
        shown, expected = zip(*figure.put(step).element.evaluate(WORDS, slots), strict=True)
        assert shown == expected
        seen.append(shown)
    assert all(len(set(versions)) > 1 for versions in zip(*seen, strict=True))
    described = figure.element.locator("canvas").first.get_attribute("aria-describedby")
    assert figure.page.locator(f"#{described}").text_content() == seen[-1][0]


@pytest.mark.parametrize("name", FIGURES)
def test_each_action_is_announced_once_and_politely(open_figure, name):
    figure = open_figure(name)
    page = figure.page
    figure.put({"seed": 1} if name == "returns" else "reset")
    page.evaluate("probes.listen()")
    for selector, key in list(actions(figure)):
        page.evaluate("s => document.querySelector(s).focus()", f"#fig-{name} {selector}")
        page.keyboard.press(key)
        [(manner, words)] = heard(page)
        description = figure.element.locator(".description").inner_text()
        assert manner == "polite"
        assert description
        assert words.endswith(description), selector


def test_a_drag_is_announced_when_it_ends(open_figure):
    figure = open_figure("belief")
    figure.page.evaluate("probes.listen()")
    figure.drag("handle", 120, 100)
    assert len(heard(figure.page)) == 1


def test_an_answer_is_announced_once_with_its_reason_in_the_language_on_show(open_page):
    reader = open_page("index", "zh")
    quiz = reader.page.locator("[data-quiz]").first
    quiz.locator("input").first.focus()
    reader.page.evaluate("probes.listen()")
    Keyboard(reader).press("Space")
    [(manner, words)] = heard(reader.page)
    assert (manner, words.split()) == ("polite", quiz.locator(".why").first.inner_text().split())


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_block_names_its_language_and_every_formula_is_exposed_as_mathml(reader, language):
    page = reader.page
    page.evaluate("probes.unfold()")
    assert page.evaluate("document.documentElement.lang") == language
    assert page.evaluate(WRONG_LANGUAGE) == []
    assert page.locator(".katex:not(:has(math)), label .katex, button .katex").count() == 0
    devtools = page.context.new_cdp_session(page)
    book = devtools.send("Runtime.evaluate", {"expression": "document.querySelector('#book')"})
    query = {"objectId": book["result"]["objectId"], "role": "MathMLMath"}
    nodes = devtools.send("Accessibility.queryAXTree", query)["nodes"]
    devtools.detach()
    exposed = [node for node in nodes if not node["ignored"]]
    assert len(exposed) == page.evaluate("probes.shown('#book .katex').length") > 50
