"""Running a cell statement by statement, since one that fails here may have worked for the student.

After a failure the cell goes on. How far depends on what the failure shows:

- This machine lacks something (a file, a package, a person to type): as if nothing had happened.
- It fails on every machine (`raise`, `1 / 0`): not at all, as in a kernel.
- There is no telling: the rest may add names, but not change what the student's kernel would have
  been left with had it stopped there.
"""

import ast
from collections.abc import Callable, Collection, Iterable

from logreg_grader.code_names import changed_by

_LACKS = (ImportError, OSError, MemoryError, EOFError)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class CellRun:
    def __init__(
        self,
        evaluate: Callable[[ast.stmt | ast.expr], object],
        names: Collection[str],
        passed_over: Callable[[], bool],
    ) -> None:
        self._evaluate, self._names, self._passed_over = evaluate, names, passed_over
        self.errors: list[BaseException] = []
        self._done: list[ast.stmt] = []
        self._lacked = False
        # From the first failure in doubt: the names that there were, and those that this cell set.
        self._kept: tuple[set[str], set[str]] | None = None

    def run(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            if self._would_undo(statement):
                continue
            try:
                self._run_one(statement)
            except (Exception, SystemExit) as error:
                self.errors.append(error)
                self._weigh(error)
                # Under an `if`, this ends the branch alone: the condition may differ at home.
                if _fails_everywhere(statement):
                    return

    def _run_one(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.If):
            # Such as `if IN_COLAB:`, with the line that fails above an import.
            self.run(statement.body if self._evaluate(statement.test) else statement.orelse)
        else:
            self._evaluate(statement)
            self._done.append(statement)

    def _weigh(self, error: BaseException) -> None:
        self._lacked |= isinstance(error.__cause__ or error, _LACKS) or self._passed_over()
        if not (self._lacked or self._kept):
            self._kept = set(self._names), set().union(*map(changed_by, self._done))

    def _would_undo(self, statement: ast.stmt) -> bool:
        if self._kept is None or isinstance(statement, ast.If):
            return False
        existing, own = self._kept
        # A definition may take the place of a draft in an earlier cell.
        return bool(
            changed_by(statement) & (own if isinstance(statement, _DEFINITIONS) else existing)
        )


def _fails_everywhere(statement: ast.stmt) -> bool:
    """Of a statement that failed: whether nothing outside it can be the cause."""
    outside = (ast.Name, ast.alias)
    return isinstance(statement, ast.Raise) or not any(
        isinstance(node, outside) for node in ast.walk(statement)
    )
