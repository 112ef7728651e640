"""An IPython that runs a cell's Python, and passes over whatever needs a terminal or a person."""

import ast
import linecache
import re
import tempfile
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

# These magics wrap code that the student wants to run, so it runs once, plainly.
_WRAPPERS = {"time", "timeit", "prun", "capture"}


class Shell(InteractiveShell):
    passed_over: list[str]

    @classmethod
    def create(cls) -> "Shell":
        with tempfile.TemporaryDirectory() as settings:
            config = Config({"HistoryManager": {"enabled": False}})
            shell = cls.instance(config=config, ipython_dir=settings)
        shell.passed_over = []
        return shell

    def execute(self, source: str, namespace: dict[str, Any] | None = None) -> None:
        python = self.transform_cell(source)
        filename = f"<cell {len(linecache.cache)}>"
        linecache.cache[filename] = (len(python), None, python.splitlines(keepends=True), filename)
        errors: list[Exception] = []
        notes = len(self.passed_over)
        for statement in ast.parse(python, filename).body:
            try:
                code = self.compile(ast.Module([statement], []), filename, "exec")  # type: ignore[arg-type]
                exec(code, self.user_ns if namespace is None else namespace)
            except Exception as error:
                errors.append(error)
                # The student's own machine may well have had that package, or that input, so what
                # fails for want of it does not stop the cell.
                wanting = isinstance(errors[0], ImportError) or len(self.passed_over) > notes
                if not wanting or isinstance(error, MemoryError):
                    raise
        if errors:
            raise errors[0]

    def definitions(self, source: str) -> str:
        """The cell's imports, functions, classes and constants, without the rest."""
        python = self.transform_cell(source)
        kept: list[ast.stmt] = [
            statement
            for statement in ast.parse(python).body
            if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
            or (
                isinstance(statement, ast.Assign)
                and isinstance(statement.value, ast.Constant | ast.Lambda)
            )
        ]
        return ast.unparse(ast.Module(kept, []))

    def ask_for_input(self, *_prompt: object, **_options: object) -> str:
        self.passed_over.append("input")
        return ""

    def system(self, cmd: str) -> None:
        self.passed_over.append("shell")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        self.system(cmd)
        return SList()

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> None:
        if magic_name in _WRAPPERS:
            self.execute(re.sub(r"^(-[a-z] ?\d* +)*", "", line))
        else:
            self.passed_over.append("magic")

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> None:
        if magic_name in _WRAPPERS:
            self.execute(cell)
        elif magic_name == "writefile":
            self.magics_manager.magics["cell"][magic_name](line, cell)
        else:
            self.passed_over.append("magic")

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen, so there is no event loop to start."""
