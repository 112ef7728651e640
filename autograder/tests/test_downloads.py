"""Recognising a download as a whole, and telling whose each file is."""

import io
import json
import zipfile
from contextlib import ExitStack

import pytest

from logreg_grader.errors import Refusal
from logreg_grader.platforms.download import read_download
from logreg_grader.platforms.registry import has_stable_id, may_be_group

LAB_1, LAB_2 = (
    json.dumps(
        {"cells": [{"metadata": {"nbgrader": {"grade_id": id_}}} for id_ in ("setup", name)]}
    )
    for name in "ab"
)
CANVAS = ["kim_101_5001_lab.ipynb", "de_la_cruz_LATE_102_5002_2_3_lab.ipynb"]
MOODLE = [f"{who}_assignsubmission_file/lab.ipynb" for who in ("Ann Lee_7", "Bo Ek_8")]
BLACKBOARD = [f"Lab_1_2027000{n}_attempt_2027-03-05-23-10-0{n}_lab.ipynb" for n in (1, 2)]
BRIGHTSPACE = [f"50{n}-77 - Ann Lee - Mar 3, 2027 905 AM/lab.ipynb" for n in (1, 2)]
CLASSES = {
    "canvas": (CANVAS, {"kim_101", "de_la_cruz_102"}),
    "moodle": (MOODLE, {"Ann Lee_7", "Bo Ek_8"}),
    "blackboard": (BLACKBOARD, {"20270001", "20270002"}),
    "brightspace": (BRIGHTSPACE, {"Ann Lee_501", "Ann Lee_502"}),
}


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(files, as_zip=True, platform=None):
        files = files if isinstance(files, dict) else dict.fromkeys(files, LAB_1)
        if as_zip:
            (source := tmp_path / "download.zip").write_bytes(zipped(files))
        else:
            zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(source := tmp_path / "download")
        with ExitStack() as stack:
            return read_download(source, tmp_path / "course", stack, platform)

    return read


def ids(download):
    return {student.id for student in download.uploads}


def under(folder, names):
    return [folder + name for name in names]


@pytest.mark.parametrize("as_zip", [True, False])
@pytest.mark.parametrize("wrapper", ["", "week 1/", "a/b/c/"])
@pytest.mark.parametrize("platform", CLASSES)
def test_a_class_is_found_in_any_wrapping(platform, wrapper, as_zip, read):
    names, expected = CLASSES[platform]
    strays = ["index.html", f"{wrapper}solution.ipynb"]
    download = read([*under(wrapper, names), *strays], as_zip)
    assert ids(download) == expected
    assert {student.platform for student in download.uploads} == {platform}
    assert sorted(download.unplaced) == sorted(strays)


@pytest.mark.parametrize("as_zip", [True, False])
@pytest.mark.parametrize("platform", CLASSES)
def test_several_downloads_in_one_folder_are_refused(platform, as_zip, read):
    names, expected = CLASSES[platform]
    files = under("monday/", names[:1]) + under("friday/", names[1:])
    with pytest.raises(Refusal, match=f"--platform {platform}"):
        read(files, as_zip)
    assert ids(read(files, as_zip, platform)) == expected


@pytest.mark.parametrize(
    "files",
    [
        ["class/ann/lab.ipynb", "class/bo/lab.ipynb"],
        ["x/class/ann/ann.ipynb", "x/class/bo/bo.ipynb", "readme.txt"],
        ["class/ann.ipynb", "class/bo.ipynb", "class/cy.ipynb"],
        [f"{week}/{who}/lab.ipynb" for week in ("week1", "week2") for who in ("ann", "bo")],
        [*(f"class/s{n}/lab.ipynb" for n in range(5)), "ann/lab.ipynb", "bo/lab.ipynb"],
        {f"class/{who}.zip": zipped({"lab.ipynb": LAB_1}) for who in ("ann", "bo")},
        {"week1/submissions.zip": zipped(dict.fromkeys(CANVAS, LAB_1))},
        [f"lab_1_2027000{n}_final.ipynb" for n in range(5)],
        ["ann_2027_1_lab.ipynb", "bo_2027_1_lab.ipynb"],
        ["ann/lab_1_2_final.ipynb"],
        ["ann/lab_1_2_final.ipynb", "bo/lab_1_2_final.ipynb"],
        [*CANVAS, *MOODLE],
        [*CANVAS, BLACKBOARD[0]],
        [*CANVAS, "emailed/lab.ipynb"],
        [*under("week1/", MOODLE), "ann/lab.ipynb", "bo/lab.ipynb", "cy/lab.ipynb"],
    ],
    ids=range(15),
)
def test_a_class_never_becomes_one_student(files, read):
    with pytest.raises(Refusal, match=r"--platform \w+"):
        read(files, as_zip=False)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["ann/lab.ipynb", "ann/lab (1).ipynb", "ann/lab-Copy1.ipynb", "ann/old/lab.ipynb"], "ann"),
        ({"ann/one/one.ipynb": LAB_1, "ann/two/two.ipynb": LAB_2}, "ann"),
        (["ann/a/lab.ipynb", "ann/a/.ipynb_checkpoints/lab-checkpoint.ipynb"], "ann"),
        (["ann/v1/lab.ipynb", "ann/v2/lab.ipynb", "bo/lab.ipynb"], "ann bo"),
        (["ann/lab_1_2_final.ipynb", "bo/lab.ipynb"], "ann bo"),
        ([f"ann/{MOODLE[0]}", "bo/lab.ipynb"], "ann bo"),
        (["kim_101/kim_101_5001_lab.ipynb"], "kim_101"),
        (["cs_101_7_ann/lab.ipynb", "cs_101_8_bo/lab.ipynb"], "cs_101_7_ann cs_101_8_bo"),
        ([*(f"ann/v{n}.ipynb" for n in range(9)), "bo/lab.ipynb"], "ann bo"),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("as_zip", [True, False])
