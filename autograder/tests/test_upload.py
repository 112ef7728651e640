"""Marks and feedback on their way back to a platform."""

import csv
import io
import zipfile
from pathlib import Path

import nbformat
import pytest

import small_labs
from classroom import Classroom, logreg, read_csv, write_zip
from importers import canvas_import, moodle_import
from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.platforms.registry import read_sheet
from logreg_grader.report.export import export_sheet
from small_labs import work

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
BLACKBOARD = """"Last Name","First Name","Username","Student ID","Total [Total Pts: up to 20 Score] |1","Lab [Total Pts: 20 Score] |7"
"Ek","Bo","bo_ek","2027001","","{}"
"One","No","no_one","2027002","",""
"""
ONE_STUDENT = "Student,ID,Section,Lab (55)\nPoints Possible,,,10.00\nKim,101,A,{}\n"


@pytest.fixture
def labs(room):
    small_labs.set_up(room.course)
    return room


@pytest.fixture(scope="module")
def graded(tmp_path_factory, pool):
    room = Classroom(tmp_path_factory.mktemp("upload"), pool)
    small_labs.set_up(room.course)
    attempt = "Lab_bo_ek_attempt_2027-03-05-09-00-00"
    for files in [
        {
            "s_101_1_lab.ipynb": work(),
            "s_102_2_lab.ipynb": work(written="Because."),
            "s_103_3_lab.ipynb": "{",
            "s_105_5_lab.ipynb": work(),
        },
        {"Ann Lee_101_assignsubmission_file/a.ipynb": work()},
        {f"{attempt}_a.ipynb": work(), f"{attempt}.txt": "Name: Bo Ek (bo_ek)"},
    ]:
        deliver(room, files)
    return room


def deliver(room, files):
    room.grade(write_zip(room.folder / "download.zip", files))


def export(room, text, notebooks=(), column=None, out_of=None, **options):
    """The filled sheet, and the lists that the instructor is shown."""
    path, target = room.folder / "sheet.csv", room.course / "upload.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    sheet = read_sheet(path)
    chosen = sheet.column(column, out_of)
    done = export_sheet(Course(room.course), sheet, chosen, target, notebooks, **options)
    return target.read_bytes().decode(), {k: v for k, v in done.filling.lists.items() if v}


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
@pytest.mark.parametrize("sheet", [CANVAS, MOODLE, BLACKBOARD], ids=["canvas", "moodle", "bb"])
def test_only_the_grade_changes(sheet, resave, graded):
    assert export(graded, resave(sheet.format("")))[0] == resave(sheet.format("16.00"))


def test_blackboards_placeholder_is_no_grade_and_it_gets_no_stale_zip(graded):
    export(graded, CANVAS.format(""))
    assert export(graded, BLACKBOARD.format("Needs Grading"))[0] == BLACKBOARD.format("16.00")
    assert not (graded.course / "return.zip").exists()
    assert "kept" in export(graded, BLACKBOARD.format("Needs Grading(3.00)"))[1]


def test_the_command_lists_everyone_it_left(graded):
    (sheet := graded.folder / "cli.csv").write_text(CANVAS.format("0.00"), encoding="utf-8")
    shown = logreg("export", "--course", graded.course, "--sheet", sheet)
    for reason, who in [
        ("--overwrite", "(101): 0.00, where ours is 16"),
        ("await marking", "(102)"),
        ("could not be graded", "(103)"),
        ("no submission", "(104)"),
        ("not in the sheet", "s_105"),
    ]:
        assert who in shown.partition(reason)[2].partition("\n\n")[0]
    assert (graded.course / "upload.csv").read_bytes() == sheet.read_bytes()
    assert "return.zip, the feedback for 3 students" in shown
    assert "would replace" in logreg(
        "export", "--course", graded.course, "--sheet", sheet, "--output", sheet, status=1
    )


def test_provisional_and_excused(graded):
    result, _ = export(graded, CANVAS.format("EX"), provisional=True, overwrite=True)
    assert result == CANVAS.format("EX").replace("mk2,A,,", "mk2,A,16.00,")


