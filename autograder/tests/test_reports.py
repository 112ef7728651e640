"""Feedback pages, the class report and our CSV files."""

import re
import subprocess
import sys

from classroom import FIRST, read_csv
from devtools.references import solution
from devtools.sample_class import solved

SUMMED = {"compute_cost": solution("compute_cost").replace("np.mean", "np.sum")}


def test_feedback_has_points_answer_diagnosis_and_comment(room):
    room.hand_in(solved(FIRST, SUMMED))
    room.grade()
    assert "<b>73</b> of 100 points so far" in room.page()
    room.mark_by_hand("why_weights_grow", 8, comment="잘했어요 <3")
    room.mark_by_hand("why_training_accuracy", 0)
    room.publish()
    for expected in (
        "<b>81</b> of 100 points<",
        "np.sum(losses)",
        "Is this a sum or a mean?",
        "잘했어요 &lt;3",
    ):
        assert expected in room.page()
    assert not re.search(
        r"np\.mean\(losses|hidden_tests|Marking scheme|Model answer|src=|href=", room.page()
    )


def test_nothing_that_student_code_makes_reaches_the_feedback(room):
    # The first answer hoards its hidden inputs. The others try each way of showing them.
    answers = {
        "sigmoid": "seen = []\ndef sigmoid(z):\n    seen.append(z)\n    return 1 / (1 + np.exp(-z))\ntext = lambda: 'LE' + 'AK' + str(len(seen))",
        "predict": "def predict(*a):\n    print(text())\n    raise ValueError(text())",
        "compute_cost": "def compute_cost(*a):\n    raise type(text(), (Exception,), {})",
        "compute_gradient": "def compute_gradient(*a):\n    return text()",
        "gradient_descent": "globals()[text()] = []\nexec(f'def gradient_descent(*a): return 1, 2, {text()}')",
        "fit_1d": "def fit_1d(*a):\n    exec(compile('1 +* ' + text(), 'x', 'exec'))",
        "fit_2d": "get_ipython().run_line_magic(text(), '')\nraise ValueError(text())",
        "accuracy": "def accuracy(*a):\n    return 123456 + 1",
    }
    room.hand_in(solved(FIRST, answers))
    room.grade()
    assert room.lost().keys() == answers.keys() - {"sigmoid"}
    for text in (room.page(), room.report(), (room.course / "marks.csv").read_text()):
        assert not re.search("LEAK|123457|1.2346", text)


def test_report_counts_mistakes_and_links_to_feedback(room):
    for student in ("a", "b", "김 민준"):
        room.hand_in(solved(FIRST, SUMMED), student)
    room.hand_in(solved(FIRST), "d")
    room.hand_in({}, "e")
    room.grade()
    report = room.report()
    assert re.search(r">3</td><td>compute_cost</td><td>Is this a sum or a mean", report)
    assert re.search(r"compute_cost</td>\s*<td.*\s*<td class=\"number\">25%", report)
    assert "8 written answers await marking" in report
    assert "4 graded, median 73 so far" in report
    assert "1 not graded" in report
    assert 'href="feedback/e.html"' in report.partition('id="attention"')[2].partition("<h2")[0]


def test_names_stay_text_in_csv_files(room):
    for student in ("=1+1", "Lee, Ann", '@a "b"'):
        room.hand_in(solved(FIRST), student)
    room.grade()
    assert [row["name"] for row in read_csv(room.course / "grades.csv")] == [
        "'=1+1",
        '\'@a "b"',
        "Lee, Ann",
    ]
    marks = read_csv(room.course / "marks.csv")
    assert list(marks[0]) == [
        "student",
        "notebook",
        "exercise",
        "points",
        "max_points",
        "status",
        "hint",
    ]
    assert marks[0]["student"] == "'=1+1"


def test_demo(tmp_path):
    shown = subprocess.check_output(
        [sys.executable, "-m", "devtools.demo", tmp_path / "demo"], encoding="utf-8"
    )
    for expected in (
        "16 students",
        "cut-short, 01_gradient_descent: Not graded",
        "accuracy ran out of time",
        "report.html",
    ):
        assert expected in shown
