"""Which files are graded, and as which notebook."""

import codecs
import json
import shlex
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom import TRUST, logreg, write_zip
from logreg_grader.errors import Doubt, Refusal
from logreg_grader.files import write_whole
from logreg_grader.platforms import entries
from logreg_grader.platforms.base import safe_id
from small_labs import blank, work

RIGHT, SLIP, LAB2, LAB3 = work(), work(right=1), work("lab2"), work("lab3")


def zipped(room, files):
    return write_zip(room.folder / "inner.zip", files).read_bytes()


def canvas(week, *hand_ins):
    """Students s_1, s_2 and so on, each with a list of files."""
    return {
        f"s_{student}_{week}{student}{place}_file{place}.ipynb": content
        for student, files in enumerate(hand_ins, 1)
        for place, content in enumerate(files)
    }


@pytest.mark.parametrize("wrapper", ["", "downloads/"])
def test_canvas(wrapper, term):
    inner = {"lab/a.ipynb": RIGHT, "lab/b.ipynb": LAB2, "__MACOSX/._a.ipynb": "x"}
    files = {
        "김민준_101_9001_lab1.ipynb": RIGHT,
        "김민준_102_9002_lab1.ipynb": SLIP,
        "de_la_cruzana_LATE_103_9003_2_3_lab.ipynb": RIGHT,
        "twice_104_9999_lab.ipynb": RIGHT,
        "twice_104_10000_lab-1.ipynb": SLIP,
        "zipper_105_9005_work.zip": zipped(term, inner),
        "zipper_105_9006_notes.pdf": "%PDF",
        "typist_106_text.html": "<p>see attached</p>",
        "LATE_anon_aB3xZ_9007_lab.ipynb": RIGHT,
        "readme.txt": "stray",
    }
    term.deliver("canvas.zip", {wrapper + name: content for name, content in files.items()})
    assert term.totals() == {
        "김민준_101": "8",
        "김민준_102": "4",
        "de_la_cruzana_103": "8",
        "twice_104": "4",
        "zipper_105": "8",
        "typist_106": "",
        "anon_aB3xZ": "8",
    }
    assert "late" in term.row("de_la_cruzana_103")["notes"]
    assert "late" in term.row("anon_aB3xZ")["notes"]
    assert all(name in term.report() for name in ("readme.txt", "notes.pdf", "lab/b.ipynb"))

    term.deliver("again.zip", {"newname_102_9900_lab.ipynb": RIGHT})
    assert (len(term.totals()), term.totals()["김민준_102"]) == (7, "8")


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(joint, term):
    decomposed = unicodedata.normalize("NFD", "이 서연")
    files = {
        f"{decomposed}_7_assignsubmission_file{joint}01_lab.ipynb": RIGHT,
        f"이 서연_8_assignsubmission_file{joint}lab.ipynb": SLIP,
        f"이 서연_8_assignsubmission_onlinetext{joint}onlinetext.html": "hello",
        f"Zoë O'Neil, Jr._9_assignsubmission_file{joint}lab.ipynb": blank(),
    }
    term.deliver("moodle.zip", files)
    assert term.totals() == {"이 서연_7": "8", "이 서연_8": "4", "Zoë O'Neil, Jr._9": "0"}


def test_a_notebook_is_known_by_its_content(term):
    notes = {f"notes{number}.txt": "text" for number in range(110)}
    files = {
        "a/lab1.ipynb의 사본": RIGHT,
        "b/homework.pdf": RIGHT,
        "c/lab": codecs.BOM_UTF8 + RIGHT.encode(),
        "d/lab2.ipynb": RIGHT,
        "e/work.zip": zipped(term, {**notes, "z.ipynb": RIGHT}),
        "f/lab.txt": RIGHT.encode("utf-16"),
    }
    term.deliver("class", files)
    assert term.totals("lab1") == dict.fromkeys("abcdef", "8")
    assert "105 more files" in term.report()


def test_archives_write_nothing_outside_the_course(term):
    names = [
        "../escaped.ipynb",
        str(term.folder / "escaped.ipynb"),
        "a/../../b.ipynb",
        "..\\c.ipynb",
    ]
    term.deliver("evil.zip", dict.fromkeys(names, RIGHT), platform="folders")
    assert sorted(path.name for path in term.folder.iterdir()) == ["evil.zip", term.course.name]
    assert "../escaped.ipynb" in term.report()


