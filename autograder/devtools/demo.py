"""`make demo`: grade a made-up class that shows off slips, accidents and written answers."""

import codecs
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from devtools.references import assignments
from devtools.sample_class import Notebook, blank, code_cell, hand_in, place_of, solved, write_class
from devtools.written import type_in, written_answers
from logreg_grader.assignment import Assignment
from logreg_grader.sandbox import confine

LOGREG = Path(sys.executable).with_name("logreg")


def finished(assignment: Assignment, **answers: str) -> Notebook:
    """With the right code, and the shortest of the written answers."""
    curt = {name: min(texts, key=len) for name, texts in written_answers().items()}
    return solved(assignment, curt | answers)


def write_accidents(folder: Path) -> None:
    first, *others = assignments()
    name = first.name

    path = hand_in(folder, "renamed-file", name, finished(first))
    path.with_name(f"{name} (1).ipynb").write_bytes(codecs.BOM_UTF8 + path.read_bytes())
    hand_in(folder, "renamed-file", name, blank(first))

    endless = "def accuracy(y_true, y_pred):\n    while True:\n        pass"
    hand_in(folder, "endless-loop", name, finished(first, accuracy=endless))

    path = hand_in(folder, "cut-short", name, finished(first))
    path.write_bytes(path.read_bytes()[:5000])

    notebook = finished(first)
    del notebook["cells"][place_of(notebook, "check_predict")]
    notebook["cells"].insert(3, code_cell("%pip install pandas\n!ls"))
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    hand_in(folder, "다른-편집기", name, notebook)

    for student in ("renamed-file", "endless-loop", "cut-short", "다른-편집기"):
        for assignment in others:
            hand_in(folder, student, assignment.name, finished(assignment))


def write_written_answers(folder: Path) -> None:
    for assignment in assignments():
        for number, path in enumerate(sorted(folder.glob(f"*/{assignment.name}/*.ipynb"))):
            notebook = json.loads(path.read_bytes())
            for exercise in assignment.exercises:
                if answers := written_answers().get(exercise.name):
                    blank_cell = assignment.slots[exercise.slot].released
                    texts = [*answers, answers[0], blank_cell]
                    # Each student is good at some questions and poor at others.
                    text = texts[(number + exercise.slot) % len(texts)]
                    type_in(notebook["cells"][exercise.slot], text)
            path.write_text(json.dumps(notebook))


def main(folder: Path) -> int:
    shutil.rmtree(folder, ignore_errors=True)
    write_class(folder / "submissions", size=12, seed=4)
    write_written_answers(folder / "submissions")
    write_accidents(folder / "submissions")
    # These submissions are our own, so they may run unconfined where there is no other way.
    trust = ["--trusted"] if confine.obstacle() else []
    course = ["--course", str(folder / "course")]
    status = subprocess.call(
        [LOGREG, "grade", folder / "submissions", *course, "--seconds", "5", *trust]
    )
    if status == 0:
        command = shlex.join([os.path.relpath(LOGREG), "mark", *course])
        print(
            f"\nThis class is made up, and its written answers are model-written. "
            f"Try marking them:\n\n    {command}"
        )
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
