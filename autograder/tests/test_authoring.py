"""From an instructor's source folder to a handout."""

import json
import shutil
import zipfile

import nbformat
import pytest
from traitlets.config import Config

from classroom import FIRST, logreg
from devtools import stock
from logreg_grader.authoring.checks import refresh
from logreg_grader.authoring.migration import add_checks
from logreg_grader.authoring.validate import require_tests_can_fail, validate
from logreg_grader.bundled_files import CONFIG
from logreg_grader.errors import Refusal
from logreg_grader.public_checks import public_checks
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import visible_files
from logreg_grader.sources import read_sources
from own_source import (
    SCALE_ANSWERS,
    answer,
    answered,
    check_cell,
    graded,
    unzipped,
    write_fourth_notebook,
    write_source,
)
from test_formats import FORMAT_1

TRIPLE = answer("f", "x", "return 3 * x")
AUTOTESTS = """
python3:
  setup: "from hashlib import sha1"
  hash: 'sha1({{snippet}}.encode("utf-8") + b"{{salt}}").hexdigest()'
  dispatch: "type({{snippet}})"
  normalize: "str({{snippet}})"
  check: 'assert {{snippet}} == \"\"\"{{value}}\"\"\", \"\"\"{{message}}\"\"\"'
  templates:
    default:
      - {test: "type({{snippet}})", fail: "wrong type"}
      - {test: "{{snippet}}", fail: "wrong value"}
"""


def read(course, name="own"):
    return read_sources(course, Config()).named([name])[0]


def hand_in_answers(room, notebook, name, answers):
    for student, code in answers.items():
        path = room.submissions / student / "lab.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(answered(notebook, **{name: code})))


def test_generate_assignment_and_handout_agree(room):
    folder = write_fourth_notebook(room.course)
    shutil.copy(folder / "04_own.ipynb", folder / "my scratch copy.ipynb")
    for part in ("header", "footer"):
        cells = [nbformat.v4.new_markdown_cell(f"The {part}.", id=part)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), room.course / f"{part}.ipynb")
    settings = [f"c.IncludeHeaderFooter.{part} = '{part}.ipynb'" for part in ("header", "footer")]
    (room.course / CONFIG.name).write_text("\n".join([CONFIG.read_text(), *settings]))
    stock.nbgrader(room.course, "generate_assignment", "04_own")
    logreg("handout", room.folder / "lab.zip", "--course", room.course)

    def held(top):
        files = {
            p.relative_to(top).as_posix(): p.read_bytes() for p in top.rglob("*") if p.is_file()
        }
        return files | {"04_own.ipynb": json.loads(files["04_own.ipynb"])}

    ours = held(unzipped(room.folder / "lab.zip", room.folder))
    assert held(room.course / "release" / "04_own") == ours
    assert [cell["id"] for cell in ours["04_own.ipynb"]["cells"]][::5] == ["header", "footer"]


def test_stock_nbgrader_gives_the_same_part_marks(room):
    write_fourth_notebook(room.course)
    refresh(read(room.course, "04_own"))
    stock.nbgrader(room.course, "generate_assignment", "04_own")
    path = room.course / "submitted/s/04_own/04_own.ipynb"
    path.parent.mkdir(parents=True)
    notebook = answered(room.course / "release/04_own/04_own.ipynb", scale=SCALE_ANSWERS["partly"])
    path.write_text(json.dumps(notebook))
    stock.nbgrader(room.course, "autograde", "04_own")
    assert stock.scores(room.course) == {("s", "04_own", "check_scale"): 6}