def test_files_that_cannot_be_graded_are_never_a_zero(term):
    folder = term.folder / "class"
    for student in ("link", "empty", "bomb"):
        (folder / student).mkdir(parents=True)
    (folder / "link" / "lab.ipynb").symlink_to(folder / "real" / "lab.ipynb")
    write_zip(folder / "bomb" / "lab.zip", {"lab.ipynb": " " * (60 << 20)})
    files = {
        "real/lab.ipynb": RIGHT,
        "real/Untitled.ipynb": '{"cells": []}',
        "damaged/lab.zip": "PK",
        "cut/original.ipynb": blank(),
        "cut/mine.ipynb": RIGHT[:-200],
        "foreign/a.ipynb": '{"cells": []}',
    }
    term.deliver("class", files)
    for student, cause in [
        ("link", "a link"),
        ("empty", "no file"),
        ("damaged", "damaged zip"),
        ("bomb", "50 MB"),
        ("cut", "cut short"),
        ("foreign", "not one of this course's"),
    ]:
        assert term.row(student)["status"] == "not graded"
        assert cause in term.row(student)["notes"]
    assert term.row("real")["status"] == "final"
    assert "Untitled.ipynb" in term.report()

    term.deliver("fixes", {"cut/lab.ipynb": SLIP})
    term.grade(folder)
    assert (term.row("cut")["total"], term.row("cut")["status"]) == ("4", "final")


def test_oversized_downloads_are_refused(room, monkeypatch):
    with zipfile.ZipFile(room.folder / "vast.zip", "w") as archive:
        archive.writestr("a/x.ipynb", "")
        archive.filelist[0].file_size = 1 << 40
    with pytest.raises(Refusal, match="50 GB"):
        room.grade(room.folder / "vast.zip")
    monkeypatch.setattr(entries, "MAX_FILES", 3)
    with pytest.raises(Refusal, match="more than 3 files"):
        room.deliver("many.zip", {f"{n}/x.ipynb": "" for n in range(4)})
    assert not room.course.exists()


def test_bad_arguments_get_one_sentence_and_make_no_course(room):
    write_whole(path := room.submissions / "s" / "essay.pdf", "%PDF")
    for arguments, cause in [
        ([room.folder / "absent"], "no folder"),
        ([path], "neither a folder"),
        ([path.parent], "name no student"),
        ([room.submissions, "--notebook", "nine"], "no notebook nine"),
        ([room.submissions], "essay.pdf is no notebook"),
    ]:
        assert cause in logreg("grade", *arguments, "--course", room.course, *TRUST, status=1)
    assert "not a course" in logreg("export", "--course", room.course, status=1)
    assert not room.course.exists()


@given(st.text(min_size=1), st.text(min_size=1))
def test_ids_are_safe_and_keep_students_apart(name, other):
    assert not set(safe_id(name)) & set('<>"/\\&*\n')
    assert not safe_id(name).startswith(".")
    assert (safe_id(name) == safe_id(other)) == (name == other)


def test_a_scratch_copy_does_not_beat_the_real_notebook(term):
    scratch = json.loads(RIGHT)
    del scratch["cells"][4:]
    term.deliver("c.zip", {"s_1_8_a.ipynb": RIGHT, "s_1_9_b.ipynb": scratch})
    assert term.totals() == {"s_1": "8"}
    assert "not b.ipynb" in term.row("s_1")["notes"]


ALL, BLANKS = [RIGHT, LAB2, LAB3], [blank("lab2"), blank("lab3")]


@pytest.mark.parametrize(
    ("hand_ins", "totals"),
    [
        pytest.param([[RIGHT, *BLANKS], [SLIP], [blank()]], "8,, 4,, 0,,", id="one notebook"),
        pytest.param([[RIGHT, LAB2], [RIGHT], ["%PDF"]], "8,, 8,, not graded,,", id="one early"),
        pytest.param([ALL, ALL[:2], [RIGHT, BLANKS[0], LAB3]], "8,8,8 8,8, 8,0,8", id="all"),
        pytest.param([[blank(), *BLANKS]], "0,0,0", id="all blank"),
    ],
)
def test_the_plain_cases_need_no_option(hand_ins, totals, term):
    for _ in range(2):
        term.deliver("class.zip", canvas(1, *hand_ins))
        rows = [term.row(student) for student in term.totals()]
        assert " ".join(f"{r['lab1']},{r['lab2']},{r['lab3']}" for r in rows) == totals


