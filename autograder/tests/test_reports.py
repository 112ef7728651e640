"""Feedback pages, the class report and our CSV files."""

import csv
import io
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import small_labs
from classroom import FIRST, Classroom, read_csv, write_zip
from devtools.references import solution
from devtools.sample_class import solved
from logreg_grader import markup
from logreg_grader.course import Course
from logreg_grader.model import Message
from logreg_grader.report import text
from logreg_grader.report.outline import Outline
from logreg_grader.report.summaries import ExerciseSummary
from logreg_grader.report.tables import CsvFile
from logreg_grader.store import database, rubric
from logreg_grader.store.manual import answers_to
from small_labs import work

SUMMED = {"compute_cost": solution("compute_cost").replace("np.mean", "np.sum")}


@pytest.fixture(scope="module")
def term(tmp_path_factory, pool):
    room = Classroom(tmp_path_factory.mktemp("reports"), pool)
    small_labs.set_up(room.course)
    first = {
        "good": work(written="Since $x^2$ is <script>large</script>."),
        "changed": work(right=1),
        "zero": work(right=0),
        "broken": "{",
        "=1+1": work(right=1),
    }
    room.grade(write_zip(room.folder / "1.zip", {f"{s}/a.ipynb": w for s, w in first.items()}))
    second = {"good/a.ipynb": work("lab2"), "changed/a.ipynb": work("lab2", right=1)}
    room.grade(write_zip(room.folder / "2.zip", second))
    with room.gradebook() as gradebook:
        gradebook.find_grade("test_triple_lab1", "lab1", "lab1", "changed").manual_score = 3
        for student, comment in [
            ("good", "**잘했어요** <3 $\\alpha$"),
            ("broken", "Send it again."),
        ]:
            gradebook.find_comment("double_lab1", "lab1", "lab1", student).manual_comment = comment
        gradebook.db.commit()
    room.publish()
    return room


def read(page):
    return " ".join(re.sub(r"<[^>]+>", " ", page.partition("<body>")[2] or page).split())


def unfolded(page):
    return read(re.sub(r"(?s)<details>.*?</details>", "", page))


def section(report, name):
    return read(
        "<" + report.partition(f'id="{name}"')[2].partition("<h2")[0].partition("<div popover")[0]
    )


def test_feedback_opens_with_what_was_lost_and_folds_what_passed(room):
    room.hand_in(solved(FIRST, SUMMED))
    room.grade()
    shown = unfolded(room.page())
    assert "np.sum(losses)" in shown
    assert re.search(r"compute_cost 0 / \d+ .*sum.*run check\(&#34;compute_cost", shown)
    assert "def sigmoid" not in shown
    assert "def sigmoid" in room.page()
    assert re.search(r"compute_cost 1 of 1 1 .*Is this a sum", section(room.report(), "teach"))
    assert not re.search(
        r"np\.mean\(losses|hidden_tests|Marking scheme|Model answer|src=|href=", room.page()
    )


def test_feedback_shows_titles_questions_and_comments(term):
    page = term.page("good")
    assert "16 of 20 points so far" in unfolded(page)
    assert "How to double 4 / 4 Your instructor 잘했어요 &lt;3 \u03b1" in unfolded(page)
    assert "<strong>잘했어요</strong>" in page
    assert re.search(r"Why does <math.*?>w<", page)
    assert "&lt;script&gt;large" in page
    assert "SECRET" not in page


def test_feedback_tells_of_changed_marks_missing_work_and_ungraded_work(term):
    assert "How to triple 3 / 4 Your instructor changed this mark." in unfolded(
        term.page("changed")
    )
    assert "All about lab2 missing This notebook was not handed in" in unfolded(term.page("zero"))
    assert re.search("not a mark of 0.*Send it again", unfolded(term.page("broken")))


def test_the_report_names_everyone_who_needs_attention(term):
    attention = section(term.report(), "attention")
    assert "Could not be graded (1) broken" in attention
    assert "No points (1) zero lab1: 0 of 10" in attention
    assert re.search(r"Missing work \(3\) =1\+1 lab2.*broken lab2.*zero lab2", attention)
    assert "good" not in attention