def test_translated_moodle_headers(graded):
    sheet = "식별자,이름,상태,성적,최고 성적,수정\n참여자 101,Ann Lee,제출,{},20.00,-\n참여자 999,나,없음,,20.00,-\n"
    assert export(graded, sheet.format(""))[0] == sheet.format("16.00")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CANVAS.replace("Current Score", "Quiz (56)"), "--column"),
        (CANVAS.replace("20.00", ""), "--out-of"),
        (CANVAS.replace("20.00", "1.000"), "--out-of"),
        ("Student,ID,Lab (1)\nPoints Possible,,5\nStranger,900,\n", "No id"),
        (CANVAS.replace('"A, B"', "A, B"), "does not line up"),
        (CANVAS.encode("cp949"), "CSV UTF-8"),
        ("name,mark\nann,3\n", "neither"),
        ("", "neither"),
    ],
    ids=range(8),
)
def test_doubt_is_refused_with_its_cause(text, cause, graded):
    with pytest.raises(Refusal, match=cause):
        export(graded, text)
    graded.publish()
    assert "Stranger" not in graded.report()


def test_column_and_maximum_can_be_stated(graded):
    sheet = CANVAS.replace("Current Score", "Quiz (56)").replace("20.00", "")
    assert export(graded, sheet.format(""), column="lab", out_of=200)[0] == sheet.format("160.00")


def test_our_grades_are_updated_and_a_persons_are_kept(labs):
    def exported(shown, **options):
        text, lists = export(labs, ONE_STUDENT.format(shown), **options)
        return text.splitlines()[-1].rpartition(",")[2], *lists

    deliver(labs, {"kim_101_1_a.ipynb": work(right=0)})
    assert exported("0.00") == ("0.00",)
    deliver(labs, {"kim_101_2_a.ipynb": work(right=1)})
    assert exported("0.00") == ("0.00", "kept"), "it agreed with ours, but a person entered it"
    assert exported("") == ("4.00",)
    deliver(labs, {"kim_101_3_a.ipynb": work(right=2)})
    assert exported("") == ("8.00",)
    assert exported("4") == ("8.00", "updated"), "the later file was never uploaded"
    assert exported("8.00") == ("8.00",)
    assert exported("4.00") == ("4.00", "kept"), "a person went back to our earlier grade"
    assert exported("see me") == ("see me", "kept")
    assert exported("4.00", overwrite=True) == ("8.00", "overwritten")


def test_a_grade_that_moodle_has_rounded_is_still_ours(labs):
    sheet = MOODLE.replace("20.00", "7")
    deliver(labs, {"Ann Lee_101_assignsubmission_file/a.ipynb": work(right=1)})
    assert export(labs, sheet.format(""))[0] == sheet.format("2.80")
    deliver(labs, {"Ann Lee_101_assignsubmission_file/a.ipynb": work(right=2)})
    assert export(labs, sheet.format("3"))[0] == sheet.format("5.60")
    assert export(labs, sheet.format("5"))[0] == sheet.format("5")


def test_a_format_1_upload_is_ours_only_where_it_holds_our_marks(room):
    zipfile.ZipFile(Path(__file__).with_name("fixtures") / "format1.zip").extractall(room.folder)
    room.course, name = room.folder / "course", "01_gradient_descent"
    sheet = "Student,ID,Lab (1)\nPoints Possible,,10.00\nA,101,{}\nB,102,0.00\n"
    (room.course / "upload.csv").write_text(sheet.format("9.95"))
    room.publish()
    with room.gradebook() as gradebook:
        gradebook.find_grade("why_weights_grow", name, name, "samplea_101").manual_score = 1
        gradebook.db.commit()
    assert export(room, sheet.format("9.95"), [name])[0] == sheet.format("9.25")
    attachments = {101: {5001: "one.ipynb"}, 102: {5004: "one.ipynb"}}
    shown = canvas_import(room.course / "return.zip", attachments)
    assert b"entered your grade by hand" in shown[102]["one.ipynb"]
    assert b"entered your grade by hand" not in shown[101]["one.ipynb"]


