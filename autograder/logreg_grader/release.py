"""Turning a source notebook into the student's version, with nbgrader's own preprocessors."""

import copy
import hashlib
import re
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from traitlets.config import Config

CODE_STUB = {"python": "raise NotImplementedError"}
STAMP = "logreg_release"
_MISTYPED_MARKER = re.compile(r"^[ \t]*[#=]+ *(BEGIN|END)[ _]*(HID|SOL|MARK|TEST).*", re.I | re.M)


def release(source: NotebookNode, config: Config) -> tuple[NotebookNode, NotebookNode]:
    """The notebook as nbgrader's gradebook keeps it, hidden tests and all, and as students get it."""
    settings = Config({"ClearSolutions": {"code_stub": CODE_STUB}})
    settings.merge(config)

    def after(notebook: NotebookNode, *classes: Any) -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        for step in classes:
            notebook, _ = step(config=settings).preprocess(notebook, {})
        return notebook

    kept = after(
        source,
        steps.LockCells,
        steps.ClearSolutions,
        steps.ClearOutput,
        steps.CheckCellMetadata,
        steps.ComputeChecksums,
    )
    released = after(kept, steps.ClearHiddenTests, steps.ClearMarkScheme, steps.ComputeChecksums)
    # Saved widget state holds outputs of the solutions.
    released.metadata.pop("widgets", None)
    for cell in released.cells:
        cell.metadata[STAMP] = stamp(cell.source)
        if marker := _MISTYPED_MARKER.search(cell.source):
            raise ValueError(
                f"{marker[0].strip()!r} is mistyped, so students would see what it hides"
            )
    return kept, released


def stamp(source: str) -> str:
    """Tells a cell that nobody has typed into, whichever version of the course it comes from."""
    return hashlib.sha256(" ".join(source.split()).encode(errors="replace")).hexdigest()[:12]
