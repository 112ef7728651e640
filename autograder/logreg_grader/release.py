"""Turning a source notebook into the student's version, by nbgrader's own pipeline."""

import copy
import hashlib
import logging
import re
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.converters import GenerateAssignment
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from logreg_grader.files import write_whole

STAMP = "logreg_release"
LOADER = "labkit_load"
_MISTYPED_MARKER = re.compile(r"^[ \t]*[#=]+ *(BEGIN|END)[ _]*(HID|SOL|MARK|TEST).*", re.I | re.M)
_Step = tuple[NotebookNode, Any]


@dataclass(frozen=True)
class Release:
    """One notebook at three points of the pipeline. All have the same cells."""

    # With its header, footer and generated tests, and still with its solutions.
    solved: NotebookNode
    # As nbgrader's gradebook keeps it: no solutions, but the hidden tests.
    kept: NotebookNode
    released: NotebookNode


def configure(config: Config) -> None:
    """Add our steps to `nbgrader generate_assignment`. What the instructor has set stays."""
    config.ClearSolutions.setdefault("code_stub", {"python": "raise NotImplementedError"})
    chosen = config.GenerateAssignment.get("preprocessors")
    steps = list(chosen or GenerateAssignment.preprocessors.default())
    steps = [import_item(step) if isinstance(step, str) else step for step in steps]
    if FinishRelease not in steps:
        steps = [RememberedTests if step is stock.InstantiateTests else step for step in steps]
        steps.insert(steps.index(stock.ClearSolutions), AddLoader)
        config.GenerateAssignment.preprocessors = [*steps, FinishRelease]


def release(source: NotebookNode, folder: Path, config: Config) -> Release:
    """What `generate_assignment` does to the notebook of this source folder, but for the gradebook."""
    settings = Config()
    settings.merge(copy.deepcopy(config))
    configure(settings)
    notebook, resources = source, {"metadata": {"path": str(folder)}}
    solved = kept = notebook
    silent = logging.Logger("release", logging.CRITICAL)
    # Headers, footers and autotests.yml are found from the course's folder.
    with chdir(folder.parents[1]):
        for step in settings.GenerateAssignment.preprocessors:
            if step is stock.ClearSolutions:
                solved = copy.deepcopy(notebook)
            if step is stock.SaveCells:
                kept = copy.deepcopy(notebook)
            else:
                notebook, resources = step(config=settings, log=silent)(notebook, resources)
    return Release(solved, kept, notebook)


def stamp(source: str) -> str:
    """Tells a cell that nobody has typed into, whichever version of the course it comes from."""
    return hashlib.sha256(" ".join(source.split()).encode(errors="replace")).hexdigest()[:12]


class RememberedTests(stock.InstantiateTests):  # type: ignore[misc]
    """Expanding `### AUTOTEST` starts a kernel, so the result is kept until what it reads changes."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> _Step:
        code = [cell for cell in nb.cells if cell.cell_type == "code"]
        if not any(self.autotest_delimiter in cell.source for cell in code):
            return nb, resources
        folder = Path(resources["metadata"]["path"])
        places = [folder / self.autotest_filename, Path(self.autotest_filename)]
        templates = next(filter(Path.is_file, places), None)
        if templates is None:
            raise ValueError(
                f"it uses {self.autotest_delimiter}, and there is no {self.autotest_filename} "
                "beside it or in the course's folder"
            )
        inputs = [templates, *(p for p in sorted(folder.rglob("*")) if is_content(p, folder))]
        digest = hashlib.sha256(repr([cell.source for cell in nb.cells]).encode())
        for path in inputs:
            digest.update(path.read_bytes())
        memo = Path(".logreg", "autotests", f"{digest.hexdigest()[:16]}.ipynb")
        if not memo.exists():
            write_whole(memo, nbformat.writes(super().preprocess(nb, resources)[0]))
        for cell, expanded in zip(nb.cells, nbformat.read(memo, as_version=4).cells, strict=True):
            cell.source = expanded.source
        return nb, resources


class AddLoader(stock.NbGraderPreprocessor):  # type: ignore[misc]
    """Notebooks share the handout's folder, so each says which checks and data are its own."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> _Step:
        code = [place for place, cell in enumerate(nb.cells) if cell.cell_type == "code"]
        folder = Path(resources["metadata"]["path"])
        has_files = any(is_content(path, folder) for path in folder.rglob("*"))
        if any(has_files or "labkit" in nb.cells[place].source for place in code):
            name = folder.name
            source = (
                f"# labkit: loads this notebook's checks.\nimport labkit\n\nlabkit.load({name!r})"
            )
            # Not "locked": an nbgrader that did not make this release aborts on such a cell.
            marks = {"grade": False, "solution": False, "locked": False, "task": False}
            cell = nbformat.v4.new_code_cell(source, id="labkit-load")
            cell.metadata.update(deletable=False, editable=False)
            cell.metadata["nbgrader"] = {**marks, "grade_id": LOADER, "schema_version": 3}
            if nb.nbformat_minor < 5:
                del cell["id"]
            nb.cells.insert(code[0], cell)
        return nb, resources


class FinishRelease(stock.NbGraderPreprocessor):  # type: ignore[misc]
    """Withholds what nbgrader's steps leave of the answers, and stamps each cell."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> _Step:
        # Saved widget state holds outputs of the solutions.
        nb.metadata.pop("widgets", None)
        for cell in nb.cells:
            if marker := _MISTYPED_MARKER.search(cell.source):
                raise ValueError(
                    f"{marker[0].strip()!r} is mistyped, so students would see what it hides"
                )
            shown = set(re.findall(r"attachment:([^\s)\"'>]+)", cell.source))
            shown |= set(map(unquote, shown))
            if pictures := {n: p for n, p in cell.pop("attachments", {}).items() if n in shown}:
                cell["attachments"] = pictures
            cell.metadata[STAMP] = stamp(cell.source)
        return nb, resources


def is_content(path: Path, folder: Path) -> bool:
    """Whether this is one of a source folder's files, other than notebooks and what tools leave."""
    parts = path.relative_to(folder).parts
    litter = any(part.startswith(".") or part == "__pycache__" for part in parts)
    return path.is_file() and not litter and path.suffix != ".ipynb"
