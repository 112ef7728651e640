"""Turning a source notebook into the student's version, with nbgrader's own preprocessors."""

import copy
import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from traitlets.config import Config

CODE_STUB = {"python": "raise NotImplementedError"}
STAMP = "logreg_release"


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
    released.metadata[STAMP] = stamp(released.cells)
    return kept, released


def stamp(cells: Iterable[Mapping[str, Any]]) -> str:
    """Changes as soon as anyone types into the notebook."""
    return hashlib.sha256("\0".join(cell["source"] for cell in cells).encode()).hexdigest()[:16]
