"""`make printed`: record what each source notebook prints, for nbval to compare against.

The sources are kept free of outputs, so the expected text lives beside the tests.
"""

import copy
import json
import os
import sys
from pathlib import Path
from typing import Any

import nbclient
import nbformat
from nbformat import NotebookNode

from devtools import stock
from devtools.references import assignments
from logreg_grader.assignment import Assignment
from logreg_grader.bundled_files import ROOT
from logreg_grader.files import write_whole
from logreg_grader.sources import Sources

FOLDER = ROOT / "autograder" / "tests" / "printed"


def with_printed_outputs(assignment: Assignment) -> NotebookNode:
    notebook: NotebookNode = copy.deepcopy(assignment.solved)
    printed = json.loads(_path(assignment).read_text(encoding="utf-8"))
    for count, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "code":
            cell.execution_count = count
            cell.outputs = [_output(*item) for item in printed.get(cell.id, [])]
    return notebook


def _output(kind: str, lines: list[str]) -> Any:
    text = "\n".join(lines)
    if kind == "stream":
        return nbformat.v4.new_output(kind, name="stdout", text=text)
    return nbformat.v4.new_output(kind, data={"text/plain": text})


def _path(assignment: Assignment) -> Path:
    return FOLDER / f"{assignment.name}.json"


if __name__ == "__main__":
    os.environ.update(stock.ENVIRONMENT)
    for assignment in Sources(assignments(), {}).named(sys.argv[1:] or ["all"]):
        source = copy.deepcopy(assignment.solved)
        printed = {
            cell.id: [
                [o.output_type, (o.get("text") or o.data["text/plain"]).split("\n")]
                for o in cell.outputs
            ]
            for cell in nbclient.NotebookClient(source, coalesce_streams=True)
            .execute(cwd=assignment.folder)
            .cells
            if cell.get("outputs")
        }
        write_whole(_path(assignment), json.dumps(printed, indent=1, ensure_ascii=False) + "\n")
