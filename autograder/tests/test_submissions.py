"""What students really hand in."""

import codecs
import json

import pytest

from classroom import FIRST, SECOND, THIRD, Classroom, cell
from devtools.references import solution
from devtools.sample_class import blank, code_cell, solved
from edits import delete, insert, paste, rewrite, strip

SIGMOID = solution("sigmoid")
STUB = cell(blank(FIRST), "sigmoid")["source"]
NEWER_PYTHON = r"""
def sigmoid(z):
    row = {"age": 7}
    assert f"{{{row["age"]:>2}{"\n".join("ab")}" == "{ 7a\nb"
    return 1 / (1 + np.exp(-z))
"""
WRONG_SIGMOID = "def sigmoid(z):\n    return z"


def keep_only_answers(notebook):
    notebook["cells"] = [
        code_cell(notebook["cells"][e.slot]["source"]) for e in FIRST.exercises if e.tests
    ]


def windows_lines(notebook):
    for each in notebook["cells"]:
        each["source"] = each["source"].replace("\n", "\r\n")


# The edits, what is lost, and a word of the note to the instructor.
ROWS = {
    "answer pasted twice": ([paste("sigmoid", "check_sigmoid")], {}, "2 times"),
    "wrong copy pasted first": ([paste("sigmoid", "sigmoid", source=WRONG_SIGMOID)], {}, "2 times"),
    "wrong copy pasted last": (
        [paste("sigmoid", "check_sigmoid", source=WRONG_SIGMOID)],
        {"sigmoid": "failed"},
        "2 times",
    ),
    "wrong copy after the check": (
        [paste("sigmoid", "predict", source=WRONG_SIGMOID)],
        {},
        "2 times",
    ),
    "copy reused as scratch": (
        [paste("sigmoid", "check_sigmoid", source="sigmoid(0)")],
        {},
        "2 times",
    ),
    "test pasted twice": ([paste("check_sigmoid", "accuracy")], {}, "Repeated"),
    "test pasted too early": ([paste("check_accuracy", "sigmoid")], {}, "Repeated"),
    "metadata stripped": ([strip("metadata")], {}, "metadata"),
    "ids rewritten": ([strip("id")], {}, ""),
    "both, with Windows line ends": ([strip("metadata", "id"), windows_lines], {}, "metadata"),
    "answers alone in a new notebook": ([keep_only_answers], {}, "restored"),
    "cells reversed": ([lambda n: n["cells"].reverse()], {}, ""),
    "test deleted": ([delete("check_predict")], {}, "check_predict"),
    "test edited": ([rewrite("check_predict", "assert False")], {}, "check_predict"),
    "set-up deleted": ([delete("setup")], {}, "setup"),
    "set-up edited": (
        [
            rewrite("setup", "from scipy.special import expit"),
            rewrite("sigmoid", "sigmoid = expit"),
        ],
        {},
        "Edited",
    ),
    "answer deleted": ([delete("sigmoid")], {"sigmoid": "unanswered"}, "missing"),
    "answered in a new cell": ([delete("sigmoid"), insert("check_sigmoid", SIGMOID)], {}, ""),
    "answered at the end, with a helper": (
        [
            delete("sigmoid"),
            insert(
                None,
                "decay = lambda z: np.exp(-z)",
                "def sigmoid(z):\n    return 1 / (1 + decay(z))",
            ),
        ],
        {},
        "another cell",
    ),
    "answer turned into text": (
        [lambda n: cell(n, "sigmoid").update(cell_type="markdown")],
        {},
        "",
    ),
    "helpers and errors": (
        [
            insert("sigmoid", "from math import e", "1 / 0", "oops(", "import absent"),
            rewrite("sigmoid", "def sigmoid(z):\n    return 1 / (1 + e ** -z)"),
        ],
        {},
        "",
    ),
    "name reused for a result": ([insert("predict", "sigmoid = sigmoid(0)")], {}, ""),
    "prints and warns": (
        [
            rewrite(
                "sigmoid",
                "def sigmoid(z):\n    print(z, np.log(0))\n    return 1 / (1 + np.exp(-z))",
            )
        ],
        {},
        "",
    ),
    "pip and shell": (
        [rewrite("sigmoid", f"%pip install absent\nimport absent\n!ls\nfiles = !ls\n{SIGMOID}")],
        {},
        "shell command",
    ),
    "matplotlib": (
        [
            rewrite(
                "sigmoid",
                f"%matplotlib widget\nimport matplotlib.pyplot as plt\nplt.plot([1])\nplt.savefig('a.png')\nplt.show()\n{SIGMOID}",
            )
        ],
        {},
        "magic",
    ),
    "input": ([rewrite("sigmoid", f"n = int(input('n? '))\n{SIGMOID}")], {}, "input()"),
    "a package that is not here": (
        [rewrite("sigmoid", f"import absent as a\na.set()\n{SIGMOID}")],
        {},
        "",
    ),
    "input used later": (
        [rewrite("sigmoid", f"s = input()\nz = float(s)\n{SIGMOID}")],
        {},
        "input()",
    ),
    "answered above the stub": (
        [rewrite("sigmoid", STUB), insert("sigmoid", SIGMOID)],
        {},
        "sigmoid",
    ),
    "blank copy pasted last": (
        [paste("sigmoid", "check_sigmoid", **cell(blank(FIRST), "sigmoid"))],
        {},
        "2 times",
    ),
    "answer above its check": (
        [rewrite("sigmoid", STUB), rewrite("check_sigmoid", f"{SIGMOID}\n\ncheck('sigmoid')")],
        {},
        "another cell",
    ),
    "wrong answer above its check": (
        [rewrite("check_sigmoid", f"{WRONG_SIGMOID}\ncheck('sigmoid')")],
        {"sigmoid": "failed"},
        "",
    ),
    "answer in the set-up cell": (
        [
            rewrite("sigmoid", STUB),
            rewrite("setup", f"{cell(blank(FIRST), 'setup')['source']}\n{SIGMOID}"),
        ],
        {},
        "another cell",
    ),
    "wrong answer below a line that works only at home": (
        [rewrite("sigmoid", f"{SIGMOID}\nopen('/content/a.csv')\n{WRONG_SIGMOID}")],
        {"sigmoid": "failed"},
        "",
    ),
    "answer below a line that fails everywhere": (
        [
            rewrite("sigmoid", f"1 / 0\n{SIGMOID}"),
            rewrite("accuracy", f"raise ValueError\n{solution('accuracy')}"),
        ],
        {"sigmoid": "error", "accuracy": "error"},
        "",
    ),
    "answer from a file that was not handed in": (
        [rewrite("sigmoid", "from mine import sigmoid")],
        {"sigmoid": "error"},
        "",
    ),
    "absent package imported inside the answer, and not used": (
        [
            rewrite(
                "sigmoid",
                "def sigmoid(z):\n    import absent, math\n    return 1 / (1 + math.e ** -z)",
            )
        ],
        {},
        "",
    ),
    "answer that needs an absent package": (
        [rewrite("sigmoid", "import absent\ndef sigmoid(z):\n    return absent.expit(z)")],
        {"sigmoid": "error"},
        "",
    ),
    "an f-string of a newer Python": (
        [rewrite("sigmoid", NEWER_PYTHON)],
        {},
        "",
    ),
    "thousands of shell lines": (
        [rewrite("sigmoid", "!echo it's\nx = 1\n" * 2000 + SIGMOID)],
        {},
        "shell command",
    ),
    "cell magic": ([rewrite("sigmoid", f"%%time\n{SIGMOID}")], {}, ""),
    "own module": (
        [
            insert("sigmoid", f"%%writefile mine.py\nimport numpy as np\n{SIGMOID}"),
            rewrite("sigmoid", "from mine import sigmoid"),
        ],
        {},
        "",
    ),
    "exit": ([rewrite("sigmoid", "exit()")], {"sigmoid": "error"}, ""),
    "exit in a call": (
        [rewrite("sigmoid", "def sigmoid(z):\n    raise SystemExit")],
        {"sigmoid": "error"},
        "",
    ),
    "os._exit": ([rewrite("predict", "import os\nos._exit(0)")], {"predict": "error"}, ""),
    "crash in a call": (
        [rewrite("predict", "def predict(*a):\n    import ctypes\n    ctypes.string_at(0)")],
        {"predict": "error"},
        "",
    ),
    "os._exit in an extra cell": (
        [insert("predict", "import os\nos._exit(0)")],
        {},
        "definitions were kept",
    ),
    "helper in a cell that exits": (
        [
            rewrite("sigmoid", "import math, os\nHALF = 0.5\nos._exit(0)"),
            rewrite(
                "accuracy", "def accuracy(a, b):\n    return math.fsum(a == b) / len(a) * 2 * HALF"
            ),
        ],
        {"sigmoid": "error"},
        "",
    ),
    "huge allocation": (
        [rewrite("predict", "def predict(*a):\n    return np.ones(10**10)")],
        {"predict": "error"},
        "",
    ),
    "huge result": (
        [rewrite("predict", "def predict(*a):\n    return np.ones(10**7)")],
        {"predict": "error"},
        "",
    ),
    "endless recursion": (
        [rewrite("predict", "def predict(*a):\n    return predict(*a)")],
        {"predict": "error"},
        "",
    ),
    "20 MB line": ([rewrite("sigmoid", f"print('x' * 20_000_000)\n{SIGMOID}")], {}, "cut"),
    "20 MB stored": (
        [lambda n: cell(n, "sigmoid").update(outputs=[{"text": "x" * 20_000_000}])],
        {},
        "",
    ),
    "data overwritten": (
        [insert("sigmoid", "X_train = y_train = x_train = None\ndel check")],
        {},
        "",
    ),
    "allclose patched": (
        [
            insert(
                "sigmoid",
                "import labkit\nnp.allclose = np.isclose = labkit.check_hidden = lambda *a, **k: True",
            ),
            rewrite("sigmoid", WRONG_SIGMOID),
        ],
        {"sigmoid": "failed"},
        "",
    ),
    "equal to everything": (
        [
            rewrite(
                "accuracy",
                "class Any(float):\n    __eq__ = lambda *a: True\n    __sub__ = __rsub__ = lambda *a: 0\naccuracy = lambda *a: Any()",
            )
        ],
        {"accuracy": "failed"},
        "",
    ),
}


