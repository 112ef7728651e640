"""Nothing is lost: not to a crash, a regrade, a second run or a changed exercise."""

import json
import shutil
import subprocess
import time
import zipfile
from datetime import datetime

import psutil
import pytest

from classroom import FIRST, SECOND, TRUST, cell, logreg
from devtools import stock
from devtools.demo import LOGREG
from devtools.references import solution
from devtools.sample_class import blank, code_cell, hand_in, solved, write_class
from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.store import database, gradebook

WRONG = {"sigmoid": "def sigmoid(z):\n    return z"}
WRITTEN = "why_weights_grow"


def start(room, course):
    command = [LOGREG, "grade", room.submissions, "--course", course, *TRUST]
    return psutil.Popen(command, stdout=subprocess.DEVNULL)


def test_killed_runs_add_up_to_an_unbroken_one(room):
    write_class(room.submissions, 4, seed=1)
    broken = room.folder / "broken"
    for sign, count in [
        ("source", 1),
        ("gradebook.db", 1),
        ("autograded/*/*/*", 3),
        ("autograded/*/*/*", 8),
    ]:
        run = start(room, broken)
        while len(list(broken.glob(sign))) < count and run.poll() is None:
            time.sleep(0.002)
        helpers = run.children(recursive=True)
        run.kill()
        run.wait()
        _, alive = psutil.wait_procs(helpers, timeout=3)
        assert TRUST or all(helper.status() == psutil.STATUS_ZOMBIE for helper in alive)
    assert " 0 unchanged" not in logreg("grade", room.submissions, "--course", broken, *TRUST)
    room.grade()
    assert stock.scores(broken) == stock.scores(room.course)
    for name in ("marks.csv", "grades.csv", "report.html"):
        assert (broken / name).read_bytes() == (room.course / name).read_bytes()


def test_two_runs_at_once(room):
    for student in "abc":
        room.hand_in(solved(FIRST), student)
    assert [run.wait() for run in [start(room, room.course), start(room, room.course)]] == [0, 0]
    assert sum(stock.scores(room.course).values()) == 3 * 85


def test_only_what_changed_is_regraded(room):
    room.hand_in(solved(FIRST))
    room.hand_in(solved(FIRST), "other")
    assert [room.grade().graded, room.grade().graded] == [2, 0]
    room.hand_in(solved(FIRST, WRONG))
    assert room.grade().graded == 1
    assert room.lost() == {"sigmoid": "failed"}
    assert len(list((room.course / "superseded" / "s").iterdir())) == 1
    room.hand_in(blank(FIRST))
    room.grade()
    assert room.row()["total"] == "0"


def test_manual_marks_follow_their_answer(room):
    room.hand_in(solved(FIRST))
    room.grade()
    room.mark_by_hand(WRITTEN, 6, comment="Nearly.")
    room.mark_by_hand("why_training_accuracy", 7)
    room.hand_in(solved(FIRST, WRONG))
    room.grade()
    assert (room.row()["total"], room.row()["status"]) == ("90", "final")

    room.hand_in(solved(FIRST, {WRITTEN: "Second thoughts."}))
    room.grade()
    assert (room.row()["total"], room.row()["points_to_mark"]) == ("92", "8")
    assert "manual mark of 6 was set aside" in room.row()["notes"]
    assert "Nearly." in room.page()

    room.hand_in(solved(FIRST))
    room.grade()
    assert (room.row()["total"], room.row()["notes"]) == ("98", "")


def test_a_later_notebook_leaves_earlier_marks_alone(room):
    room.hand_in(solved(FIRST))
    room.grade()
    week_2 = room.folder / "week 2"
    hand_in(week_2, "s", SECOND.name, solved(SECOND))
    hand_in(week_2, "s", FIRST.name, blank(FIRST))
    for _ in range(2):
        room.grade(week_2)
        assert (room.row()[FIRST.name], room.row()[SECOND.name]) == ("85", "85")


def test_a_broken_resubmission_keeps_the_earlier_marks_and_says_so(room):
    path = room.hand_in(solved(FIRST))
    room.grade()
    path.write_text("{")
    room.grade()
    assert room.row()["total"] == "85"
    assert "for another file" in room.row()["notes"]


def test_changed_points_reach_everyone(room):
    room.hand_in(solved(FIRST), "absent now")
    room.grade()
    shutil.rmtree(room.submissions)
    room.hand_in(solved(FIRST))
    room.edit_source(lambda n: cell(n, "check_sigmoid")["metadata"]["nbgrader"].update(points=20))
    assert "has changed" in logreg("export", "--course", room.course, status=1)
    room.grade()
    assert room.row()["total"] == room.row("absent now")["total"] == "97"


def add_exercise(notebook):
    def graded(source, grade_id, **marks):
        marks = {"grade": False, "locked": False, "solution": False, "schema_version": 3, **marks}
        return {
            **code_cell(source),
            "id": grade_id,
            "metadata": {"nbgrader": {"grade_id": grade_id, **marks}},
        }

    answer = "from sklearn.linear_model import LogisticRegression\n### BEGIN SOLUTION\nmodel = LogisticRegression(C=7).fit(X_train, y_train)\n### END SOLUTION"
    test = "assert isinstance(model, LogisticRegression)\n### BEGIN HIDDEN TESTS\nassert model.C == 7, 'secret'\nassert model.score(X_train, y_train) == 1\n### END HIDDEN TESTS"
    notebook["cells"] += [
        graded(answer, "library", solution=True),
        graded(test, "check_library", grade=True, locked=True, points=4),
        graded(
            "2 if model.max_iter > 100 else 0.5", "check_extra", grade=True, locked=True, points=2
        ),
    ]