@pytest.mark.parametrize(
    "hand_ins",
    [
        [[LAB2], [LAB3]],
        [[RIGHT, LAB2], [SLIP, LAB2], [LAB2]],
        [ALL, ALL],
        [["%PDF"], [RIGHT, LAB2]],
    ],
    ids=["split", "whole folders", "all in week 2", "half"],
)
def test_doubt_changes_nothing(hand_ins, term):
    term.deliver("week1.zip", canvas(1, [SLIP], [RIGHT]))
    before = term.files()
    with pytest.raises(Doubt):
        term.deliver("week2.zip", canvas(2, *hand_ins))
    with pytest.raises(Doubt, match="No file in it is lab3"):
        term.deliver("week1.zip", canvas(1, [SLIP], [RIGHT]), "lab3")
    assert term.files() == before


def test_doubt_prints_a_command_that_works(term):
    download = write_zip(term.folder / "week 2.zip", canvas(2, [RIGHT, LAB2], [SLIP, LAB2], [LAB2]))
    before = term.files()
    said = logreg("grade", download, "--course", term.course, *TRUST, status=1)
    assert term.files() == before
    command = next(line for line in said.splitlines() if line.startswith("  logreg"))
    assert "is work on lab1" in logreg(*shlex.split(command)[1:])
    assert (set(term.totals("lab1").values()), set(term.totals("lab2").values())) == ({""}, {"8"})


def test_work_that_came_along_changes_nothing_and_counts_in_its_own_week(term):
    term.deliver("week1.zip", {"a_1_10_x.ipynb": SLIP, "b_LATE_2_11_x.ipynb": RIGHT})
    pasted = json.loads(LAB2)
    pasted["cells"] += [
        {"cell_type": "code", "source": cell["source"], "metadata": {}}
        for cell in json.loads(RIGHT)["cells"]
        if cell["source"].startswith("def ")
    ]
    whole = zipped(term, {"1.ipynb": SLIP, "2.ipynb": LAB2, "3.ipynb": blank("lab3")})
    files = {"a_1_20_x.ipynb": pasted, "b_2_21_x.zip": whole, "c_3_22_x.ipynb": LAB2}
    term.deliver("week2.zip", files | {"c_3_23_early.ipynb": LAB3})
    assert term.totals("lab1") == {"a_1": "4", "b_2": "8", "c_3": ""}
    assert set(term.totals("lab3").values()) == {""}
    assert "late" in term.row("b_2")["notes"]
    assert "early.ipynb is work on lab3" in term.said

    term.deliver("week3.zip", {"c_3_30_early.ipynb": LAB3})
    assert term.totals("lab3")["c_3"] == "8"
    assert "early.ipynb is work on" not in term.report()
    assert term.history() == []


def test_fixes_may_be_for_different_weeks_but_a_stray_is_no_fix(term):
    term.deliver("week1", {f"{student}/x.ipynb": SLIP for student in "abc"})
    week_2 = {"a/x.ipynb": work("lab2", 1), "b/x.ipynb": work("lab2", 1), "c/x.ipynb": RIGHT}
    for _ in range(2):
        term.deliver("week2", week_2)
        assert term.totals() == {"a": "8", "b": "8", "c": "4"}
    for _ in range(2):
        term.deliver("fixes", {"a/x.ipynb": work(written=""), "b/x.ipynb": LAB2})
        assert term.totals() == {"a": "12", "b": "12", "c": "4"}


def test_a_blank_that_comes_with_other_notebooks_wipes_nothing(term):
    term.deliver("all.zip", canvas(1, ALL, ALL))
    term.deliver("all.zip", canvas(2, [blank(), work("lab2", 1)], [SLIP]))
    assert term.totals() == {"s_1": "20", "s_2": "20"}
    assert "for another file" in term.row("s_1")["notes"]


@pytest.mark.parametrize("damage", ["cut", "emptied", "fails", "layout"])
def test_an_unusable_source_blocks_only_itself(damage, term):
    term.deliver("week2.zip", canvas(2, [LAB2]))
    source = term.course / "source" / "lab2" / "lab2.ipynb"
    if damage == "layout":
        source.rename(source.with_name("problem1.ipynb"))
    else:
        text = source.read_text()
        damaged = {"cut": text[:-20], "emptied": "", "fails": text.replace("== 10", "== 11")}
        source.write_text(damaged[damage])
    term.deliver("week1.zip", canvas(1, [RIGHT]))
    assert term.totals() == {"s_1": "16"}
    assert "lab2" in term.said.partition("Sources that cannot be graded")[2]
    before = term.files()
    with pytest.raises(Refusal, match="Work on lab2 was not graded"):
        term.deliver("again.zip", canvas(3, [work("lab2", 1)]))
    assert term.files() == before
