"""The handout as one notebook, whose folded first code cell holds labkit, the checks and the data."""

import base64
import copy
import inspect
from pathlib import Path

import nbformat

from logreg_grader.assignment import Assignment
from logreg_grader.authoring.environment import labkit_for_students
from logreg_grader.authoring.handout import zipped
from logreg_grader.authoring.unpack import unpack_labkit
from logreg_grader.errors import Refusal, Unreadable
from logreg_grader.files import MB
from logreg_grader.release import STAMP, stamp
from logreg_grader.repair.read import read_cells

MAX_PACKED_MB = 3
# Each editor has its own word for a folded cell: JupyterLab and VS Code, Colab, Kaggle.
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form", "_kg_hide-input": True}


def one_file(assignment: Assignment) -> str:
    notebook = copy.deepcopy(assignment.released)
    for slot, cell in zip(assignment.slots, notebook.cells, strict=True):
        if slot.role == "loader":
            cell.source = _set_up_cell(assignment)
            cell.metadata.update({**_FOLDED, STAMP: stamp(cell.source)})
    return f"{nbformat.writes(notebook)}\n"


def _set_up_cell(assignment: Assignment) -> str:
    packed = zipped(labkit_for_students() | assignment.public_files)
    if len(packed) > MAX_PACKED_MB * MB:
        raise Refusal(
            f"The files of {assignment.name} pack to more than {MAX_PACKED_MB} MB, which is too "
            "much for one notebook. Hand out a zip."
        )
    return (
        "# @title Set-up: run this cell first. It unpacks this notebook's checks and data.\n"
        "# labkit: there is nothing to read or change here.\n"
        f"{inspect.getsource(unpack_labkit)}\n\n"
        f'unpack_labkit("{base64.b64encode(packed).decode()}", {assignment.data_files!r})\n'
        "del unpack_labkit\nimport labkit\n\n"
        f"labkit.load({assignment.name!r}, labkit.__path__[0] + '/..')"
    )


def require_replaceable(path: Path) -> None:
    """A notebook of this name may be a source, or somebody's work."""
    if not path.exists():
        return
    try:
        untouched = all(cell.as_released for cell in read_cells(path.read_bytes()))
    except Unreadable:
        untouched = False
    if not untouched:
        raise Refusal(f"{path} exists, and is not an untouched handout. Choose another name.")
