"""Running a cell statement by statement, since one that fails here may have worked for the student.

What follows a failure counts as far as the failure allows:

- This machine lacks something (a file, a package, a person to type): all of it.
- It fails on every machine (`raise`, `1 / 0`): none of it, as in a kernel.
- There is no telling: the names that it adds, but not its changes to names that were there.
"""

import ast
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from logreg_grader.sandbox.absent_imports import one_by_one

_LACKS = (ImportError, OSError, MemoryError, EOFError)


class CellRun:
    def __init__(
        self,
        evaluate: Callable[[ast.stmt | ast.expr], object],
        names: dict[str, Any],
        passed_over: Callable[[], bool],
    ) -> None:
        self._evaluate, self._names, self._passed_over = evaluate, names, passed_over
        self.errors: list[BaseException] = []
        self._at_start = dict(names)
        # What is put back at the end.
        self._kept: dict[str, Any] = {}

    def run(self, statements: Iterable[ast.stmt]) -> None:
        self._run_block(statements)
        self._names.update(self._kept)

    def _run_block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            try:
                if isinstance(statement, ast.If):
                    # Such as `if IN_COLAB:`, with the line that fails above an import.
                    holds = self._evaluate(statement.test)
                    self._run_block(statement.body if holds else statement.orelse)
                else:
                    self._evaluate(statement)
            except (Exception, SystemExit) as error:
                if not self.errors and not self._is_lack(error):
                    self._keep_names(error)
                self.errors.append(error)
                # Under an `if`, this ends the branch alone: the condition may differ at home.
                if _fails_everywhere(statement):
                    return
            if isinstance(statement, ast.Try | ast.With):
                self._finish_imports(statement)

    def _finish_imports(self, block: ast.stmt) -> None:
        """A line that failed may have kept the block from an import that would have worked."""
        for node in ast.walk(block):
            for name, single in one_by_one(node):
                if name not in self._names:
                    with suppress(Exception):
                        self._evaluate(single)

    def _is_lack(self, error: BaseException) -> bool:
        return isinstance(error.__cause__ or error, _LACKS) or self._passed_over()

    def _keep_names(self, error: BaseException) -> None:
        # A function may replace an earlier cell's draft, but not below a mere misspelling.
        may_redefine = not isinstance(error, NameError)
        self._kept = {
            name: value
            for name, value in self._names.items()
            if not (may_redefine and callable(value) and self._at_start.get(name) is value)
        }


def _fails_everywhere(statement: ast.stmt) -> bool:
    """Of a statement that failed: whether nothing outside it can be the cause."""
    outside = (ast.Name, ast.alias)
    return isinstance(statement, ast.Raise) or not any(
        isinstance(node, outside) for node in ast.walk(statement)
    )
