"""Downloads from Canvas and Moodle, and whatever else is in them."""

import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom import FIRST, SECOND, TRUST, logreg, read_csv, write_zip
from devtools.sample_class import blank, code_cell, hand_in, solved
from logreg_grader.errors import Refusal
from logreg_grader.platforms import entries
from logreg_grader.platforms.download import safe_id

RIGHT, SLIP = solved(FIRST), solved(FIRST, {"sigmoid": "def sigmoid(z):\n    return z"})


def totals(room):
    return {row["student"]: row["total"] for row in read_csv(room.course / "grades.csv")}


@pytest.mark.parametrize("wrapper", ["", "downloads/"])
def test_canvas(wrapper, room):
    inner = {
        "lab/notebooks/a.ipynb": RIGHT,
        "lab/notebooks/b.ipynb": solved(SECOND),
        "__MACOSX/._a.ipynb": "x",
    }
    files = {
        "김민준_101_9001_01_gradient_descent.ipynb": RIGHT,
        "김민준_102_9002_01_gradient_descent.ipynb": SLIP,
        "de_la_cruzana_LATE_103_9003_2_3_lab.ipynb": RIGHT,
        "twice_104_9999_lab.ipynb": RIGHT,
        "twice_104_10000_lab-1.ipynb": SLIP,
        "zipper_105_9005_work.zip": write_zip(room.folder / "inner.zip", inner).read_bytes(),
        "zipper_105_9006_notes.pdf": "%PDF",
        "typist_106_text.html": "<p>see attached</p>",
        "LATE_anon_aB3xZ_9007_lab.ipynb": RIGHT,
        "readme.txt": "stray",
    }
    room.grade(write_zip(room.folder / "canvas.zip", {wrapper + n: c for n, c in files.items()}))
    assert totals(room) == {
        "김민준_101": "85",
        "김민준_102": "77",
        "de_la_cruzana_103": "85",
        "twice_104": "77",
        "zipper_105": "170",
        "typist_106": "",
        "anon_aB3xZ": "85",
    }
    assert "late" in room.row("de_la_cruzana_103")["notes"]
    assert "late" in room.row("anon_aB3xZ")["notes"]
    assert "readme.txt" in room.report()
    assert "notes.pdf" in room.report()

    room.grade(write_zip(room.folder / "again.zip", {"newname_102_9900_lab.ipynb": RIGHT}))
    assert (len(totals(room)), totals(room)["김민준_102"]) == (7, "85")


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(joint, room):
    decomposed = unicodedata.normalize("NFD", "이 서연")
    files = {
        f"{decomposed}_7_assignsubmission_file{joint}01_lab.ipynb": RIGHT,
        f"이 서연_8_assignsubmission_file{joint}lab.ipynb": SLIP,
        f"이 서연_8_assignsubmission_onlinetext{joint}onlinetext.html": "hello",
        f"Zoë O'Neil, Jr._9_assignsubmission_file{joint}lab.ipynb": blank(FIRST),
    }
    room.grade(write_zip(room.folder / "moodle.zip", files))
    assert totals(room) == {"이 서연_7": "85", "이 서연_8": "77", "Zoë O'Neil, Jr._9": "0"}


def test_a_zipped_folder_of_folders(room):
    room.grade(
        write_zip(
            room.folder / "class (1).zip", {"class/a/x.ipynb": RIGHT, "class/b/x.ipynb": SLIP}
        )
    )
    assert totals(room) == {"a": "85", "b": "77"}


def test_archives_write_nothing_outside_the_course(room):
    escape = room.folder / "escaped.ipynb"
    files = {
        "../escaped.ipynb": RIGHT,
        str(escape): RIGHT,
        "a/../../escaped.ipynb": RIGHT,
        "..\\escaped.ipynb": RIGHT,
    }
    room.grade(write_zip(room.folder / "evil.zip", files))
    assert sorted(path.name for path in room.folder.iterdir()) == ["evil.zip", room.course.name]
    assert "../escaped.ipynb" in room.report()


