"""A platform's sheet as the roster."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logreg_grader.errors import Refusal
from logreg_grader.model import Student
from logreg_grader.platforms.registry import read_sheet

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab (55)
    Points Possible,,,,,20.00
"Kim, Min-jun",101,007,mk,A,
"Lee, Ann",102,008,ann,A,
"""
ENGLISH = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (submission)"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Zuletzt geändert"
ROWS = """
Participant 11,Ann O'Lee,a@example.org,Submitted for grading - 2 days 3 hours late - ,Team_12,,10.00,Yes,Monday
Participant 12,Bo Ek,b@example.org,Draft (not submitted) -  - ,Team 11,,10.00,Yes,Monday
Participant 13,Cy Oh,c@example.org,Submitted for grading - Extension granted until: 3 May 2027,Team 11,,10.00,Yes,Monday
Participant 14,Di Wu,d@example.org,No submission - Assignment is overdue by: 2 days,Default group,,10.00,Yes,-
"""


@pytest.fixture
def sheet(tmp_path):
    def sheet(text):
        (path := tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
        return read_sheet(path)

    return sheet


def names(sheet, name, platform="", platform_id=""):
    return [p.student.name for p in sheet.people_of(Student(name, name, platform, platform_id))]


def test_canvas_people_are_found_by_any_id_but_never_by_name(sheet):
    canvas = sheet(CANVAS)
    for folder in ("101", "007", "MK", "kimminjun_101"):
        assert names(canvas, folder) == ["Kim, Min-jun"]
    assert names(canvas, "renamed", "canvas", "101") == ["Kim, Min-jun"]
    assert names(canvas, "Kim, Min-jun") == names(canvas, "Kim", "moodle", "101") == []


def test_ids_that_two_people_share_are_refused(sheet):
    with pytest.raises(Refusal, match="fits both"):
        names(sheet(CANVAS.replace("008", "101")), "101")
    with pytest.raises(Refusal, match="same id"):
        sheet(CANVAS.replace("102", "101"))


@pytest.mark.parametrize("header", [ENGLISH, GERMAN])
def test_moodle_gives_ids_groups_drafts_and_lateness(header, sheet):
    moodle = sheet(header + ROWS)
    assert [(p.student.id, p.aliases, p.group, p.draft, p.late) for p in moodle.people] == [
        ("Ann OLee_11", ("a@example.org",), "Team_12", False, True),
        ("Bo Ek_12", ("b@example.org",), "Team 11", True, False),
        ("Cy Oh_13", ("c@example.org",), "Team 11", False, False),
        ("Di Wu_14", ("d@example.org",), "Default group", False, False),
    ]
    assert moodle.notes == []


@pytest.mark.parametrize("header", [ENGLISH, GERMAN, GERMAN.replace("Status", "Tila")])
def test_a_groups_work_is_its_members_and_nobody_elses(header, sheet):
    moodle = sheet(header + ROWS)
    assert names(moodle, "Team 11", "moodle", "11") == ["Bo Ek", "Cy Oh"]
    assert names(moodle, "Team 12", "moodle", "12") == ["Ann O'Lee"]
    assert names(moodle, "Default group", "moodle") == ["Di Wu"]
    assert names(moodle, "Team 13", "moodle", "13") == []


@pytest.mark.parametrize("folder", ["Ann OLee", "alee Ann OLee", "OLee, Ann", "Participant"])
def test_a_participant_needs_both_number_and_name(folder, sheet):
    moodle = sheet(ENGLISH + ROWS)
    assert names(moodle, folder, "moodle", "11") == ["Ann O'Lee"]
    assert names(moodle, folder, "moodle", "99") == []


def test_what_a_worksheet_cannot_tell_is_said(sheet):
    moodle = sheet("Tunniste,Nimi,Tila,Arvosana,Maksimi\nOsallistuja 1,Ann,Luonnos,,10.00\n")
    assert [note.id for note in moodle.notes] == ["platforms.no_status", "platforms.no_stable_id"]


def test_a_brightspace_sheet_is_refused_by_name(sheet):
    with pytest.raises(Refusal, match="Brightspace"):
        sheet("OrgDefinedId,Lab Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#1,,#\n")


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


@pytest.mark.parametrize("delimiter", ",;\t")
def test_blackboard_is_read_with_any_delimiter(delimiter, sheet):
    text = 'Last Name,First Name,Username,"Lab [Total Pts: 20 Score] |7"\nEk,Bo,bo_ek,\n'
    blackboard = sheet(text.replace(",", delimiter))
    assert names(blackboard, "bo_ek") == ["Bo Ek"]
    assert blackboard.column("lab", None).maximum == 20
