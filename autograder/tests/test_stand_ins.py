"""One mistake costs one exercise, and a stand-in never earns a point."""

from itertools import zip_longest

import pytest

from classroom import FIRST, SECOND
from devtools.bank import bank
from devtools.references import assignments, solution
from devtools.sample_class import blank, solved
from tiny import Tiny, answer, graded, provided

each_notebook = pytest.mark.parametrize("assignment", assignments(), ids=lambda a: a.name)


def coded(assignment):
    return [exercise for exercise in assignment.exercises if exercise.tests]


@each_notebook
def test_spoiling_one_exercise_loses_it_alone(assignment, room):
    expected = {}
    for exercise in coded(assignment):
        name = exercise.name
        for status, code in [
            ("failed", f"def {name}(*arguments):\n    return None"),
            ("unanswered", assignment.slots[exercise.slot].released),
            ("error", f"def {name}(:"),
        ]:
            room.hand_in(solved(assignment, {name: code}), f"{name}-{status}", assignment)
            expected[f"{name}-{status}"] = {name: status}
    room.grade()
    assert {student: room.lost(student) for student in expected} == expected


@each_notebook
def test_the_whole_bank_through_the_grader(assignment, room):
    columns = [[a for a in bank() if a.function == e.name] for e in coded(assignment)]
    # Shifted against each other, so that right answers follow wrong ones.
    columns = [column[n:] + column[:n] for n, column in enumerate(columns)]
    papers = [list(filter(None, answers)) for answers in zip_longest(*columns)]
    for number, answers in enumerate(papers):
        room.hand_in(
            solved(assignment, {a.function: a.code for a in answers}), str(number), assignment
        )
    room.grade(seconds=60)
    for number, answers in enumerate(papers):
        assert room.lost(str(number)).keys() == {
            a.function for a in answers if a.verdict == "wrong"
        }


def test_blank_notebooks_get_nothing(room):
    for assignment in assignments():
        room.hand_in(blank(assignment), assignment=assignment)
    room.grade()
    assert {row["points"] for row in room.marks().values()} == {"0"}
    assert (room.row()["total"], room.row()["status"]) == ("0", "final")


def test_an_answer_built_on_the_students_own_quirk_keeps_its_marks(room):
    answers = {
        "compute_gradient": solution("compute_gradient").replace(
            "return dj_dw, dj_db", "return dj_db, dj_dw"
        ),
        "gradient_descent": solution("gradient_descent").replace(
            "dj_dw, dj_db =", "dj_db, dj_dw ="
        ),
    }
    room.hand_in(solved(FIRST, answers))
    room.grade()
    assert room.lost() == {"compute_gradient": "failed"}


def test_a_wrong_answer_that_rebinds_an_import_costs_itself_alone(room):
    spoiled = "StandardScaler = StandardScaler()\ndef scale(a, b):\n    return a, b"
    room.hand_in(solved(SECOND, {"scale": spoiled}), assignment=SECOND)
    room.grade()
    assert room.lost() == {"scale": "failed"}


def test_a_stand_in_is_never_what_a_test_is_about(tmp_path, pool):
    cells = [
        answer("f", "def f():\n    return 1"),
        graded("test_f", "assert f() == 1"),
        answer("untested", "def g():\n    return 2"),
        answer("h", "def h():\n    return f() + 2"),
        graded("test_h", "assert h() == 3"),
        graded("test_g_and_h", "assert g() + h() == 5"),
        graded("test_f_late", "assert f() > 0"),
        answer("m", "def m():\n    return 6"),
        provided("through = m()"),
        graded("test_through", "assert through + h() == 9"),
        answer("k", "def k():\n    return 4"),
        graded("test_k", "assert k() == 4"),
        answer("k_again", "def k(more=0):\n    return 4 + more"),
        graded("test_k_again", "assert k() == 4"),
    ]
    tiny = Tiny(tmp_path, cells)
    lost = {
        "f": ({"f": None}, {"test_f", "test_f_late"}),
        "g": ({"untested": None}, {"test_g_and_h"}),
        "h": ({"h": None}, {"test_h", "test_g_and_h"}),
        "m": ({"m": None}, {"test_through"}),
        "k": ({"k": None, "k_again": "unrelated = 1"}, {"test_k", "test_k_again"}),
    }
    for answers, tests in lost.values():
        assert {test for test, got in tiny.points(pool, **answers).items() if not got} == tests
