"""Each mistake of an author's is answered with its file, its line and its cause."""

import pytest

from mdp_lesson.errors import BuildError

EN, ZH, SETTINGS = "en/index.md", "zh/index.md", "course.toml"
FIGURE, LABELS = "figures/room.py", "zh/labels/room.toml"
FLOOR, FACTS = "floors/room.txt", "facts/index.py"

# The file, what stood there, what was typed instead, and part of the answer. The line to blame is
# the last one typed, unless a fifth entry gives some of its text.
MISTAKES = [
    (ZH, "## 检查 {#sec-check}", "### 检查 {#sec-check}", "differ in structure"),
    (ZH, "{#sec-check}", "{#sec-other}", "en/index.md:19 has `heading h2 #sec-check`"),
    (ZH, "数一数格子。", "数一数格子。\n\n多一段。", "only this language has `paragraph`"),
    (ZH, "- [x] [有]", "- [ ] [有]", "exactly one option", "::: quiz"),
    (EN, "# The room\n", "No title.\n", "start the file with its title"),
    (EN, "# The room", "# The room {#top}", "a title takes no id"),
    (EN, "Count the cells.", "Count\nthe $\\frac{a}$ cells.", "KaTeX cannot read"),
    (EN, "Count the cells.", "$\\href{a}{b}$", "\\href cannot be used"),
    (EN, "Count the cells.", "$$ a = b\n\nc", "not closed by `$$`", "$$ a"),
    (EN, "\\term{room.V}", "\\term{room.W}", "no term `W`; it has V", "$$"),
    (EN, "Count the cells.", "See\n[](#eq-nowhere).", "nothing in the book has the id"),
    (EN, "Count the cells.", "[x](glossary:nothing)", "`#glossary-nothing`"),
    (EN, "Count the cells.", "[x](elsewhere.html)", "no page or file of this course"),
    (EN, "Count the cells.", "[x](?room.wet=1#fig-room)", "no control `wet`"),
    (EN, "Count the cells.", "![x](https://example.org/a.png)", "nothing from elsewhere"),
    (EN, "Count the cells.", "![x](C:\\Pictures\\a.png)", "cannot reach your disk"),
    (EN, "Count the cells.", "See ![x](figure:room) here", "alone between blank lines"),
    (EN, "Count the cells.", "[x](claim:unwritten)", "no function `unwritten`"),
    (EN, "Count the cells.", "@{room().valeu}", "no attribute 'valeu'"),
    (EN, "Count the cells.", "@{room(slipp=0.1).value}", "no control 'slipp'"),
    (EN, "Count the cells.", "@{room().value:.2q}", "Unknown format code"),
    (EN, "Count the cells.", "@{room().values}", "not a number to quote"),
    (EN, "Count the cells.", "@{1 +}", "not valid Python"),
    (EN, "Count the cells.", "@{ROOM", "never closed by `}`"),
    (EN, "Count the cells.", "Count.\n--- hint ", "`--- hint` does not belong here"),
    (EN, "## Check", "--- hint \n## Check", "does not belong here, in a page", "--- hint "),
    (EN, "Count the cells.\n:::", "Count.", "`::: proof` is never closed", "::: proof"),
    (EN, "## Check", "::::\n## Check", "nothing to close", "::::"),
    (EN, "::: proof", "::: prof", "there is no `::: prof`"),
    (EN, "--- hint\n", "", "needs a `--- hint` part", "::: task"),
    (EN, "  > Look again.\n", "", "write an option as", "- [ ] No"),
    (SETTINGS, 'id = "frozen"', "id = frozen", "not valid TOML"),
    (SETTINGS, "format = 1", "format = 2", "`format = 1`"),
    (SETTINGS, "pages =", "page =", "no setting `page`"),
    (SETTINGS, '"more"]', '"more", "Index"]', "different page names"),
    (SETTINGS, '"more"]', '"_more"]', "page names"),
    (SETTINGS, '"more"]', '"glossary"]', "uses the name `glossary`"),
    (SETTINGS, '"more"]', '"fig-room"]', "uses the name `fig-room`"),
    (SETTINGS, '"more"]', '"more"]\nomit = [\n"sec-x"]', "`#sec-x`", "omit"),
    (SETTINGS, 'zh = "中文"', 'zh = "中文"\nomit = ["a"]', "above the first [heading]"),
    (SETTINGS, 'zh = "小房间"', "", "needs an entry for `zh`", "[title]"),
    (SETTINGS, "gamma = 0.5", "# gamma = 0.5\ngamma = 2", "a number from 0 to 0.99"),
    (SETTINGS, '"小房间"', '" "', "needs an entry for `zh`", "[title]"),
    (SETTINGS, "gamma = 0.5", "gamma = [0.5", "not valid TOML"),
    (SETTINGS, "gamma = 0.5", "gama = 0.5", "no control 'gama'"),
    (SETTINGS, "[defaults.room]", "[defaults.rom]", "there is no figures/rom.py"),
    (FLOOR, "S.G\n.X.", "\n\nS.G\n\n. ? .", "row 1, column 1 (from 0): unknown symbol '?'"),
    (FLOOR, ".X.", ".X.\n##", "row 2, column 2"),
    (FLOOR, ".X.", ".XS", "row 1, column 2 (from 0): a second start"),
    (FLOOR, "S.G", "..G", "no start"),
    (LABELS, '"拖地"', "拖地", "not valid TOML"),
    (LABELS, '"拖地"', "“拖地”", "left double quotation mark"),
    (LABELS, '"拖地"', "3", "each in quotation marks", "Mop"),
    (LABELS, "是 {v:.1f}", "是 {w}", "the same {gaps}"),
    (FACTS, "ROOM.shape[1]", "ROOM.shape[2]", "IndexError"),
    (FIGURE, 'Text("Mop")', 'Text("Sweep")', 'room.toml:\n"Sweep" = ""'),
    (FIGURE, 'Text("Mop")', 'Text(f"{ROOM}")', "with a plain string"),
    (FIGURE, 'zh="折扣因子"', 'zh="折扣 {x}"', "the same {gaps}"),
    (FIGURE, "def mop(self):", "def mop(self)", "not valid Python"),
    (FIGURE, "import mdp_core", "import scipy", "browser's Python has no `scipy`"),
    (FIGURE, 'load_floor("room")', 'load_floor("hall")', "hall.txt"),
    (FIGURE, 'load_floor("room")', "exit(3)", "SystemExit"),
    (FIGURE, 'load_floor("room")', 'load_floor("room")\nimport tkinter', "browser's Python"),
    (FIGURE, "self.slip = 0\n", "self.slip = 1 / 0\n", "ZeroDivisionError"),
    (FIGURE, "floor = Floor(ROOM)", "floor = Flor(ROOM)", "'Flor' is not defined"),
    (FIGURE, '    title = Text("The room")\n', "", "needs a title", "class Room"),
    (FIGURE, "0.0, 0, 0.5", "0.7, 0, 0.5", "`slip` cannot start at 0.7"),
    (FIGURE, "def mop", "def reset", "has a `reset` already"),
    (FIGURE, 'fill="agent"', 'fill="red"', "no colour `red`; use one of value"),
    (FIGURE, 'fill="agent"', 'color="agent"', "no option `color`"),
    (FIGURE, "floor.robot(ROOM.start)", '{"mark": "icon", "icon": "cat"}', "no icon `cat`"),
    (FIGURE, 'target("spill"', 'target("pour"', "`pour` needs a `@gesture` method"),
    (FIGURE, "circle(9, 9", "circle([1, 2], [1, 2, 3]", "x has 2, y has 3", "def draw"),
    (FIGURE, "circle(9, 9", 'circle(float("nan"), 9', "not a finite number", "def draw"),
    (FIGURE, ".format(v=self.value)", "", "gap {v}", "The start is worth"),
    (FIGURE, "table=lambda: ", "table=", "a function that returns a Table"),
    (FIGURE, "return Scene", "Scene", "must return a Scene", "def draw"),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=[mistake[3][:30] for mistake in MISTAKES])