def test_links_empty_folders_and_bad_zips_are_listed(room):
    real = room.hand_in(RIGHT)
    for student in ("link", "empty", "damaged", "bomb"):
        (room.submissions / student).mkdir()
    (room.submissions / "link" / "lab.ipynb").symlink_to(real)
    (room.submissions / "damaged" / "lab.zip").write_text("PK")
    write_zip(room.submissions / "bomb" / "lab.zip", {"lab.ipynb": " " * (60 << 20)})
    room.grade()
    for student, cause in [
        ("link", "a link"),
        ("empty", "no file"),
        ("damaged", "damaged zip"),
        ("bomb", "50 MB"),
    ]:
        assert room.row(student)["status"] == "not graded"
        assert cause in room.row(student)["notes"]


def test_oversized_downloads_are_refused(room, monkeypatch):
    with zipfile.ZipFile(room.folder / "vast.zip", "w") as archive:
        archive.writestr("a/x.ipynb", "")
        archive.filelist[0].file_size = 1 << 40
    with pytest.raises(Refusal, match="50 GB"):
        room.grade(room.folder / "vast.zip")
    monkeypatch.setattr(entries, "MAX_FILES", 3)
    with pytest.raises(Refusal, match="more than 3 files"):
        room.grade(write_zip(room.folder / "many.zip", {f"{n}/x.ipynb": "" for n in range(4)}))
    assert not room.course.exists()


def test_bad_arguments_get_one_sentence(room):
    path = room.hand_in(RIGHT)
    for source, cause in [
        (room.folder / "absent", "no folder"),
        (path, "neither a folder"),
        (path.parent, "name no student"),
    ]:
        assert cause in logreg("grade", source, "--course", room.course, *TRUST, status=1)
    assert "not a course" in logreg("export", "--course", room.course, status=1)
    assert not room.course.exists()


@given(st.text(min_size=1), st.text(min_size=1))
def test_ids_are_safe_and_keep_students_apart(name, other):
    assert not set(safe_id(name)) & set('<>"/\\&*\n')
    assert not safe_id(name).startswith(".")
    assert (safe_id(name) == safe_id(other)) == (name == other)


def test_a_scratch_notebook_beside_real_work_is_only_listed(room):
    room.hand_in(solved(SECOND), "other", SECOND)
    room.hand_in(RIGHT).parents[1].joinpath("Untitled.ipynb").write_text('{"cells": []}')
    room.grade()
    assert room.row()["total"] == "85"
    assert "Untitled.ipynb" in room.report()


def test_regrading_the_courses_own_copies_keeps_the_late_flag(room):
    room.grade(write_zip(room.folder / "canvas.zip", {"s_LATE_1_2_lab.ipynb": RIGHT}))
    for seconds in (15, 20):
        room.grade(room.course / "submitted", seconds=seconds)
        assert "late" in room.row("s_1")["notes"]


def test_a_scratch_copy_does_not_beat_the_real_notebook(room):
    scratch = {"cells": [code_cell("def sigmoid(z):\n    return z")]}
    room.grade(write_zip(room.folder / "c.zip", {"s_1_8_a.ipynb": RIGHT, "s_1_9_b.ipynb": scratch}))
    assert totals(room) == {"s_1": "85"}
    assert "Needing attention: 1" in room.report()


def test_an_old_download_undoes_neither_a_resubmission_nor_a_fix(room):
    old = write_zip(room.folder / "old.zip", {"s_1_10_a.ipynb": SLIP, "t_2_11_a.ipynb": SLIP})
    room.grade(old)
    room.grade(write_zip(room.folder / "new.zip", {"s_1_20_a.ipynb": RIGHT}))
    hand_in(room.course / "submitted", "t_2", FIRST.name, RIGHT)
    for source in (room.course / "submitted", old):
        room.grade(source)
        assert totals(room) == {"s_1": "85", "t_2": "85"}
    assert "Needing attention: 2" in room.report()


@pytest.mark.parametrize(
    "second", [solved(SECOND), blank(SECOND), "{"], ids=["solved", "blank", "broken"]
)
def test_a_blank_that_comes_with_the_next_notebook_wipes_nothing(second, room):
    room.grade(write_zip(room.folder / "c.zip", {"s_1_10_a.ipynb": RIGHT}))
    for number in (20, 30):
        resaved = {**blank(FIRST), "metadata": {"saved": number}}
        files = {f"s_1_{number}_a.ipynb": resaved, f"s_1_{number + 1}_{SECOND.name}.ipynb": second}
        room.grade(write_zip(room.folder / "c.zip", files))
        assert room.row("s_1")[FIRST.name] == "85"
