"""`make release`: regenerate the student notebooks and labkit's recorded results."""

import hashlib
from pathlib import Path

import nbformat

from devtools.recording import record
from devtools.references import assignments
from labkit.exercises import RECORDED
from logreg_grader.bundled_files import ROOT
from logreg_grader.files import write_whole
from logreg_grader.release import STAMP, stamp


def release_notebooks(folder: Path, saved_work: Path) -> None:
    for assignment in assignments():
        path = folder / f"{assignment.name}.ipynb"
        if path.exists() and _was_typed_into(path):
            typed = path.read_bytes()
            copy = saved_work / f"{path.stem}-{hashlib.sha256(typed).hexdigest()[:8]}.ipynb"
            write_whole(copy, typed)
            print(f"{path.name} had been typed into. That version is now {copy}")
        write_whole(path, assignment.release_text)


def _was_typed_into(path: Path) -> bool:
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError):
        return True
    return any(cell.metadata.get(STAMP) != stamp(cell.source) for cell in notebook.cells)


if __name__ == "__main__":
    release_notebooks(ROOT / "notebooks", ROOT / "saved-work")
    write_whole(RECORDED, record())
