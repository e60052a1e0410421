"""The text's links to its figures, and the furniture around it."""

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def reader(long_visit):
    return long_visit(permissions=["clipboard-read", "clipboard-write"])


def test_every_number_link_sets_its_figure_to_a_state_that_shows_it(reader):
    read = "links => [...new Map(links.map(a => [a.search + a.hash, a])).values()].map(a => a.href)"
    links = reader.page.locator('.t[lang=en] a.number[href^="index.html"]')
    addresses = links.evaluate_all(read)
    assert len(addresses) > 10
    for address in addresses:
        query, _, name = address.partition("index.html")[2].partition("#fig-")
        links.and_(
            reader.page.locator(f'[href="index.html{query}#fig-{name}"]')
        ).first.dispatch_event("click")
        figure = reader.figure(name).settled()
        expect(figure.element.locator(".card")).to_be_in_viewport()
        assert figure.element.locator("[data-slot=notice]").inner_text() == ""
        for setting in filter(None, query.removeprefix("?").split("&")):
            control, value = setting.removeprefix(f"{name}.").split("=")
            assert figure.settings()[control] == value
    assert reader.page.locator("[data-done]").count() == 0


def test_a_quoted_number_is_the_one_that_the_figure_then_shows(reader):
    link = reader.page.locator('.t[lang=en] a.number[href*="?returns.policy=shortest#"]').first
    link.click()
    assert link.inner_text() in reader.figure("returns").settled().element.inner_text()


@pytest.mark.parametrize("term", ["P", "r", "gamma", "Vnext", "pi", "Q", "b", "Phi"])
def test_a_term_lights_its_marks_and_brings_a_view_of_a_distant_figure(reader, term):
    page = reader.page
    chip = page.locator(f"#sec-maths ~ .equation [data-lights={term}]").first
    figure = reader.figure(chip.get_attribute("data-figure")).press("reset")
    page.mouse.move(0, 0)
    plain = figure.pictures()
    chip.focus()
    expect(page.locator("#peek")).to_be_in_viewport(ratio=0.95)
    page.wait_for_function("document.querySelector('#peek canvas').width > 300")
    assert figure.pictures() != plain
    page.keyboard.press("Escape")
    expect(page.locator("#peek")).to_be_hidden()
    assert figure.pictures() == plain


def test_pointing_at_a_mark_lights_its_term_in_the_formulas(reader):
    belief = reader.figure("belief").press("reset")
    belief.target("handle").hover()
    assert belief.element.locator(".live-equation [data-term=b].lit").count() > 0
    assert reader.page.locator(".katex [data-figure=belief][data-term=b].lit").count() > 0
    assert reader.page.locator(".lit:not([data-term=b])").count() == 0


def test_a_tap_on_a_term_works_on_a_phone(visit):
    page = visit(width=320, height=640, has_touch=True, is_mobile=True, wait=False).page
    chip = page.locator("#eq-bellman-optimality [data-lights]").first
    chip.evaluate("chip => chip.closest('.equation').scrollIntoView()")
    chip.tap()
    expect(page.locator("#peek")).to_be_in_viewport(ratio=0.95)

    page.locator("h1").evaluate("title => { title.style.height = '2000px'; }")
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator("#peek")).to_be_in_viewport(ratio=0.95)


def test_the_contents_follow_the_scroll(reader):
    for section in ["sec-design", "sec-discount"]:
        reader.page.click(f'#contents a[href="#{section}"]')
        expect(reader.page.locator("#contents li [aria-current]")).to_have_attribute(
            "href", f"#{section}"
        )


def test_a_glossary_term_is_explained_in_place(reader):
    term = reader.page.locator(".t[lang=en] a.gloss").first
    term.click()
    meaning = reader.page.locator(f"{term.get_attribute('href')} + .pair [lang=en]").text_content()
    expect(reader.page.locator("#gloss")).to_contain_text(meaning)
    expect(term).to_be_in_viewport()


def test_the_copied_link_reopens_the_figure_as_it_is(reader, visit):
    belief = reader.figure("belief").set(belief=0.4, cost=0.5).press("simulate")
    belief.copy_link()
    again = visit(reader.page.evaluate("navigator.clipboard.readText()")).figure("belief")
    assert (again.settings(), again.labels()) == (belief.settings(), belief.labels())
    expect(again.element).to_be_in_viewport()


def test_every_quiz_option_explains_itself_and_only_the_right_one_ticks(reader):
    quizzes = reader.page.locator("[data-quiz]").all()
    assert len(quizzes) >= 5
    for quiz in quizzes:
        for option in quiz.locator(".option.wrong").all():
            option.click()
            assert len(option.locator(".why").inner_text()) > 40
            assert quiz.get_attribute("data-done") is None
        quiz.locator(".option.right").click()
        assert quiz.get_attribute("data-done") == ""
        assert quiz.locator(".why:visible").count() == 1


def test_a_link_into_a_fold_opens_it(visit):
    page = visit("foundations.html#glossary", wait=False).page
    expect(page.locator("#glossary h2").first).to_be_in_viewport()


def test_a_task_goes_along_to_its_figure_and_leads_back(reader):
    task, errand = (reader.page.locator(at) for at in ("#task-belief-band", "#fig-belief .errand"))
    reader.figure("belief").press("reset")
    task.locator(".take-along").click()
    expect(errand).to_be_in_viewport()
    assert task.locator(".pair").first.inner_text() in errand.inner_text()
    reader.figure("belief").set(belief=0.6)
    expect(errand).to_have_attribute("data-done", "")
    errand.get_by_role("link", name="Back to the text").click()
    expect(task.locator(".answer[open]")).to_be_in_viewport()