def test_a_students_own_clutter_raises_no_doubt(files, expected, as_zip, read):
    assert ids(read(files, as_zip)) == set(expected.split())


def test_a_zip_may_wrap_a_folder_of_folders(read):
    files = ["term/class/ann/lab.ipynb", "term/class/bo/work/lab.ipynb", "term/list.txt"]
    assert ids(read(files)) == {"ann", "bo"}
    assert ids(read(files, platform="folders")) == {"ann", "bo"}


def test_with_platform_folders_each_top_folder_is_one_student(read):
    files = ["ann/v1/lab.ipynb", "ann/v2/lab.ipynb"]
    assert ids(read(files, as_zip=False, platform="folders")) == {"ann"}


def test_a_stated_platform_that_does_not_fit_is_refused(read):
    with pytest.raises(Refusal, match="no Moodle download"):
        read(CANVAS, platform="moodle")


def test_canvas_gives_order_lateness_and_the_name_to_return_under(read):
    download = read(
        [*CANVAS, "LATE_anon_aB3xZ_9007_work.zip", f"cy_103_5003_{BLACKBOARD[0]}"],
        platform="canvas",
    )
    assert [
        (s.platform_id, has_stable_id(s), u.number, u.late, u.file_name)
        for s, (u,) in download.uploads.items()
    ] == [
        ("101", True, 5001, False, "lab.ipynb"),
        ("102", True, 5002, True, "2_3_lab.ipynb"),
        ("anon_aB3xZ", False, 9007, True, "work.zip"),
        ("103", True, 5003, False, BLACKBOARD[0]),
    ]


@pytest.mark.parametrize("word", ["attempt", "poging", "시도"])
def test_blackboard_receipts_part_title_from_username(word, read):
    files = {}
    for user, day in [("s_kim", 1), ("s_kim", 2), ("s_lee", 1)]:
        attempt = f"Lab_1_{user}_{word}_2027-03-0{day}-09-00-00"
        files[f"{attempt}.txt"] = (
            f"Name: Jo (Joanna) {user[2:].title()} ({user})\r\nAssignment: Lab_1"
        )
        files[f"{attempt}_lab.ipynb"] = LAB_1
    assert {(s.id, s.name): [u.number for u in ups] for s, ups in read(files).uploads.items()} == {
        ("s_kim", "Jo (Joanna) Kim"): [20270301090000, 20270302090000],
        ("s_lee", "Jo (Joanna) Lee"): [20270301090000],
    }


@pytest.mark.parametrize(
    "files",
    [
        [BLACKBOARD[0], BLACKBOARD[0].replace("Lab_1", "Lab_2")],
        [BLACKBOARD[0], BLACKBOARD[1].replace("Lab_1", "Quiz")],
        [BRIGHTSPACE[0], BRIGHTSPACE[0].replace("-77", "-78")],
    ],
)
def test_two_assignments_unzipped_together_are_refused(files, read):
    with pytest.raises(Refusal, match="several assignments"):
        read(files)


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_attempts_are_one_student_in_order(joint, read):
    times = [
        "Mar 3, 2027 1205 AM",
        "Mar 3, 2027 905 AM",
        "Mar 3, 2027 1205 PM",
        "4 April 2027 0800",
    ]
    download = read([f"501-77 - Ann Lee - {time}{joint}a - b.ipynb" for time in times])
    ((student, uploads),) = download.uploads.items()
    assert (student.id, has_stable_id(student)) == ("Ann Lee_501", True)
    assert [u.number for u in uploads] == [
        20270303000500,
        20270303090500,
        20270303120500,
        20270404080000,
    ]
    assert {u.entry.path for u in uploads} == {"a - b.ipynb"}


def test_a_brightspace_group_is_one_whoever_hands_in(read):
    names = [f"9-77 - Team 2027 - {who} - Mar 3, 2027 905 AM/lab.ipynb" for who in ("Ann", "Bo")]
    (student,) = read(names).uploads
    assert (student.id, may_be_group(student)) == ("Team 2027_9", True)


def test_dates_in_another_language_are_refused_only_where_order_matters(read):
    attempts = [f"501-77 - Ann Lee - {day} mars 2027 905/lab.ipynb" for day in (3, 4)]
    assert ids(read(attempts[:1])) == {"Ann Lee_501"}
    with pytest.raises(Refusal, match="in order"):
        read(attempts)