def test_autotest_is_expanded_or_refused(room):
    cells = [TRIPLE, check_cell("f", "### AUTOTEST f(2)\n### HASHED AUTOTEST f(5)")]
    write_source(room.course, "own", cells)
    with pytest.raises(Refusal, match=r"no autotests\.yml"):
        read(room.course)
    (room.course / "autotests.yml").write_text(AUTOTESTS)
    logreg("handout", room.folder / "lab.zip", "--course", room.course)
    bodies = {"right": "x + x + x", "float": "3.0 * x", "wrong": "x + 4"}
    answers = {student: f"def f(x):\n    return {body}" for student, body in bodies.items()}
    hand_in_answers(
        room, unzipped(room.folder / "lab.zip", room.folder) / "own.ipynb", "f", answers
    )
    room.grade()
    assert [room.marks(student)["f"]["points"] for student in bodies] == ["4", "0", "0"]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("assert f(2) == 7", "reference solution fails check_f"),
        ("assert callable(f)", "a blank answer earns 4"),
        ("f(2) == 6", "a blank answer earns 4"),
        ("assert f(0) == 0", "always 0 earns 4"),
        ("assert f(2)", "always 1 earns 4"),
        ("1 + 3 * (f(2) == 6)", "earns 1 of the 4"),
    ],
)
def test_a_test_must_pass_the_solution_and_be_able_to_fail(test, cause, room):
    write_source(room.course, "own", [TRIPLE, check_cell("f", test)])
    with pytest.raises(Refusal, match=cause):
        for step in (validate, require_tests_can_fail):
            step(read(room.course), room.pool, Limits(), visible_files([room.course]))


def test_an_answer_that_is_rightly_a_constant_is_handed_out_and_a_weak_test_is_not(room):
    choice = graded("### BEGIN SOLUTION\nchoice = 1\n### END SOLUTION", "choice", solution=True)
    write_source(room.course, "own", [choice, check_cell("choice", "assert choice == 1")])
    write_source(room.course, "weak", [TRIPLE, check_cell("f", "f(2)\npass")])
    handout = ["handout", room.folder / "lab.zip", "--course", room.course]
    assert "In weak" in logreg(*handout, status=1)
    assert not (room.folder / "lab.zip").exists()
    logreg(*handout, "--notebook", "own")


def test_no_picture_of_a_model_answer_is_released(tmp_path):
    picture = {"image/png": "c2VjcmV0"}
    text = "![q](attachment:my%20q.png)\n=== BEGIN SOLUTION ===\n![a](attachment:a.png)\n=== END SOLUTION ==="
    cells = [
        graded(text, "partly", "markdown", solution=True, grade=True, points=1),
        graded("![a](attachment:a.png)", "wholly", "markdown", solution=True, grade=True, points=1),
    ]
    for cell in cells:
        cell["attachments"] = {"my q.png": picture, "a.png": picture}
    write_source(tmp_path, "own", cells)
    assert [list(c.get("attachments", [])) for c in read(tmp_path).released.cells] == [
        ["my q.png"],
        [],
    ]


def test_an_unusable_source_blocks_only_itself(tmp_path):
    write_source(tmp_path, "own", [TRIPLE, check_cell("f", "assert f(2) == 6")])
    (write_source(tmp_path, "draft", []) / "draft.ipynb").write_text("{")
    usual = write_source(tmp_path, "ps1", [TRIPLE])
    (usual / "ps1.ipynb").rename(usual / "problem1.ipynb")
    assert read(tmp_path).max_points == 4
    for name, cause in [("draft", "not a valid"), ("ps1", "source/problem1/problem1.ipynb")]:
        with pytest.raises(Refusal, match=cause):
            read(tmp_path, name)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "near_solution(x) / x.max()",
            "near_solution(x) / (np.ptp(x) or 1)",
            "gives no wrong value",
        ),
        ("near_solution(x) /", "absent(x) /", "over_largest of scale raises NameError"),
        ("level=2", "level=3", "order of their levels"),
        ("level=2", "expect=1", "leave out `expect`"),
        ('"heights.csv"', '"absent.csv"', r"checks/scale\.py, line 5"),
        ('parts=("scaled", "width"),', "", "`parts`"),
    ],
)
def test_a_faulty_checks_file_is_refused_with_its_cause(old, new, cause, tmp_path):
    path = write_fourth_notebook(tmp_path) / "checks" / "scale.py"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(Refusal, match=cause):
        refresh(read(tmp_path, "04_own"))


