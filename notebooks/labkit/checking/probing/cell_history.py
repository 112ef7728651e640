"""Which of the kernel's names the notebook's cells still set. The grader has only those.

JupyterLab and VS Code send a cell's id with its code, and JupyterLab also sends the ids of deleted
cells. Where an editor sends neither, nothing is known and nothing is claimed.
"""

from typing import Any

from labkit.checking.outside_names import names_set

KEY = "__labkit_cells__"


class CellHistory:
    def __init__(self) -> None:
        # What each cell set when it last ran, with the latest cell last.
        self._cells: dict[str, set[str]] = {}
        self._ever_set: set[str] = set()

    @staticmethod
    def follow(shell: Any) -> None:
        """Safe to repeat: running the first cell again forgets nothing."""
        if shell is None or KEY in shell.user_ns:
            return
        history = shell.user_ns[KEY] = CellHistory()

        def before_cell(info: Any) -> None:
            metadata = getattr(shell, "parent_header", {}).get("metadata", {})
            if cell := metadata.get("cellId"):
                code = shell.transform_cell(info.raw_cell)
                history.note(cell, code, metadata.get("deletedCells", []))

        shell.events.register("pre_run_cell", before_cell)

    def note(self, cell: str, code: str, deleted: list[str]) -> None:
        for gone in [*deleted, cell]:
            self._cells.pop(gone, None)
        self._cells[cell] = names_set(code)
        self._ever_set |= self._cells[cell]

    def is_gone(self, name: str) -> bool:
        return name in self._ever_set and not any(name in names for names in self._cells.values())

    def is_contested(self, name: str, answer: str) -> bool:
        """Several cells set it, and not the answer's own last, so their order decides its value."""
        setters = [names for names in self._cells.values() if name in names]
        return len(setters) > 1 and answer not in setters[-1]
