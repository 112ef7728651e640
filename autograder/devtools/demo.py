"""`make demo`: grade a made-up class that shows off slips and accidents."""

import codecs
import shutil
import subprocess
import sys
from pathlib import Path

from devtools.references import assignments
from devtools.sample_class import blank, code_cell, hand_in, place_of, solved, write_class
from logreg_grader.sandbox import confine

LOGREG = Path(sys.executable).with_name("logreg")


def write_accidents(folder: Path) -> None:
    first, *others = assignments()
    name = first.name

    path = hand_in(folder, "renamed-file", name, solved(first))
    path.with_name(f"{name} (1).ipynb").write_bytes(codecs.BOM_UTF8 + path.read_bytes())
    hand_in(folder, "renamed-file", name, blank(first))

    endless = "def accuracy(y_true, y_pred):\n    while True:\n        pass"
    hand_in(folder, "endless-loop", name, solved(first, {"accuracy": endless}))

    path = hand_in(folder, "cut-short", name, solved(first))
    path.write_bytes(path.read_bytes()[:5000])

    notebook = solved(first)
    del notebook["cells"][place_of(notebook, "check_predict")]
    notebook["cells"].insert(3, code_cell("%pip install pandas\n!ls"))
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    hand_in(folder, "다른-편집기", name, notebook)

    for student in ("renamed-file", "endless-loop", "cut-short", "다른-편집기"):
        for assignment in others:
            hand_in(folder, student, assignment.name, solved(assignment))


def main(folder: Path) -> int:
    shutil.rmtree(folder, ignore_errors=True)
    write_class(folder / "submissions", size=12, seed=4)
    write_accidents(folder / "submissions")
    # These submissions are our own, so they may run unconfined where there is no other way.
    trust = ["--trusted"] if confine.obstacle() else []
    course = ["--course", str(folder / "course")]
    return subprocess.call(
        [LOGREG, "grade", folder / "submissions", *course, "--seconds", "5", *trust]
    )


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