def test_the_recording_and_the_digest_follow_what_decides_a_mark(tmp_path):
    folder = write_fourth_notebook(tmp_path)

    def state():
        refresh(assignment := read(tmp_path, "04_own"))
        return assignment.digest, (folder / "checks/recorded.json").read_text()

    first = state()
    notebook = json.loads((folder / "04_own.ipynb").read_bytes())
    notebook["metadata"]["language_info"] = {"name": "python", "version": "3.99"}
    notebook["cells"][0]["execution_count"] = 7
    (folder / "04_own.ipynb").write_text(json.dumps(notebook))
    assert state() == first
    (folder / "heights.csv").write_text("cm\n100\n177\n")
    digest, recording = state()
    assert digest != first[0]
    assert "[[0.0,1.0],77.0]" in recording


def test_only_files_that_are_named_go_out(tmp_path):
    text = 'import helpers\nopen("a.csv"), open(f"years/{2027}.csv")  # ![](pictures/q.png)'
    cells = [
        nbformat.v4.new_code_cell(text),
        answer("f", "x", "from my_solutions import f as g", "return g(open('b.txt'))"),
        check_cell("f", "### BEGIN HIDDEN TESTS\nassert f('c.csv')\n### END HIDDEN TESTS"),
        graded("![](pictures/model.png)", "why", "markdown", solution=True, grade=True, points=1),
    ]
    public = ["a.csv", "b.txt", "d.csv", "helpers.py", "pictures/q.png", "years/2027.csv"]
    private = ["own.ipynb.bak", "own.html", "my_solutions.py", "c.csv", "pictures/model.png"]
    files = dict.fromkeys([*public, *private, "a.csv.old", "hidden/a.csv"], "")
    write_source(tmp_path, "own", cells, files | {"helpers.py": "TABLE = 'd.csv'"})
    assert read(tmp_path).data_files == public


def test_a_check_that_would_crash_for_students_stops_the_handout(room):
    folder = write_fourth_notebook(room.course)
    for path, old, new in [
        # The cell's id need not be the function's name.
        (folder / "04_own.ipynb", '"grade_id": "scale"', '"grade_id": "cell-a1b2"'),
        (folder / "checks/scale.py", '"heights.csv"', '"hidden/secret.csv"'),
    ]:
        path.write_text(path.read_text().replace(old, new))
    said = logreg("handout", room.folder / "lab.zip", "--course", room.course, status=1)
    assert "In a student's copy of 04_own" in said
    assert "hidden/secret.csv" in said


def test_only_what_an_exercise_is_built_from_is_public():
    shipped = public_checks(
        {
            "common.py": b"SHARED = 1\nSECRET = 2\ndef helper():\n    return SECRET",
            "a.py": b"from .common import SHARED, helper\ncases = []\nfor n in range(3):\n"
            b"    cases.append(n + SHARED)  # SECRET\nexercise = tuple(cases)\n"
            b"exercise.slip('?')(lambda x: helper())\nassert helper() == 2",
            "drafts.py": b"def solution():\n    return 'SECRET'",
        }
    )
    assert shipped.keys() == {"a.py", "common.py"}
    assert b"cases.append(n + SHARED)" in shipped["a.py"]
    assert b"SECRET" not in b"".join(shipped.values())


def test_a_format_1_course_that_was_only_handed_out_and_edited(room):
    zipfile.ZipFile(FORMAT_1).extractall(room.folder)
    shutil.copytree(room.folder / "course/source", room.course / "source")
    folder = room.course / "source" / FIRST.name
    (folder / "my solutions.txt").write_text("private")
    path = folder / f"{FIRST.name}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in notebook.cells}
    cells["accuracy"].source = answer("accuracy", "x", "return 3 * x").source
    cells[
        "check_accuracy"
    ].source = 'from labkit import Case\ncheck("accuracy", Case("2", {"x": 2}, expect=6))'
    nbformat.write(notebook, path)
    for _ in range(2):
        add_checks(room.course)
    logreg("handout", room.folder / "lab.zip", "--course", room.course)
    assert not any(
        "my solutions" in name for name in zipfile.ZipFile(room.folder / "lab.zip").namelist()
    )
    assert (folder / "my solutions.txt").read_text() == "private"