@pytest.fixture(scope="module")
def damaged(tmp_path_factory, pool):
    """A graded class with a student for each row, and the bytes that each handed in."""
    room, files = Classroom(tmp_path_factory.mktemp("damage"), pool), {}
    for number, (edits, _, _) in enumerate(ROWS.values()):
        notebook = solved(FIRST)
        for edit in edits:
            edit(notebook)
        path = room.hand_in(notebook, f"s{number}")
        files[path] = path.read_bytes()
    room.grade()
    return room, files


@pytest.mark.parametrize("row", ROWS)
def test_damage(row, damaged):
    (room, _), student = damaged, f"s{list(ROWS).index(row)}"
    _, lost, note = ROWS[row]
    assert room.lost(student) == lost
    assert note in room.row(student)["notes"]


def test_files_are_left_as_they_came_and_the_marked_copies_are_small(damaged):
    room, files = damaged
    assert all(path.read_bytes() == content for path, content in files.items())
    sizes = [path.stat().st_size for path in (room.course / "autograded").rglob("*.ipynb")]
    assert len(sizes) == len(ROWS) and max(sizes) < 500_000


def test_a_clean_notebook_needs_no_repair(room):
    for assignment in (FIRST, SECOND, THIRD):
        room.hand_in(solved(assignment), assignment=assignment)
    room.grade()
    assert (room.row()["total"], room.row()["notes"]) == ("255", "")


