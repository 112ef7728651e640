"""Running a handout as a student would: in a real kernel, with only the files that they get."""

import copy
import subprocess
import tempfile
from pathlib import Path

from logreg_grader.assignment import Assignment
from logreg_grader.errors import Refusal
from logreg_grader.files import write_whole

_SECONDS_A_CELL = 300


def require_checks_to_run(assignment: Assignment) -> None:
    """Other cells may need the network or a person, so only those that call labkit must not raise."""
    from nbclient import NotebookClient
    from nbclient.exceptions import CellTimeoutError, DeadKernelError

    if not any(slot.role == "loader" for slot in assignment.slots):
        return
    notebook = copy.deepcopy(assignment.released)
    for slot, cell in zip(assignment.slots, notebook.cells, strict=True):
        if slot.role == "answer":
            cell.source = slot.source
    with tempfile.TemporaryDirectory(prefix="logreg-") as desk:
        for name, content in assignment.public_files.items():
            write_whole(Path(desk, name), content)
        client = NotebookClient(
            notebook, allow_errors=True, kernel_name="python3", timeout=_SECONDS_A_CELL
        )
        try:
            client.execute(cwd=desk, stderr=subprocess.DEVNULL)
        except (CellTimeoutError, DeadKernelError) as error:
            raise Refusal(f"{assignment.name} does not run to its end: {error}") from None
    for slot, cell in zip(assignment.slots, notebook.cells, strict=True):
        for output in cell.get("outputs", []):
            trace = "".join(output.get("traceback", []))
            if trace and (slot.role == "test" or "labkit" in trace):
                first_line = cell.source.strip().partition("\n")[0]
                raise Refusal(
                    f"In a student's copy of {assignment.name}, the cell `{first_line}` raises "
                    f"{output.ename}: {output.evalue} (Students get nothing from hidden/, and only "
                    "the files that the notebook or its checks name.)"
                )
