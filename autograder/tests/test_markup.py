"""Markdown and maths become safe HTML, and marking schemes become rubric items."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devtools.references import assignments
from logreg_grader.markup import MAX_MARKDOWN, to_html
from logreg_grader.rubric import Item, read_rubric, score

PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_markdown_maths_and_pictures_are_drawn():
    text = (
        "**커집니다** $\\frac{a_1}{b} < 2$ and\n\n$$\nw\n=\n3\n$$\n\n![plot](attachment:a%20b.png)"
    )
    page = Parsed(to_html(text, {"a b.png": PIXEL, "unused.png": PIXEL}))
    tags = [tag for tag, _ in page.tags]
    assert {"strong", "mfrac", "msub"} <= set(tags)
    assert [tags.count("math"), tags.count("img")] == [2, 2]
    assert "<2" in page.text


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("if a<b and c>d then", "a<b and c>d"),
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("<!-- my answer -->", "my answer"),
        ("[reason]: separable", "[reason]: separable"),
        ("from $5 to $10", "from $5 to $10"),
        ("$95% of 20$", "20"),
        (r"$\text{<script>x</script>}$", "<script>x</script>"),
        (r"$\frac{1}{$ or $x^1^2$", "x^1^2"),
        (r"$\def\a{\a\a}\a$", r"\def\a{\a\a}\a"),
        ("![my plot](https://example.org/a.png)", "https://example.org/a.png"),
        ("[" * MAX_MARKDOWN + "end", "[[[end"),
    ],
    ids=lambda text: text[:20],
)
def test_no_part_of_an_answer_is_hidden(text, seen):
    assert seen in Parsed(to_html(text)).text


def test_a_picture_is_drawn_once_and_does_not_count_as_long_text():
    big = "data:image/png;base64," + "A" * 4 * MAX_MARKDOWN
    page = to_html(f"**see** ![]({big})" + "![](attachment:p)" * 100, {"p": PIXEL})
    assert [page.count(big), page.count(PIXEL), page.count("<strong>")] == [1, 1, 1]


PIECES = [
    *("<script>", "<img src=x onerror=f()>", "<svg onload=f()>", "<style>", "</pre>", '"', "<b>"),
    *("[a](javascript:f())", "[a](/api)", "![a](//example.org/a)", "![", "](attachment:p)", "\n\n"),
    *(
        "$",
        "$$",
        r"\href{javascript:f()}{a}",
        r"\style{color:red}{a}",
        r"\text{",
        "}",
        "`",
        "\ud800",
    ),
    *(PIXEL, "<https://example.org>", "![a](data:image/svg+xml;base64,AAAA)", "&lt;", "|"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_nothing_runs_or_is_fetched(text):
    for tag, attributes in Parsed(to_html(text, {"p": 'x" onerror="f()'})).tags:
        assert tag not in ("script", "style", "svg")
        assert not any(re.match("on|style|id|class", name) for name in attributes)
        assert attributes.get("src", PIXEL).startswith("data:image/gif")
        assert attributes.get("href", "https://").startswith("https://")


def test_our_schemes_add_up():
    written = [slot for a in assignments() for slot in a.slots if slot.role == "written"]
    assert written
    for slot in written:
        rubric = read_rubric(slot.source, slot.released, slot.is_code)
        assert sum(item.points for item in rubric.items) == slot.points
        assert rubric.model_answer and "Model answer" not in rubric.model_answer


@pytest.mark.parametrize(
    "scheme",
    [
        "**Marking scheme**\n\n- 2 points: the cause\n- 0.5 points: an\n  example",
        "- 2 points: the cause\n- 0.5 points: an example",
        "### Rubric (2.5 points)\n1. the cause (2 pts)\n2. an example [0,5]",
        "Grading criteria:\n* **2 marks** - the cause\n* (0.5) an example\n\nTotal: 2.5 points",
        "=== BEGIN MARK SCHEME ===\nthe cause: 2 points\n+0.5: an example\n=== END MARK SCHEME ===",
        "채점 기준\n- 2점: the cause\n- an example (0.5점)",
        "Rubric\n\n| For | Points |\n|---|---|\n| the cause | 2 |\n| an example | 0.5 |",
    ],
)
def test_schemes_as_instructors_write_them(scheme):
    rubric = read_rubric(f"- 6 points lie apart.\n\n{scheme}", "YOUR ANSWER HERE", False)
    assert rubric.items == (Item("the cause", 2), Item("an example", 0.5))
    assert rubric.model_answer == "- 6 points lie apart."


def test_what_is_no_item_stays_as_guidance_and_what_students_see_is_left_out():
    source = "Draw it (3 points)\n=== BEGIN MARK SCHEME ===\nBe kind.\n- -1 point: no axes\n=== END MARK SCHEME ==="
    rubric = read_rubric(source, "Draw it (3 points)", False, 3)
    assert (rubric.model_answer, rubric.guidance) == ("", "Be kind.")
    assert [score(rubric.start, ticked, 3) for ticked in ([], rubric.items)] == [3, 2]


def test_a_code_cell_gives_its_scheme_and_never_its_solution():
    source = "### BEGIN SOLUTION\n# secret\n# Marking scheme\n# - 2 points: a loop\nsecret = 1\n# return secret\n### END SOLUTION"
    rubric = read_rubric(source, "raise NotImplementedError", True)
    assert rubric.items == (Item("a loop", 2),)
    assert "secret" not in repr(rubric)