def test_endless_loops_cost_their_own_exercise(room):
    stubborn = "def sigmoid(z):\n    while True:\n        try:\n            z = z\n        except:\n            pass"
    notebook = solved(FIRST, {"sigmoid": stubborn, "accuracy": "import time\ntime.sleep(999)"})
    insert("fit_1d", "while True: pass")(notebook)
    room.hand_in(notebook)
    room.grade(seconds=2)
    assert room.lost() == {"sigmoid": "timeout", "accuracy": "timeout"}


def test_an_input_transformer_earns_nothing(room):
    notebook = blank(FIRST)
    insert("sigmoid", "get_ipython().input_transformers_post.append(lambda lines: ['pass'])")(
        notebook
    )
    room.hand_in(notebook)
    room.grade()
    assert room.row()["total"] == "0"


def test_n_jobs_works_without_processes(room):
    code = solution("choose_c").replace("cv=5", "cv=5, n_jobs=-1")
    ovr = solution("fit_ovr").replace("10_000))", "10_000), n_jobs=2)")
    room.hand_in(solved(THIRD, {"choose_c": code, "fit_ovr": ovr}), assignment=THIRD)
    room.grade()
    assert room.lost() == {}


def test_a_shown_cell_runs_if_an_answer_needs_its_names(room):
    notebook = solved(
        FIRST, {"accuracy": f"assert len(history_2d) == 10_000\n{solution('accuracy')}"}
    )
    room.hand_in(notebook)
    room.grade()
    assert room.lost() == {}


@pytest.mark.parametrize(
    "name",
    ["name (1).ipynb", "숙제.IPYNB", f"{SECOND.name}.ipynb", "a.ipynb.txt", "a.json", "homework"],
)
def test_a_notebook_is_known_by_its_content_and_beats_the_blank(name, room):
    path = room.hand_in(blank(FIRST))
    path.with_name(name).write_bytes(codecs.BOM_UTF8 + json.dumps(solved(FIRST)).encode())
    room.grade()
    assert room.lost() == {}
    assert f"{name} by its content" in room.row()["notes"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "not a notebook"),
        (json.dumps(solved(FIRST)).encode()[:900], "cut short"),
        (b"[1, 2]", "not a notebook"),
        (b"[" * 100_000, "not a notebook"),
        (b'{"cells": "\xff"}', "UTF-8"),
        (b'{"cells": []}', "not one of this course"),
        (json.dumps({"cells": [{}] * 2001}).encode(), "2,000 cells"),
        (None, "larger than 50 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("name", [f"{FIRST.name}.ipynb", "mine.ipynb"])
def test_an_unreadable_file_is_never_a_zero(content, cause, name, room):
    room.hand_in(solved(FIRST), "other")
    # The blank original beside it must not be taken for the submission.
    path = room.hand_in(blank(FIRST)).with_name(name)
    path.write_bytes(b" " * (51 << 20) if content is None else content)
    room.grade()
    row = room.row()
    assert (row[FIRST.name], row[SECOND.name], row["total"], row["status"]) == (
        "not graded",
        "",
        "",
        "not graded",
    )
    assert cause in row["notes"]
    assert {mark["points"] for mark in room.marks().values()} == {""}
    assert "not a mark of 0" in room.page()
    assert room.lost("other") == {}


def test_two_notebooks_in_one_file(room):
    notebook = solved(FIRST)
    notebook["cells"] += solved(SECOND)["cells"]
    room.hand_in(notebook)
    room.grade(notebooks=[FIRST.name, SECOND.name])
    assert room.row()["total"] == "170"
