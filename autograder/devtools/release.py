"""`make release`: record the checks, and regenerate all that lies in notebooks/ beside labkit."""

import hashlib
import shutil
import sys
from pathlib import Path

import nbformat

from devtools.references import assignments
from logreg_grader.assignment import CHECKS, Assignment
from logreg_grader.authoring import environment
from logreg_grader.authoring.checks import refresh
from logreg_grader.bundled_files import ROOT
from logreg_grader.files import write_whole
from logreg_grader.release import STAMP, stamp
from logreg_grader.sources import Sources


def release_into(folder: Path, assignment: Assignment, saved_work: Path) -> None:
    path = folder / f"{assignment.name}.ipynb"
    if path.exists() and _was_typed_into(path):
        typed = path.read_bytes()
        copy = saved_work / f"{path.stem}-{hashlib.sha256(typed).hexdigest()[:8]}.ipynb"
        write_whole(copy, typed)
        print(f"{path.name} had been typed into. That version is now {copy}")
    write_whole(path, assignment.release_text)
    shutil.rmtree(folder / CHECKS / assignment.name, ignore_errors=True)
    for name, content in assignment.public_files.items():
        write_whole(folder / name, content)


def _was_typed_into(path: Path) -> bool:
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError):
        return True
    return any(cell.metadata.get(STAMP) != stamp(cell.source) for cell in notebook.cells)


if __name__ == "__main__":
    write_whole(ROOT / "notebooks" / environment.PATH, environment.described())
    for each in Sources(assignments(), {}).named(sys.argv[1:] or ["all"]):
        refresh(each)
        release_into(ROOT / "notebooks", each, ROOT / "saved-work")