def test_the_report_ranks_exercises_by_who_lost_them(term):
    ranking = re.findall(r"(How to \w+ lab\d) (\d of \d)", section(term.report(), "teach"))
    assert ranking == [
        ("How to triple lab1", "3 of 4"),
        ("How to triple lab2", "1 of 2"),
        ("How to double lab1", "1 of 4"),
    ]


def test_slips_are_counted_by_kind_and_none_is_left_out():
    given = [("check.notebook-variable", name) for name in "XXy"]
    given += [("check.slip", name) for name in "ab"]
    summary = ExerciseSummary(Outline("lab", 1, "Lab"), "f")
    summary.diagnoses.update(Message(kind, (name,)) for kind, name in given)
    assert [(slip.arguments[0], n) for slip, n in summary.slips] == [("X", 3), ("a", 1), ("b", 1)]


def test_the_report_has_the_terms_totals_and_history(term):
    assert "changed 7 4 11 " in section(term.report(), "students")
    assert "broken not graded missing incomplete" in section(term.report(), "students")
    assert "changed lab1, triple_lab1: 0 → 3 changed in the formgrader" in section(
        term.report(), "history"
    )


def test_rubric_items_reach_students_only_when_sent_and_likeness_never(room):
    small_labs.set_up(room.course)
    files = {f"{name}/a.ipynb": work(written="For example, this.") for name in ("ann", "bo")}
    room.grade(write_zip(room.folder / "1.zip", files))
    course = Course(room.course)
    lab = course.assignments[0]
    cause, example = rubric.source_rubric(lab, lab.exercises[-1]).items
    with database.transaction(course.database) as db:
        for answer in (answers := answers_to(db, "lab1", "why_lab1")):
            judgement = rubric.Judgement(1, (example,), (cause,))
            rubric.give_mark(db, "lab1", "why_lab1", answer, judgement, "Marker")
        rubric.keep_near_identical(db, "lab1", "why_lab1", [answers])
    room.publish()
    assert re.search("2 of 2 .* 2 Missed: names the SECRET cause", section(room.report(), "teach"))
    assert re.search("nearly the same.*ann · bo", section(room.report(), "attention"))
    assert "SECRET" not in room.page("ann")

    with database.transaction(course.database) as db:
        rubric.send_items(db, lab, "why_lab1", True)
    room.publish()
    shown = unfolded(room.page("ann"))
    assert re.search("Missed: names the SECRET cause.* Earned: gives an example", shown)
    assert not re.search(r"model answer|nearly|\bbo\b|Marker", read(room.page("ann")))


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
    for shown in (room.page(), room.report(), (room.course / "marks.csv").read_text()):
        assert not re.search("LEAK|123457|1.2346", shown)


def test_the_csv_files_keep_their_columns(term):
    grades, marks = (read_csv(term.course / name) for name in ("grades.csv", "marks.csv"))
    assert ",".join(grades[0]) == "student,name,lab1,lab2,total,points_to_mark,status,notes"
    assert ",".join(marks[0]) == "student,notebook,exercise,points,max_points,status,hint"
    assert marks[0]["student"] == grades[0]["name"] == "'=1+1"


@given(st.lists(st.text('a=+-@;,\t\r\n" ', max_size=8), min_size=1, max_size=3))
def test_no_cell_is_a_formula_however_a_line_is_split(row):
    for delimiter in ",;\t":
        lines = io.StringIO(str(CsvFile(["id", *row])), newline="")
        cells = [cell for line in csv.reader(lines, delimiter=delimiter) for cell in line]
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)


def test_numbers_keep_their_digits():
    assert str(CsvFile([1234567.25, 100.0, 0.0, -0.00001])) == "1234567.25,100,0,0\r\n"


@given(st.text("ab 1.`\n-*_$<&\\'", max_size=20))
def test_the_short_cut_for_plain_text_changes_no_word(typed):
    assert read(text.markdown(typed).unescape()) == read(
        text.Markup(markup.to_html(typed)).unescape()
    )


@given(st.text("a `\n*<>[]()!$#&\\", max_size=20))
def test_a_students_text_stays_text_in_a_feedback_notebook(typed):
    parser = MarkdownIt()
    (block,) = parser.parse(text.fenced(typed))
    assert block.content == f"{typed}\n"
    (line,) = parser.parseInline(text.literal(typed))
    assert {token.type for token in line.children} <= {"text", "code_inline"}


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