def test_a_mistake_is_named(draft, mistake):
    name, old, new, cause, *line = mistake
    draft.edit(name, old, new)
    if "takes no id" in cause:
        draft.edit(ZH, "# 房间", "# 房间 {#top}")
    with pytest.raises(BuildError) as raised:
        draft.build()
    place = draft.place(name, line[0] if line else new.splitlines()[-1])
    assert str(raised.value).startswith(f"{place}: ")
    assert cause in str(raised.value)
    assert "Traceback" not in str(raised.value)


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [
        ("## Again {#sec-value}", "already used at .*index.md:5"),
        ("## Mine {#contents}", "the page itself uses the id"),
        ("![x](figure:room)", "`#fig-room` is already used"),
        ("![x](figure:hall)", "no figures/hall.py; the figures are room"),
        ("::: task room.other\na\n--- hint\nb\n--- answer\nc\n:::", "is not on the page"),
    ],
)
def test_a_mistake_made_in_both_languages_is_named(draft, markdown, cause):
    with pytest.raises(BuildError, match=f"en/more.md:5: .*{cause}"):
        draft.render(markdown)


def test_a_heading_without_an_id_gets_one_that_is_free(draft):
    html = draft.render("### Contents\n\n### Contents\n\n### Later {#contents-2}")
    assert 'id="contents-3"' in html and 'id="contents-4"' in html


def test_a_missing_translation_says_what_to_copy(draft):
    (draft.folder / "zh/more.md").unlink()
    with pytest.raises(BuildError, match=r"zh/more.md: this page is missing; copy .*en/more.md"):
        draft.build()


def test_a_label_in_an_imported_neighbour_needs_translating_too(draft):
    draft.write("figures/_shared.py", 'import mdp_kit\n\nWORD = mdp_kit.Text("Shared")\n')
    draft.edit(FIGURE, "ROOM = ", "from ._shared import WORD\n\nROOM = ")
    with pytest.raises(BuildError, match=r"_shared.py:3: a label has no `zh` translation"):
        draft.build()
