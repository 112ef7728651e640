"""Attempts are kept in order, and one person is one student."""

import os
import time

import pytest

from classroom import TRUST, logreg, write_zip
from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.platforms.registry import read_sheet
from logreg_grader.store.attempts import attempts_of
from small_labs import work

RIGHT, SLIP, WRONG = work(), work(right=1), work(right=0)
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (1)
    Points Possible,,,,,10
"Kim, Ann",103,2027001,ann,S,
"Kim, Ann",104,2027002,ann2,S,
"Lee, Bo",105,2027003,bo,S,
"""


def sheet(room, text):
    (room.folder / "sheet.csv").write_text(text, encoding="utf-8")
    return room.folder / "sheet.csv"


def worksheet(room, *rows):
    lines = ["Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade"]
    lines += [f"Participant {row},,10.00" for row in rows]
    return sheet(room, "\n".join(lines))


def test_a_file_seen_before_or_an_older_one_displaces_nothing(term):
    week_1 = {"a_1_20_x.ipynb": SLIP, "b_LATE_2_21_x.ipynb": SLIP}
    term.deliver("week1.zip", week_1)
    term.deliver("emailed", {"a_1/x.ipynb": RIGHT})
    (term.course / "submitted/b_2/lab1/lab1.ipynb").write_text(RIGHT)
    term.grade(term.course / "submitted")
    for name, files in [("week1.zip", week_1), ("older.zip", {"a_1_10_x.ipynb": WRONG})]:
        term.deliver(name, files)
        assert term.totals() == {"a_1": "8", "b_2": "8"}
        assert "still counts" in term.said
    assert "late" in term.row("b_2")["notes"]
    assert term.history() == [(s, "triple_lab1", 0, 4, "new work") for s in ("a_1", "b_2")]
    assert (term.course / "submitted/a_1/lab1/lab1.ipynb").read_text() == RIGHT
    assert [path.read_text() for path in (term.course / "superseded/a_1").iterdir()] == [SLIP]


def test_a_student_may_go_back_to_an_earlier_file_on_the_platform(term):
    for number, notebook, total in [
        (1, RIGHT, "8"),
        (2, SLIP, "4"),
        (3, RIGHT, "8"),
        (2, SLIP, "8"),
    ]:
        term.deliver("c.zip", {f"a_1_{number}_x.ipynb": notebook})
        assert term.totals() == {"a_1": total}


def test_without_upload_numbers_a_files_date_gives_the_order(term):
    term.deliver("new", {"a/x.ipynb": RIGHT})
    (old := term.folder / "old/a").mkdir(parents=True)
    (old / "x.ipynb").write_text(SLIP)
    os.utime(old / "x.ipynb", (1e9, 1e9))
    term.grade(old.parent)
    assert term.totals() == {"a": "8"}


def test_the_later_of_two_attempts_in_one_download_counts(term):
    days = {"Mar 3, 2027 1205 PM": work(written="More answers."), "Mar 4, 2027 905 AM": SLIP}
    term.deliver("b.zip", {f"501-77 - A Student - {day}/x.ipynb": n for day, n in days.items()})
    assert list(term.totals().values()) == ["4"]


def test_a_broken_resubmission_keeps_the_earlier_marks_and_says_so(term):
    term.deliver("class", {"s/lab1.ipynb": RIGHT})
    term.deliver("class", {"s/lab1.ipynb": "{"})
    assert term.totals() == {"s": "8"}
    assert "for another file" in term.row()["notes"]
    assert "cut short" in term.row()["notes"]


def test_the_instructor_chooses_an_attempt(term):
    term.deliver("one.zip", {"a_1_10_first.ipynb": work(written="First thoughts.")})
    term.mark_by_hand("why_lab1", 2, "a_1", "lab1")
    later = {"a_1_20_second.ipynb": SLIP}
    term.deliver("two.zip", later)
    command = ["attempts", "1", "--course", term.course, *TRUST]
    assert "2 (counts): second.ipynb, in two.zip" in logreg(*command)
    assert "only 2 attempts" in logreg(*command, "--use", 3, status=1)
    said = logreg(*command, "--use", 1)
    assert "a_1, lab1: 4 -> 10" in said
    assert "why_lab1: 0 -> 2 (your choice of attempt)" in said
    term.deliver("two.zip", later)
    term.grade(term.course / "submitted")
    assert term.totals() == {"a_1": "10"}
    term.deliver("three.zip", {"a_1_30_third.ipynb": WRONG})
    assert term.totals() == {"a_1": "0"}


@pytest.mark.parametrize("folder", ["c_103", "103"])
@pytest.mark.parametrize("folder_first", [True, False])
def test_a_folder_and_a_canvas_id_are_one_student(folder, folder_first, term):
    steps = [
        ("emailed", {f"{folder}/x.ipynb": RIGHT}),
        ("c.zip", {"c_103_1_x.ipynb": work("lab2")}),
    ]
    for name, files in steps if folder_first else reversed(steps):
        term.deliver(name, files)
    assert list(term.totals().values()) == ["16"]


def test_the_sheet_is_the_roster_and_a_name_joins_nobody(term):
    files = {"ann/x.ipynb": RIGHT, "Kim, Ann/x.ipynb": SLIP}
    term.deliver("class", files, roster=sheet(term, CANVAS))
    term.deliver("more", {"2027001/x.ipynb": work("lab2")})
    assert term.totals() == {"ann": "16", "Kim, Ann": "4", "kimann_104": "", "leebo_105": ""}
    assert term.row("ann")["name"] == "Kim, Ann"
    assert (term.row("leebo_105")["lab1"], term.row("leebo_105")["name"]) == ("", "Lee, Bo")


def test_a_folder_that_fits_two_people_is_refused(term):
    before = term.files()
    with pytest.raises(Refusal, match="fits both"):
        term.deliver(
            "class", {"104/x.ipynb": RIGHT}, roster=sheet(term, CANVAS.replace("2027001", "104"))
        )
    assert term.files() == before


def test_students_who_were_stored_apart_are_joined_with_all_their_marks(term):
    term.deliver("c.zip", {"kim_103_1_x.ipynb": work(right=1, written="Old.")})
    term.deliver("c2.zip", {"kim_103_2_x.ipynb": work("lab3")})
    term.mark_by_hand("why_lab1", 1, "kim_103", "lab1", comment="On Canvas.")
    term.mark_by_hand("test_double_lab1", 3, "kim_103", "lab1")
    term.deliver("lab1", {"ann/x.ipynb": work(written="New.")})
    term.deliver("lab2", {"ann/x.ipynb": work("lab2", written="Only here.")})
    term.mark_by_hand("why_lab1", 2, "ann", "lab1", comment="By e-mail.")
    term.mark_by_hand("why_lab2", 1.5, "ann", "lab2")

    student, *_ = Course(term.course).enrol(read_sheet(sheet(term, CANVAS)))
    Course(term.course).require_graded_sources()
    term.publish()
    assert [term.row(student)[lab] for lab in ("lab1", "lab2", "lab3")] == ["9", "9.5", "8"]
    assert len(term.totals()) == 3
    assert "On Canvas." in term.page(student)
    assert "By e-mail." in term.page(student)
    assert [path.name for path in (term.course / "submitted").iterdir()] == [student]
    assert term.grade(term.course / "submitted").graded == 0

    logreg("attempts", "ann", "--course", term.course, "--notebook", "lab1", "--use", 1, *TRUST)
    assert term.row(student)["lab1"] == "4"


def test_moodles_changing_ids_are_joined_by_the_worksheets(term):
    for lab, number, status in [
        ("lab1", 10, "Draft (not submitted)"),
        ("lab2", 20, "Submitted for grading - 2 days late"),
    ]:
        files = {
            f"Ann Kim_{number + n}_assignsubmission_file/x.ipynb": work(lab, n) for n in (1, 2)
        }
        rows = [
            f"{number + 1},Ann Kim,a@example.org,{status},",
            f"{number + 2},Ann Kim,b@example.org,Submitted for grading,",
        ]
        term.deliver(f"{lab}.zip", files, roster=worksheet(term, *rows))
    assert term.totals() == {"Ann Kim_11": "8", "Ann Kim_12": "16"}
    assert "lab1: This is a draft" in term.row("Ann Kim_11")["notes"]
    assert "lab2: Flagged as late" in term.row("Ann Kim_11")["notes"]
    assert "late" not in term.row("Ann Kim_12")["notes"]


def test_namesakes_are_joined_only_when_the_instructor_says_so(term):
    for number, lab in enumerate(["lab1", "lab2"], 1):
        term.deliver(f"{lab}.zip", {f"Ann_{number}_assignsubmission_file/x.ipynb": work(lab)})
    assert "Ann_1, Ann_2" in term.said
    logreg("join", "Ann_1", "Ann_2", "--course", term.course)
    term.grade(term.folder / "lab2.zip")
    assert term.totals() == {"Ann_1": "16"}


def test_a_moodle_groups_marks_go_to_its_members_of_that_week(term):
    for lab, teams in [("lab1", "12 11 11"), ("lab2", "11 12 11")]:
        files = {f"Team {n}_{n}_assignsubmission_file/x.ipynb": work(lab, n - 10) for n in (11, 12)}
        first = 11 if lab == "lab1" else 21
        rows = [
            f"{first + place},{name},{name}@example.org,Submitted for grading,Team {team}"
            for place, (name, team) in enumerate(zip("ABC", teams.split(), strict=True))
        ]
        term.grade(write_zip(term.folder / "groups.zip", files), roster=worksheet(term, *rows))
    assert term.totals("lab1") == {"A_11": "8", "B_12": "4", "C_13": "4"}
    assert term.totals("lab2") == {"A_11": "4", "B_12": "8", "C_13": "4"}


def test_a_members_marks_change_on_record_with_their_group_or_their_own_work(term):
    def teams(*numbers):
        rows = (f"{n},S{n},{n}@example.org,Submitted,Team {t}" for n, t in enumerate(numbers, 1))
        return worksheet(term, *rows)

    folder = "Team {0}_{0}_assignsubmission_file/x.ipynb".format
    files = {folder(11): work(written="Ours."), folder(12): WRONG}
    term.deliver("groups.zip", files, roster=teams(11, 11, 11, 12))
    term.mark_by_hand("why_lab1", 2, "Team 11_11", "lab1")
    term.deliver("groups.zip", files, roster=teams(11, 11, 12, 12))
    assert "S3_3, lab1: 10 -> 0" in term.said
    assert ("S3_3", "why_lab1", 2, 0, "changed group") in term.history()

    fixes = {"S1_1/x.ipynb": work(right=1, written="Ours."), "S2_2/x.ipynb": work(written="Mine.")}
    seen, cause = len(term.history()), "their own work, in place of the group's"
    term.deliver("fixes", fixes)
    assert "S1_1, lab1: 10 -> 6" in term.said
    assert "set aside" in term.row("S2_2")["notes"]
    term.deliver("fixes", fixes)
    assert term.history()[seen:] == [
        ("S1_1", "triple_lab1", 4, 0, cause),
        ("S2_2", "why_lab1", 2, None, cause),
    ]


def test_a_download_shows_that_an_upload_is_older_than_a_correction_but_never_newer(term):
    term.deliver("emailed", {f"{student}/x.ipynb": RIGHT for student in ("a_1", "b_2", "c_3")})
    (download := term.folder / "canvas").mkdir()
    for name, notebook, days in [("a_1_7", SLIP, -3), ("b_2_8", SLIP, 1), ("c_3_9", RIGHT, -3)]:
        (path := download / f"{name}_x.ipynb").write_text(notebook)
        os.utime(path, (time.time() + days * 86400,) * 2)
    term.grade(download)
    assert term.totals() == {"a_1": "8", "b_2": "4", "c_3": "8"}
    assert [s for s, notes in term.totals("notes").items() if "may be later" in notes] == ["b_2"]
    assert Course(term.course).read(attempts_of, "c_3", "lab1").origin.attachment_id == 9
    logreg("attempts", "b_2", "--course", term.course, "--use", 2, *TRUST)
    assert "may be later" not in term.row("b_2")["notes"]


def test_an_id_that_an_earlier_sheet_gave_to_two_people_is_refused(term):
    roster = sheet(term, CANVAS.replace("2027001", "104"))
    term.deliver("c.zip", {"kim_104_1_x.ipynb": RIGHT}, roster=roster)
    before = term.files()
    with pytest.raises(Refusal, match="fits both"):
        term.deliver("fixes", {"104/x.ipynb": WRONG})
    assert term.files() == before


def test_known_usernames_show_where_a_blackboard_title_ends(term):
    header = "Last Name,First Name,Username,Lab [Total Pts: 10 Score] |7\n"
    roster = sheet(term, header + "Kim,J,j_kim,\nKim,S,kim,\nLee,J,j_lee,\n")
    name = "Lab_1_{}_attempt_2027-01-02-10-00-00_x.ipynb".format
    with pytest.raises(Refusal, match="both j_kim and kim"):
        term.deliver("b.zip", {name("j_kim"): RIGHT}, roster=roster)
    term.deliver("b.zip", {name("j_kim"): RIGHT, name("j_lee"): SLIP}, roster=roster)
    assert term.totals() == {"j_kim": "8", "j_lee": "4", "kim": ""}
    with pytest.raises(Refusal, match="both j_kim and kim"):
        term.deliver("b.zip", {name("j_kim"): work("lab2")})
