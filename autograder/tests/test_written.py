"""Text or a picture that might be a written answer reaches the marker."""

import base64
import io
import json
import random

import pytest
from nbconvert.filters import markdown2html
from PIL import Image

from classroom import FIRST, cell
from devtools.bank import bank
from devtools.references import solution
from devtools.sample_class import blank, code_cell, place_of, solved
from edits import insert, repaired, strip
from logreg_grader.judge.job import Outcome
from logreg_grader.repair.pictures import MAX_PICTURE_BYTES, MAX_PICTURES
from logreg_grader.store.marked_notebook import marked_notebook

ONE, TWO = (e.name for e in FIRST.exercises if FIRST.slots[e.slot].role == "written")
WHY = "the classes can be separated, so a larger w always lowers the cost"
SIGMOID = solution("sigmoid")


def unwritten(**answers):
    return solved(FIRST, {ONE: "YOUR ANSWER HERE", TWO: "YOUR ANSWER HERE", **answers})


def markdown(source, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": source, **more}


def picture(shade=0, size=(2, 2), kind="PNG"):
    Image.new("L", size, shade).save(saved := io.BytesIO(), kind)
    return base64.b64encode(saved.getvalue()).decode()


def attached(name, content=None):
    return {"attachments": {name: {"image/png": content or picture()}}}


def concerns(result):
    return [message.id for message in result.concerns]


@pytest.mark.parametrize(
    "where", ["answer cell", "new cell", "question cell", "code cell", "new code"]
)
@pytest.mark.parametrize("stripped", [False, True])
def test_a_written_answer_is_found(where, stripped):
    notebook, text = blank(FIRST), "가중치가 계속 커집니다"
    place = place_of(notebook, "why_weights_grow")
    if where == "new code":
        notebook["cells"].insert(place + 1, code_cell(text))
    elif where == "new cell":
        notebook["cells"].insert(
            place + 1, {"cell_type": "markdown", "metadata": {}, "source": text}
        )
    elif where == "question cell":
        notebook["cells"][place - 1]["source"] += f"\n\n{text}"
    else:
        notebook["cells"][place].update(
            source=text, cell_type="code" if where == "code cell" else "markdown"
        )
    if stripped:
        strip("metadata", "id")(notebook)
    assert repaired(notebook).answers == {"why_weights_grow": text}


def test_a_new_cell_answers_its_question_wherever_the_question_stands():
    notebook = unwritten()
    place = place_of(notebook, ONE)
    question = notebook["cells"][place - 1 : place + 1]
    del notebook["cells"][place - 1 : place + 1]
    place = place_of(notebook, TWO) + 1
    notebook["cells"][place:place] = [*question, markdown(WHY)]
    answers = repaired(notebook).answers
    assert (answers[ONE], TWO in answers) == (WHY, False)


# Code, and words in it that the marker must get.
ANYWHERE = [
    (f"# {WHY}", WHY),
    (f'''"""\n{WHY}\n"""''', WHY),
    (f"print('{WHY}')", WHY),
    ("answer1 = 'separable'\nx = 1", "separable"),
    ("replies = {'Q1': 'separable'}", "separable"),
    (f"It's because {WHY} (I think", WHY),
    (f"{SIGMOID}\n\n# {WHY}", WHY),
    (f"# Question 1: separable\n{SIGMOID}", "separable"),
    ("def f():\n    # 문제 1: 분리 가능\n    return 1", "분리 가능"),
    (f"check('accuracy')  # {WHY}", WHY),
]
IN_A_NEW_CELL = [
    ("# separable", "separable"),
    (f"reason = '{WHY}'\nx = 1", WHY),
    (f"# {WHY}\nplt.plot(costs)", WHY),
    (f"%%markdown\n{WHY}", WHY),
    ("# w = large, since nothing stops it", "nothing stops it"),
    ("权重不断增大", "权重不断增大"),
]


@pytest.mark.parametrize(
    ("source", "words", "where"),
    [(*each, where) for each in ANYWHERE for where in ("sigmoid", "check_sigmoid", "setup")]
    + [(*each, None) for each in ANYWHERE + IN_A_NEW_CELL],
)
def test_words_in_code_reach_the_marker(source, words, where):
    notebook = unwritten()
    if where:
        cell(notebook, where)["source"] += f"\n\n{source}"
    else:
        insert(None, source)(notebook)
    remarks = repaired(notebook).remarks
    assert remarks.keys() == {ONE, TWO}
    assert words in remarks[ONE][0].text


@pytest.mark.parametrize(
    "source",
    [
        f"# The logistic function, which maps every score to a probability.\n\n{SIGMOID}",
        'def sigmoid(z):\n    """Maps every score to a probability between 0 and 1."""\n    # exp overflows for very negative scores, which is harmless\n    return 1 / (1 + np.exp(-z))  # this is the formula from the text above',
        f"{SIGMOID}\n# try it on a few values to see whether it looks right\nprint('sigmoid of zero should be one half:', sigmoid(0))",
        f"{SIGMOID}\n# def sigmoid(z):\n#     return np.exp(z) / (1 + np.exp(z))\n# print(sigmoid(np.array([1, 2, 3])))",
        f"{SIGMOID}\n# done\ncheck('sigmoid')",
        "def sigmoid(z)\n    return 1 / (1 + np.exp(-z)",
    ],
)
def test_comments_on_code_leave_a_blank_question_blank(source):
    notebook = unwritten(sigmoid=source)
    insert(None, "pip install tqdm", "# print(sigmoid(0))", "x = 1  # a test")(notebook)
    assert repaired(notebook).remarks == {}


def test_words_in_a_code_stub_that_was_left_blank_are_shown():
    stub = cell(blank(FIRST), "sigmoid")["source"]
    cells = repaired(unwritten(sigmoid=f"{stub}\n\n# {WHY}")).cells
    assert [each.source for each in cells if each.role == "remark"] == [WHY]


def test_no_answer_in_the_bank_is_taken_for_words():
    answers = [a for a in bank() if a.function in {e.name for e in FIRST.exercises}]
    assert [a.code for a in answers if repaired(unwritten(**{a.function: a.code})).remarks] == []


def test_one_cell_or_a_copy_of_it_may_answer_the_other_question():
    assert repaired(unwritten(**{ONE: WHY})).remarks == {}
    both = f"Q1: {WHY}\n\nQ2: the step is too long"
    assert [r.text for r in repaired(unwritten(**{ONE: both})).remarks[TWO]] == [both]
    notebook = unwritten(**{ONE: WHY})
    notebook["cells"].append(cell(notebook, ONE) | {"source": "the step is too long"})
    assert [r.text for r in repaired(notebook).remarks[TWO]] == ["the step is too long"]


def test_an_answered_question_gets_only_the_text_below_it():
    notebook = unwritten(**{ONE: "See the end."})
    notebook["cells"] = [markdown("My name"), *notebook["cells"], markdown(WHY)]
    remarks = {name: {r.text for r in found} for name, found in repaired(notebook).remarks.items()}
    assert remarks == {ONE: {WHY}, TWO: {"My name", WHY}}


@pytest.mark.parametrize(
    "changes",
    [
        {"source": "![work](attachment:work.png)", **attached("work.png")},
        {"source": "![](attachment:my%20work%20(2).png)", **attached("my work (2).png")},
        {"source": '<img width=300 src="attachment:a.png">', **attached("a.png")},
        {"source": f"![a](data:image/png;base64,{picture()})"},
        {"source": f"<img src='data:image/jpeg;base64,{picture()}'/>"},
        attached("nothing refers to it.png"),
    ],
)
def test_a_picture_alone_is_an_answer(changes):
    notebook = unwritten()
    cell(notebook, ONE).update(changes)
    result = repaired(notebook)
    ((name, url),) = result.pictures[ONE].items()
    assert url == f"data:image/png;base64,{picture()}"
    assert result.answers[ONE].count("![") == result.answers[ONE].count(f"(attachment:{name})") == 1
    assert (result.concerns, result.remarks) == ([], {})


def test_pictures_in_new_cells_are_kept_though_their_names_clash():
    notebook, link = unwritten(), "![](attachment:image.png)"
    place = place_of(notebook, ONE) + 1
    notebook["cells"][place:place] = [
        markdown(link, **attached("image.png", picture(n))) for n in (1, 2)
    ]
    shown = {"outputs": [{"output_type": "display_data", "data": {"image/png": picture(4)}}]}
    notebook["cells"] += [
        markdown(link, **attached("image.png", picture(3))),
        code_cell("Image('a.png')") | shown,
    ]
    result = repaired(notebook)
    found = [result.pictures[ONE], *(remark.pictures for remark in result.remarks[TWO])]
    assert {url.partition(",")[2] for each in found for url in each.values()} == set(
        map(picture, (1, 2, 3, 4))
    )


def test_a_photo_is_scaled_down_and_not_dropped():
    Image.frombytes("RGB", (2200, 900), random.Random(1).randbytes(2200 * 900 * 3)).save(
        photo := io.BytesIO(), "PNG"
    )
    text = f"![](data:image/png;base64,{base64.b64encode(photo.getvalue()).decode()})"
    (url,) = repaired(unwritten(**{ONE: text})).pictures[ONE].values()
    data = base64.b64decode(url.partition(",")[2])
    assert len(data) <= MAX_PICTURE_BYTES < photo.tell()
    assert Image.open(io.BytesIO(data)).width >= 1000


SVG = base64.b64encode(b"<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>").decode()


@pytest.mark.parametrize(
    "text",
    [
        "![my work](photo.jpg)",
        "![](attachment:gone.png)",
        f"![](data:image/svg+xml;base64,{SVG})",
        f"![](data:image/png;base64,{picture()[:50]})",
        f"![](data:image/png;base64,{picture(size=(13_000, 13_000))})",
    ],
    ids=["file", "attachment", "svg", "damaged", "too many pixels"],
)
def test_a_picture_that_cannot_be_shown_still_goes_to_the_marker_and_is_reported(text):
    result = repaired(unwritten(**{ONE: text}))
    assert result.answers[ONE].startswith("![") and result.pictures[ONE] == {}
    assert concerns(result) == ["repair.picture_missing"]


def test_pictures_past_the_limit_are_reported():
    text = " ".join(f"![](data:image/png;base64,{picture(n)})" for n in range(MAX_PICTURES + 1))
    result = repaired(unwritten(**{ONE: text}))
    assert (len(result.pictures[ONE]), concerns(result)) == (
        MAX_PICTURES,
        ["repair.picture_missing"],
    )


def test_the_formgraders_notebook_shows_pictures_and_no_markup_of_the_students():
    attack = '<script>alert(1)</script>\n\n[a](javascript:alert(1)) <b onclick="alert(1)">'
    notebook = unwritten()
    cell(notebook, ONE).update(source=attack, **attached('x" onerror="alert(1).png'))
    notebook["cells"].append(markdown(attack, **attached("a.png", picture(1))))
    cells = json.loads(marked_notebook(FIRST, repaired(notebook), Outcome(), []))["cells"]
    page = "".join(markdown2html(each["source"]) for each in cells if "alert" in each["source"])
    assert all(f'src="data:image/png;base64,{picture(n)}"' in page for n in (0, 1))
    assert page.count("&lt;script&gt;") == 3
    assert not any(markup in page for markup in ("<script", "<a ", "<b ", "onerror"))
