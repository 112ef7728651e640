"""Courses made by earlier releases open whole.

fixtures/format1.zip holds a course made by a22deac, the two Canvas downloads that it graded, and its
handout. Its three students are made up. It has manual marks, comments and one resubmission.
"""

import zipfile
from pathlib import Path

import pytest

from classroom import TRUST, logreg, read_csv
from devtools import stock

FORMAT_1 = Path(__file__).with_name("fixtures") / "format1.zip"


def points(course):
    rows = read_csv(course / "marks.csv")
    return {(r["student"], r["exercise"]): (r["points"], r["max_points"]) for r in rows}


@pytest.mark.parametrize("regraded", [None, "course/submitted", "first.zip", "second.zip"])
def test_a_format_1_course_keeps_its_marks_and_comments(regraded, tmp_path):
    zipfile.ZipFile(FORMAT_1).extractall(tmp_path)
    course = tmp_path / "course"
    before = points(course), stock.scores(course)
    (course / "marks.csv").unlink()
    if regraded:
        # Another cap makes every notebook run again.
        logreg("grade", tmp_path / regraded, "--course", course, "--seconds", 20, *TRUST)
    logreg("export", "--course", course)
    assert (points(course), stock.scores(course)) == before
    page = (course / "feedback" / "sampleb_102.html").read_text(encoding="utf-8")
    assert "A comment worth 4: 잘했어요." in page
