"""Filling Canvas and Moodle sheets."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom import FIRST, SECOND, Classroom, logreg, write_zip
from devtools.sample_class import solved
from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.platforms.registry import read_sheet
from logreg_grader.report.upload import fill

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab (55),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,20.00,(read only)
"김, 민준",101,007,mk,"A, B",{},88.5
"김, 민준",102,008,mk2,A,,
"Broken, File",103,009,bf,A,3.00,
"Absent, Always",104,010,aa,A,,
"""
MOODLE = """Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 101","Ann Lee",a@example.org,"Submitted, late",{},20.00,-
"Participant 999","No One",n@example.org,"No submission",,20.00,-
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory, pool):
    room = Classroom(tmp_path_factory.mktemp("upload"), pool)
    notebook = solved(FIRST)
    files = {f"s_{n}_1_lab.ipynb": notebook for n in (101, 102, 105)} | {"s_103_1_lab.ipynb": "{"}
    room.grade(write_zip(room.folder / "canvas.zip", files))
    room.grade(
        write_zip(
            room.folder / "moodle.zip", {"Ann Lee_101_assignsubmission_file/a.ipynb": notebook}
        )
    )
    for student, score in [("s_101", 7), ("Ann Lee_101", 2)]:
        room.mark_by_hand("why_weights_grow", 0.5, student)
        room.mark_by_hand("why_training_accuracy", score, student)
    return room


def filled(room, text, notebooks=(), provisional=False, column=None, out_of=None):
    path = room.folder / "sheet.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    sheet = read_sheet(path)
    fill(sheet, sheet.column(column, out_of), Course(room.course), notebooks, provisional)
    return sheet.table.to_bytes().decode()


def as_excel(text):
    out = io.StringIO()
    rows = [
        [f.replace(".", ",") if f[:1].isdigit() else f for f in row]
        for row in csv.reader(io.StringIO(text))
    ]
    csv.writer(out, delimiter=";").writerows([*rows[:2], [""] * 7, *rows[2:], []])
    return "\ufeff" + out.getvalue()


@pytest.mark.parametrize(
    "resave", [str, as_excel, "Grades,,,,,,\n\n".__add__, lambda t: t.rstrip("\n")]
)
@pytest.mark.parametrize(
    ("sheet", "grade"), [(CANVAS, "18.50"), (MOODLE, "17.50")], ids=["canvas", "moodle"]
)
def test_only_the_grade_changes(sheet, grade, resave, graded):
    assert filled(graded, resave(sheet.format(""))) == resave(sheet.format(grade))


def test_the_command_lists_everyone_it_left(graded):
    (sheet := graded.folder / "cli.csv").write_text(CANVAS.format(""), encoding="utf-8")
    shown = logreg("export", "--course", graded.course, "--sheet", sheet)
    for reason, who in [
        ("await marking", "(102)"),
        ("could not be graded", "(103)"),
        ("no submission", "(104)"),
        ("not in the sheet", "s_105"),
    ]:
        assert who in shown.partition(reason)[2].partition("\n\n")[0]
    assert (graded.course / "upload.csv").read_text(encoding="utf-8") == CANVAS.format("18.50")
    assert "would replace" in logreg(
        "export", "--course", graded.course, "--sheet", sheet, "--output", sheet, status=1
    )


def test_provisional_and_excused(graded):
    result = filled(graded, CANVAS.format("EX"), provisional=True)
    assert result == CANVAS.format("EX").replace("mk2,A,,", "mk2,A,17.00,")


def test_translated_moodle_headers(graded):
    sheet = "식별자,이름,상태,성적,최고 성적,수정\n참여자 101,Ann Lee,제출,{},20.00,-\n참여자 999,나,없음,,20.00,-\n"
    assert filled(graded, sheet.format("")) == sheet.format("17.50")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CANVAS.replace("Current Score", "Quiz (56)"), "--column"),
        (CANVAS.replace("20.00", ""), "--out-of"),
        (CANVAS.replace("20.00", "1.000"), "--out-of"),
        (CANVAS.replace(",10", ",90"), "No id"),
        (CANVAS.replace('"A, B"', "A, B"), "does not line up"),
        (CANVAS.encode("cp949"), "CSV UTF-8"),
        ("name,mark\nann,3\n", "neither"),
        ("", "neither"),
    ],
    ids=range(8),
)
def test_doubt_is_refused_with_its_cause(text, cause, graded):
    with pytest.raises(Refusal, match=cause):
        filled(graded, text)


def test_column_and_maximum_can_be_stated(graded):
    sheet = CANVAS.replace("Current Score", "Quiz (56)").replace("20.00", "")
    assert filled(graded, sheet.format(""), column="lab", out_of=200) == sheet.format("185.00")


def test_notebooks_from_different_weeks_must_be_named(room):
    for assignment in (FIRST, SECOND):
        room.grade(write_zip(room.folder / "submissions.zip", {"mk/a.ipynb": solved(assignment)}))
    with pytest.raises(Refusal, match="--notebook"):
        filled(room, CANVAS.format(""))
    assert filled(room, CANVAS.format(""), [SECOND.name], True) == CANVAS.format("17.00")
    assert filled(room, CANVAS.format(""), ["all"], True) == CANVAS.format("11.33")


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20),
    st.sampled_from(",;"),
)
def test_any_name_is_left_as_it_was(tmp_path_factory, name, delimiter):
    def text(grade):
        out = io.StringIO()
        csv.writer(out, delimiter=delimiter).writerows(
            [
                ["Student", "ID", "Section", "Lab (1)"],
                ["Points Possible", "", "", "10.0"],
                [name, "5", name, grade],
            ]
        )
        return out.getvalue().encode()

    (path := tmp_path_factory.getbasetemp() / "any.csv").write_bytes(text(""))
    sheet = read_sheet(path)
    sheet.set_grade(sheet.people[0], sheet.column(None, None), 2.5)
    assert sheet.table.to_bytes() == text("2.50")
