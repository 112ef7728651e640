"""Nothing is lost, and no mark changes in silence: not by a crash, a regrade or a changed exercise."""

import json
import subprocess
import time
import zipfile
from datetime import datetime

import psutil
import pytest

import small_labs
from classroom import FIRST, TRUST, cell, logreg
from devtools import stock
from devtools.demo import LOGREG
from devtools.references import solution
from devtools.sample_class import blank, code_cell, solved
from logreg_grader import validation
from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.files import write_whole
from logreg_grader.judge.job import NoOutcome
from logreg_grader.model import Message
from logreg_grader.store import database, manual
from small_labs import work

WRITTEN = "why_weights_grow"


def start(room, course):
    command = [LOGREG, "grade", room.submissions, "--course", course, *TRUST]
    return psutil.Popen(command, stdout=subprocess.DEVNULL)


def hand_in(room, notebook, student="s"):
    return room.deliver("handed in", {f"{student}/lab1.ipynb": notebook})


def set_points(room, name, points):
    room.edit_source(lambda n: cell(n, name)["metadata"]["nbgrader"].update(points=points), "lab1")


def flagged(room):
    """What the formgrader shows as needing a mark."""
    with room.gradebook() as book:
        grades = book.find_submission_notebook("lab1", "lab1", "s").grades
        return {grade.name: grade.manual_score for grade in grades if grade.needs_manual_grade}


def test_killed_runs_add_up_to_an_unbroken_one(term):
    for number in range(30):
        write_whole(term.submissions / f"s{number}" / "x.ipynb", work(right=number % 3))
    small_labs.set_up(broken := term.folder / "broken", ["lab1", "lab2", "lab3"])
    for sign, count in [("gradebook.db", 1), ("submitted/*", 5), ("autograded/*/*/*", 5)]:
        run = start(term, broken)
        while len(list(broken.glob(sign))) < count and run.poll() is None:
            time.sleep(0.002)
        helpers = run.children(recursive=True)
        run.kill()
        run.wait()
        _, alive = psutil.wait_procs(helpers, timeout=3)
        assert TRUST or all(helper.status() == psutil.STATUS_ZOMBIE for helper in alive)
    assert "cut short" in logreg("export", "--course", broken, status=1)
    assert " 0 unchanged" not in logreg("grade", term.submissions, "--course", broken, *TRUST)
    term.grade()
    assert stock.scores(broken) == stock.scores(term.course)
    for name in ("marks.csv", "grades.csv"):
        assert (broken / name).read_bytes() == (term.course / name).read_bytes()


def test_two_runs_at_once_on_a_new_course(room):
    for student in "abc":
        room.hand_in(solved(FIRST), student)
    assert [run.wait() for run in [start(room, room.course), start(room, room.course)]] == [0, 0]
    assert sum(stock.scores(room.course).values()) == 3 * 85


def test_only_what_changed_is_regraded(term):
    hand_in(term, work(), "other")
    assert [hand_in(term, work()).graded, term.grade().graded] == [1, 0]
    before = term.files()
    term.grade()
    assert term.files() == before
    assert hand_in(term, small_labs.blank()).graded == 1
    assert "s, lab1: 8 -> 0" in term.said
    assert "double_lab1: 4 -> 0 (new work)" in term.said


def test_a_source_that_was_only_saved_again_changes_nothing(term):
    hand_in(term, work())
    term.edit_source(lambda n: n["metadata"].update(language_info={"name": "python"}), "lab1")
    Course(term.course).require_graded_sources()
    assert term.grade().graded == 0


def test_a_student_whom_nbgrader_removed_is_back_once_their_work_is_graded(term):
    hand_in(term, work())
    with term.gradebook() as book:
        book.remove_student("s")
    term.deliver("week2", {"other/x.ipynb": work("lab2")})
    assert term.totals() == {"other": "8"}
    term.grade()
    assert term.totals() == {"other": "8", "s": "8"}


def test_manual_marks_follow_their_answer(term):
    hand_in(term, work(written="First."))
    term.mark_by_hand("why_lab1", 1.5, "s", "lab1", comment="Nearly.")
    hand_in(term, work(right=1, written="First."))
    assert (term.row()["total"], term.row()["status"]) == ("5.5", "final")

    hand_in(term, work(written="Second thoughts."))
    assert (term.row()["total"], term.row()["points_to_mark"]) == ("8", "2")
    assert "manual mark of 1.5 was set aside" in term.row()["notes"]
    assert "Nearly." in term.page()

    hand_in(term, work(written="First.  "))
    assert (term.row()["total"], term.row()["notes"]) == ("9.5", "")
    assert [change[2:] for change in term.history() if change[1] == "why_lab1"] == [
        (None, 1.5, "changed in the formgrader"),
        (1.5, None, "new work"),
        (None, 1.5, "new work"),
    ]


def test_a_note_below_an_answer_leaves_its_mark(term):
    hand_in(term, work(written="First."))
    term.mark_by_hand("why_lab1", 1.5, "s", "lab1")
    notebook = json.loads(work(written="First."))
    notebook["cells"].append(code_cell("# I have checked it all again, and it is fine."))
    hand_in(term, json.dumps(notebook))
    assert (term.row()["total"], term.row()["status"]) == ("9.5", "final")
    (answer,) = Course(term.course).read(manual.answers_to, "lab1", "why_lab1")
    assert answer.has_extras


def test_changed_points_reach_everyone(term):
    hand_in(term, work())
    set_points(term, "test_double_lab1", 6)
    assert "has changed" in logreg("export", "--course", term.course, status=1)
    term.deliver("week2", {"other/x.ipynb": work("lab2")})
    assert term.row()["total"] == "10"
    assert "double_lab1: 4 -> 6 (changed points)" in term.said