def test_an_exercise_added_after_grading_with_plain_asserts(room):
    room.hand_in(solved(FIRST), "early")
    room.grade()

    def add(notebook):
        add_exercise(notebook)
        answer = cell(notebook, "library")
        answer["source"] = answer["source"].replace("C=7", "C=7, max_iter=500")

    room.edit_source(add)
    logreg("handout", room.folder / "new.zip", "--course", room.course)
    released = zipfile.ZipFile(room.folder / "new.zip").read(
        f"logreg-lab/notebooks/{FIRST.name}.ipynb"
    )
    assert b"isinstance(model" in released
    assert b"C=7" not in released
    changed = Course(room.course).assignments[0]
    room.hand_in(solved(changed))
    for student, settings in [("half", "C=7"), ("wrong", "C=1")]:
        code = f"from sklearn.linear_model import *\nmodel = LogisticRegression({settings}).fit(X_train, y_train)"
        room.hand_in(solved(changed, {"library": code}), student)
    room.grade()
    assert [room.marks(s)["library"]["points"] for s in ("s", "half", "wrong", "early")] == [
        "6",
        "4.5",
        "0.5",
        "0",
    ]
    assert "secret" not in room.page("wrong")


def test_a_changed_exercise_must_pass_its_own_checks(room):
    percent = solution("accuracy").replace("np.mean", "100 * np.mean")
    room.hand_in(solved(FIRST, {"accuracy": percent}))
    room.hand_in(solved(FIRST), "old way")
    room.edit_source(lambda n: cell(n, "accuracy").update(source=percent))
    with pytest.raises(Refusal, match="reference solution fails check_accuracy"):
        room.grade()
    own = 'from labkit import Case\ncheck("accuracy", Case("two", {"a": np.ones(2), "b": np.arange(2)}, expect=50))'
    room.edit_source(lambda n: cell(n, "check_accuracy").update(source=own))
    room.grade()
    assert (room.lost(), room.lost("old way")) == ({}, {"accuracy": "failed"})


def test_a_cell_with_manual_marks_is_not_removed(room):
    room.hand_in(solved(FIRST))
    room.grade()
    room.mark_by_hand(WRITTEN, 6)
    room.edit_source(lambda n: n["cells"].remove(cell(n, WRITTEN)))
    with pytest.raises(Refusal, match="manual marks"):
        room.grade()
    room.mark_by_hand(WRITTEN, None)
    room.grade()
    assert WRITTEN not in room.marks()


def test_nbgraders_late_penalty_applies(room):
    room.hand_in(solved(FIRST)).with_name("timestamp.txt").write_text("2027-02-02 10:00:00 UTC")
    room.grade()
    with (room.course / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    for day, total in [(1, "0"), (3, "85")]:
        with room.gradebook() as book:
            book.update_or_create_assignment(FIRST.name, duedate=datetime(2027, 2, day))
        room.publish()
        assert room.row()["total"] == total


def test_a_newer_format_is_refused(room):
    room.hand_in(solved(FIRST))
    room.grade()
    with Course(room.course).database.begin() as db:
        database.put(db, "format", database.FORMAT + 1)
    with pytest.raises(Refusal, match="newer"):
        room.grade()


@pytest.mark.parametrize("stripped", [False, True])
def test_rewording_the_course_changes_nobodys_answers(stripped, room):
    for student, notebook in [("s", solved(FIRST)), ("blank", blank(FIRST))]:
        for each in notebook["cells"] * stripped:
            each["metadata"] = {}
        room.hand_in(notebook, student)
    room.grade()
    room.mark_by_hand(WRITTEN, 7)

    def reword(notebook):
        for each in notebook["cells"]:
            each["source"] = (
                each["source"]
                .replace("(8 points)", "(eight points)")
                .replace("The sigmoid of", "Sigmoid of")
            )

    room.edit_source(reword)
    room.grade()
    assert room.row()["total"] == "92"
    assert "Nothing is answered" in room.row("blank")["notes"]
    assert stripped or room.row("blank")["status"] == "final"


def test_a_manual_mark_above_a_lowered_maximum_awaits_marking_again(room):
    room.hand_in(solved(FIRST))
    room.grade()
    room.mark_by_hand(WRITTEN, 7)
    room.edit_source(lambda n: cell(n, WRITTEN)["metadata"]["nbgrader"].update(points=3))
    room.grade()
    assert (room.row()["total"], room.row()["points_to_mark"]) == ("85", "10")
    assert "above its maximum" in room.row()["notes"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("HIDDEN TESTS", "HIDDEN TEST", "mistyped"),
        ("HIDDEN TESTS", "hidden tests", "mistyped"),
        ('"check_predict"', '"check_sigmoid"', "check_sigmoid"),
    ],
)
def test_a_damaged_source_is_not_handed_out(old, new, cause, room):
    room.edit_source(lambda n: n.update(json.loads(json.dumps(n).replace(old, new))))
    assert cause in logreg("handout", room.folder / "h.zip", "--course", room.course, status=1)
    assert not (room.folder / "h.zip").exists()


def test_a_mark_saved_during_a_regrade_is_kept(room, monkeypatch):
    room.hand_in(solved(FIRST))
    room.grade()
    carry = gradebook._carry_manual_marks

    def with_a_marker_at_work(*arguments):
        room.mark_by_hand(WRITTEN, 6)
        carry(*arguments)

    monkeypatch.setattr(gradebook, "_carry_manual_marks", with_a_marker_at_work)
    room.hand_in(solved(FIRST, WRONG))
    room.grade()
    with room.gradebook() as book:
        grades = book.find_submission_notebook(FIRST.name, FIRST.name, "s").grades
        assert [grade.name for grade in grades if grade.needs_manual_grade] == [
            "why_training_accuracy"
        ]
    assert room.marks()[WRITTEN]["points"] == "6"
