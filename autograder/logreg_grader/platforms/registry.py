"""The platforms that are known, and what their ids are worth."""

from pathlib import Path

from logreg_grader.errors import Refusal
from logreg_grader.model import Student
from logreg_grader.platforms import blackboard, brightspace, canvas, moodle
from logreg_grader.platforms.base import Platform
from logreg_grader.platforms.sheet import Sheet
from logreg_grader.platforms.table import readings

# The strictest form first: Canvas's is so loose that the others' names often fit it too.
PLATFORMS: dict[str, Platform] = {
    "moodle": moodle,
    "brightspace": brightspace,
    "blackboard": blackboard,
    "canvas": canvas,
}
_SHEETS: list[type[Sheet]] = [canvas.CanvasSheet, blackboard.BlackboardSheet, moodle.MoodleSheet]


def read_sheet(path: Path) -> Sheet:
    for table in readings(path):
        brightspace.refuse_sheet(table)
        for kind in _SHEETS:
            if sheet := kind.recognise(table):
                return sheet
    raise Refusal(
        f"{path} is neither a Canvas grade sheet (columns Student, ID, ...), a Moodle grading "
        "worksheet (a first column of Participant 1, Participant 2, ...) nor a Blackboard one "
        "(columns Username, Lab [Total Pts: ...] |id)."
    )


def may_be_group(student: Student) -> bool:
    """Canvas hands in a group's work under one member's id, so that id is a person's."""
    if student.platform == "brightspace":
        return brightspace.SEPARATOR in student.name
    return student.platform == "moodle"


def has_stable_id(student: Student) -> bool:
    """Whether `platform_id` means this person in every assignment."""
    anonymous = student.platform == "canvas" and student.platform_id.startswith(canvas.ANONYMOUS)
    return bool(student.platform) and not anonymous and not may_be_group(student)