@pytest.mark.parametrize("points", [3, 1])
def test_a_manual_mark_is_reviewed_when_its_maximum_changes(points, term):
    hand_in(term, work(written="Because."))
    term.mark_by_hand("why_lab1", 2, "s", "lab1")
    set_points(term, "why_lab1", points)
    for right in (2, 1):
        hand_in(term, work(right=right, written="Because."))
        assert (term.row()["points_to_mark"], flagged(term)) == (str(points), {"why_lab1": 2})
        assert "Review that mark" in term.row()["notes"]
    term.mark_by_hand("why_lab1", min(2, points), "s", "lab1")
    hand_in(term, work(written="Because. "))
    assert (term.row()["status"], term.row()["notes"], flagged(term)) == ("final", "", {})


def test_an_override_is_reviewed_when_its_test_changes(term):
    hand_in(term, work(right=1, written="Because."))
    for name, score in [("test_triple_lab1", 3), ("test_double_lab1", 0), ("why_lab1", 2)]:
        term.mark_by_hand(name, score, "s", "lab1")
    term.edit_source(
        lambda n: cell(n, "test_triple_lab1").update(source="assert triple_lab1(1)"), "lab1"
    )
    term.grade()
    assert flagged(term) == {"test_triple_lab1": 3}
    assert "triple_lab1: 3 -> no mark (changed test)" in term.said
    with database.transaction(Course(term.course).database) as db:
        manual.set_mark(
            db, "s", "lab1", "test_triple_lab1", 3, None, Message("term.cause_test"), "Ann"
        )
    term.publish()
    assert (term.row()["total"], term.row()["status"], flagged(term)) == ("5", "final", {})
    assert "Review" not in term.row()["notes"]


def test_a_cell_with_manual_marks_is_not_removed(term):
    hand_in(term, work(written="Because."))
    term.mark_by_hand("why_lab1", 2, "s", "lab1")
    term.edit_source(lambda n: n["cells"].remove(cell(n, "why_lab1")), "lab1")
    with pytest.raises(Refusal, match="manual marks"):
        term.grade()
    term.mark_by_hand("why_lab1", None, "s", "lab1")
    term.grade()
    assert list(term.marks()) == ["double_lab1", "triple_lab1"]


def test_a_mark_saved_during_a_regrade_is_kept(term, monkeypatch):
    hand_in(term, work(written="Because."))
    judge = term.pool.judge

    def with_a_marker_at_work(job):
        term.mark_by_hand("why_lab1", 2, "s", "lab1")
        return judge(job)

    monkeypatch.setattr(term.pool, "judge", with_a_marker_at_work)
    hand_in(term, work(right=1, written="Because."))
    assert (term.row()["total"], flagged(term)) == ("6", {})


def test_a_failure_of_the_grader_is_no_mark_and_is_tried_again(term, monkeypatch):
    hand_in(term, work(written="Because."))
    term.mark_by_hand("why_lab1", 2, "s", "lab1")
    with monkeypatch.context() as patch:
        patch.setattr(term.pool, "judge", lambda job: NoOutcome(Message("term.unfinished")))
        hand_in(term, work(), "new")
        hand_in(term, work(right=1, written="Because."))
    assert {term.row(student)["status"] for student in ("s", "new")} == {"not graded"}
    term.deliver("week2", {"other/x.ipynb": work("lab2")})
    assert term.totals() == {"new": "8", "other": "8", "s": "6"}


def test_an_upgrade_is_validated_and_named_as_the_cause(term, monkeypatch):
    """A file outside the course stands in for a library whose behaviour changes."""
    library = term.folder / "library"
    library.write_text("2")
    test = f"assert double_lab1(1) in [int(n) for n in open({str(library)!r}).read().split()]"
    term.edit_source(lambda n: cell(n, "test_double_lab1").update(source=test), "lab1")
    hand_in(term, work(right=0))

    library.write_text("-1")
    monkeypatch.setattr(validation, "engine_digest", lambda: "second")
    with pytest.raises(Refusal, match="reference solution fails"):
        term.grade()
    assert term.history() == []

    library.write_text("2 -1")
    term.grade()
    assert term.history() == [("s", "double_lab1", 0, 4, "upgrade")]


def test_nbgraders_late_penalty_applies(term):
    files = {"s/lab1/lab1.ipynb": work(), "s/lab1/timestamp.txt": "2027-02-02 10:00:00 UTC"}
    term.deliver("collected", files)
    with (term.course / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    for day in (1, 3):
        with term.gradebook() as book:
            book.update_or_create_assignment("lab1", duedate=datetime(2027, 2, day))
        term.publish()
    assert term.history() == [("s", "", 8, 0, "late penalty"), ("s", "", 0, 8, "late penalty")]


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
        "",
    ]
    assert "secret" not in room.page("wrong")
    assert room.row("early")["status"] == "awaiting marking"


def test_exercises_that_a_copy_lacks_are_settled_for_the_whole_class(term):
    def earlier_copy(right):
        notebook = json.loads(work(right=right))
        del notebook["cells"][4:]
        return json.dumps(notebook)

    hand_in(term, earlier_copy(right=0), "wrong")
    hand_in(term, work(right=1), "whole")
    hand_in(term, earlier_copy(right=1))
    assert flagged(term) == {"test_triple_lab1": None, "why_lab1": None}
    assert "logreg absent" in term.row()["notes"]
    for give, totals in [("full", ["10", "4", "6"]), ("scaled", ["10", "4", "0"])]:
        assert "not in their copy" in logreg("absent", "--course", term.course, "--give", give)
        assert list(term.totals().values()) == totals
    term.grade(seconds=20)
    assert (term.row()["total"], term.row()["status"], flagged(term)) == ("10", "final", {})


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