def test_only_what_was_due_counts(labs):
    sheet = ONE_STUDENT.format("")
    deliver(labs, {"kim_101_1_a.ipynb": work("lab1")})
    assert export(labs, sheet, ["all"])[0] == ONE_STUDENT.format("8.00")
    with pytest.raises(Refusal, match="lab2 has been due"):
        export(labs, sheet, ["lab2"])
    deliver(labs, {"kim_101_2_a.ipynb": work("lab2", right=1)})
    with pytest.raises(Refusal, match="--notebook"):
        export(labs, sheet)
    assert export(labs, sheet, ["lab2"])[0] == ONE_STUDENT.format("4.00")
    assert export(labs, sheet, ["all"])[0] == ONE_STUDENT.format("6.00")


def test_canvas_shows_each_student_this_labs_feedback_as_a_file_that_opens(labs):
    def week(lab, first):
        inner = write_zip(labs.folder / "inner.zip", {"a.ipynb": work(lab, right=0)}).read_bytes()
        return {
            f"kim_101_{first}_2_3_lab.ipynb": work(lab, right=1, written="```\n<img src=x>"),
            f"lee_102_{first + 1}_work.ZIP": inner,
            f"oh_103_{first + 2}_lab.pdf": "%PDF",
        }

    deliver(labs, week("lab1", 10))
    deliver(labs, week("lab2", 20))
    _, lists = export(labs, CANVAS.format(""), ["lab2"])
    attachments = {101: {20: "2_3_lab.ipynb"}, 102: {21: "work.ZIP"}, 103: {22: "lab.pdf"}}
    shown = canvas_import(labs.course / "return.zip", attachments)
    notebook = nbformat.reads(shown[101]["2_3_lab.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    page = zipfile.ZipFile(io.BytesIO(shown[102]["work.ZIP"])).read("feedback.html").decode()
    assert "**4 of 10 points so far**" in notebook.cells[0].source
    assert "<b>0</b> of 10 points" in page
    for text in (notebook.cells[0].source, page):
        assert "All about lab2" in text
        assert "lab1" not in text and "SECRET" not in text
    assert shown.keys() == {101, 102}
    assert lists["not_returned"] == ["Broken, File (103): feedback/oh_103.html"]


def test_each_moodle_worksheet_gets_its_own_lab(labs):
    def worksheet(number, grade=""):
        return MOODLE.replace("101", str(number)).replace("999", str(number + 1)).format(grade)

    deliver(labs, {"Ann Lee_10_assignsubmission_file/a.ipynb": work("lab1")})
    assert export(labs, worksheet(10))[0] == worksheet(10, "16.00")
    with pytest.raises(Refusal, match="--notebook"):
        export(labs, worksheet(20))
    deliver(labs, {"Ann Lee_20_assignsubmission_file/a.ipynb": work("lab2", right=1)})
    assert export(labs, worksheet(20))[0] == worksheet(20, "8.00")
    (page,) = moodle_import(labs.course / "return.zip", {20, 21})[20].values()
    assert b"All about lab2" in page and b"lab1" not in page
    rows = read_csv(labs.course / "grades.csv")
    assert {row["name"]: row["total"] for row in rows} == {"Ann Lee": "12", "No One": ""}
    assert len(list((labs.course / "feedback").iterdir())) == 2


def test_a_groups_marks_and_feedback_go_to_its_members_alone(labs):
    folder = "Team {0}_{0}_assignsubmission_file/a.ipynb".format
    deliver(labs, {folder(11): work(right=2), folder(12): work(right=1)})
    sheet = """Identifier,Full name,Status,Group,Grade,Maximum Grade
Participant 11,Ann_Lee 2,Submitted for grading,Team 12,{},10.00
Participant 12,Bo Ek,No submission,Team 13,,10.00
Participant 13,Cy Oh,Draft (not submitted),Team 11,{},10.00
Participant 14,Di Wu,Draft (not submitted),Team 11,{},10.00
"""
    assert export(labs, sheet.format("", "", ""))[0] == sheet.format("4.00", "8.00", "8.00")
    shown = moodle_import(labs.course / "return.zip", {11, 12, 13, 14})
    assert shown.keys() == {11, 13, 14}
    assert b"Feedback for Di Wu</h1>" in shown[14]["feedback.html"]
    assert b"<b>4</b> of 10" in shown[11]["feedback.html"]
