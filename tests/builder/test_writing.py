"""Text, formulas and files as people really type and save them."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdp_lesson.errors import BuildError
from mdp_lesson.markdown.blocks import read_blocks
from mdp_lesson.markdown.parser import PARSER
from tests.builder.courses import FORMAT_1, Draft, contents, words

EDITED = sorted(name for name in contents(FORMAT_1) if name.endswith(("md", "py", "toml", "txt")))


def formulas(markdown):
    tokens = [each for token in PARSER.parse(markdown) for each in [token, *(token.children or [])]]
    return [token.content for token in tokens if token.type in ("formula", "equation")]


def test_chinese_is_bold_beside_punctuation_and_wraps_without_spaces(draft):
    cases = {
        "**注意：**这里": "<strong>注意：</strong>这里",
        "**“价值”**是": "<strong>“价值”</strong>是",
        "所谓**“价值”**，即": "所谓<strong>“价值”</strong>，即",
        "第一行\n第二行": "第一行第二行",
        "**加粗**\n之后": "<strong>加粗</strong>之后",
        "他说“好”\n然后走了": "他说“好”然后走了",
        "句号。\nBellman 方程": "句号。Bellman 方程",
        "用\nPython 写": "用\nPython 写",
        "two\nlines": "two\nlines",
    }
    html = draft.render("\n\n".join(cases))
    assert re.findall(r'lang="zh"><p>(.*?)</p>', html, re.S) == list(cases.values())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("| a | b |\n|---|---|\n| $|G|$ | $\\|V\\|$ |", ["|G|", r"\|V\|"]),
        ("costs $5 and $10", []),
        ("价格是$5和$10", []),
        ("| a | b |\n|---|---|\n| $5 | $10 |", []),
        ("It costs $5, or $x$.", ["x"]),
        ("So\n$$\na\n=\nb\n$$\nholds.", ["a\n=\nb"]),
        ("So $$\na\n=\nb\n$$", ["\na\n=\nb\n"]),
        ("$$\na\n- b\n+ c\n$$", ["a\n- b\n+ c"]),
        ("- item\n  $$\n  a\n  =\n  b\n  $$", ["a\n=\nb"]),
        (r"Both \(a_1\) and \(b_1\)", ["a_1", "b_1"]),
        ("\\[\na_1 * b * c\n\\]", ["a_1 * b * c"]),
        (r"`$x$` and \$y\$", []),
    ],
)
def test_what_is_maths(typed, expected):
    assert formulas(typed) == expected
    assert "heading_open" not in [token.type for token in PARSER.parse(typed)]


def test_bars_in_a_table_cell_reach_the_page(draft):
    html = draft.render("| a | b |\n|---|:-:|\n| $|G|$ | $\\|V\\|$ |")
    size, norm = map(words, re.findall(r"<math.*?</math>", html)[:2])
    assert (size, norm) == ("∣G∣", "∥V∥")
    assert html.count("<td") == 4 and "style=" not in html


def test_nothing_typed_is_read_as_jinja_or_html(draft):
    code = "{% if x %} {{ 7 * 7 }} {# y #} @{z} $a$"
    html = draft.render(f"$\\frac{{{{a}}}}{{b}} x^{{\\#}}$ <b>{{{{ 1 }}}}</b>\n\n```\n{code}\n```")
    assert "<mfrac>" in html and "<b>" not in html
    assert code in words(html) and "<b>{{ 1 }}</b>" in words(html)


def test_a_hash_that_tex_refuses_is_blamed_on_the_formula(draft):
    with pytest.raises(BuildError, match=r"more.md:5: KaTeX cannot read this formula"):
        draft.render("$x^{#}$")


def test_a_bom_crlf_and_an_awkward_path_give_the_same_site(draft, tmp_path):
    saved = Draft(tmp_path / "我的 课程 [1]")
    for name in EDITED:
        (saved.folder / name).write_text(saved.read(name), "utf-8-sig", newline="\r\n")
    assert saved.build().files == draft.build().files


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", [name for name in EDITED if not name.startswith("en")])
def test_another_encoding_is_refused_by_name(draft, name, encoding):
    (draft.folder / name).write_text(draft.read(name) + "\n# 中文\n", encoding)
    with pytest.raises(BuildError, match=rf"{re.escape(name)}:\d+: .*save the file as UTF-8"):
        draft.build()


def test_a_loosely_typed_floor_is_the_same_floor(draft):
    tidy = draft.page()
    draft.write("floors/room.txt", "\n\n   s . g\n\t. x .  \n\n")
    assert draft.page().partition("<body>")[2] == tidy.partition("<body>")[2]


PIECES = ["$", "$$", "\\[", "\\(", "@{", "}", "::: note", "::: quiz q", "::: task a.b", ":::"]
PIECES += [
    "--- hint",
    "- [x] a",
    "  > b",
    "\n",
    "\n\n",
    "|",
    "**",
    "中",
    "# ",
    "![](figure:a)",
    "- ",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_markdown_is_read_or_refused_at_one_of_its_lines(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.md"
    path.write_text("".join(pieces), "utf-8")
    try:
        lines = [block.place.line for block in read_blocks(path)]
    except BuildError as error:
        lines = [int(re.search(r"any\.md:(\d+): ", str(error))[1])]
    assert all(1 <= line <= "".join(pieces).count("\n") + 1 for line in lines)
