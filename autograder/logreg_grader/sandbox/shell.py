"""IPython as a kernel runs it, but for whatever needs a screen, a person or another program."""

import ast
import builtins
import getpass
import inspect
import linecache
import os
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from logreg_grader.logical_lines import logical_lines
from logreg_grader.model import Message
from logreg_grader.sandbox.absent_imports import HANDLER, Absent, TolerantImports
from logreg_grader.sandbox.event_loop import SocketlessLoop
from logreg_grader.sandbox.f_strings import for_older_python
from logreg_grader.sandbox.statements import CellRun

# All that `Shell.passed_over` can hold, and what the instructor is told of each.
NOTES = {kind: Message(f"repair.passed_over_{kind}") for kind in ("shell", "magic", "input")}

_PASSED_OVER_MAGICS = {
    *("debug", "pdb", "edit", "load", "loadpy", "pastebin", "load_ext", "reload_ext"),
    *("conda", "mamba", "micromamba", "script", "sh", "bash", "cmd", "perl", "ruby"),
    *("python", "python2", "python3", "pypy"),
    # The student ran the cells above again after these, or no check would have passed.
    *("reset", "reset_selective"),
}
_TIMEIT_OPTIONS = re.compile(r"(?:\s*-[tcqo]*(?:[nrp] ?\d+|v \w+|(?<=[tcqo])\b))*")
# A loop that asks until it gets "quit" must come to an end.
_MAX_INPUTS = 100


class _LineByLine(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        transformed: list[str] = []
        transform: Callable[[list[str]], list[str]] = super().do_token_transforms
        for line in logical_lines("".join(lines)):
            parts = line.text.splitlines(keepends=True)
            transformed += transform(parts) if line.is_ipython else parts
        return transformed


class Shell(InteractiveShell):
    passed_over: list[str]
    # The errors that cells went past, or ended with.
    skipped_errors: list[BaseException]
    _folder: Path | None = None

    @classmethod
    def create(cls) -> "Shell":
        with tempfile.TemporaryDirectory() as settings:
            config = Config({"HistoryManager": {"enabled": False}})
            shell = cls.instance(config=config, ipython_dir=settings)
        shell.input_transformer_manager = _LineByLine()  # type: ignore[no-untyped-call]
        # What %cd and %bookmark would keep in that folder.
        shell.db = {}
        shell.passed_over, shell.skipped_errors = [], []
        setattr(builtins, HANDLER, shell._absent)
        return shell

    def start(self, folder: str) -> None:
        """From now on this process is a student's, whose notebook lies in this folder."""
        self._folder = Path(folder).resolve()
        builtins.input = getpass.getpass = self.ask_for_input
        builtins.breakpoint = lambda *_, **__: None

    def execute(self, source: str, namespace: dict[str, Any] | None = None) -> None:
        """Run a cell, and then raise the first error that it met."""
        names = self.user_ns if namespace is None else namespace
        python = self.transform_cell(source)
        filename = f"<cell {len(linecache.cache)}>"
        linecache.cache[filename] = (len(python), None, python.splitlines(keepends=True), filename)
        module = _parse(python, filename)
        if "import" in python:
            module = TolerantImports().visit(module)
        before = len(self.passed_over), len(self.skipped_errors)
        cell = CellRun(
            partial(self._evaluate, filename, names, module.body[-1:]),
            names,
            passed_over=lambda: before != (len(self.passed_over), len(self.skipped_errors)),
        )
        cell.run(module.body)
        self.skipped_errors += cell.errors
        if cell.errors:
            raise cell.errors[0]

    def _evaluate(
        self, filename: str, names: dict[str, Any], last: list[ast.stmt], node: ast.stmt | ast.expr
    ) -> Any:
        if isinstance(node, ast.Expr) and node in last:
            if (value := self._evaluate(filename, names, last, node.value)) is not None:
                self.displayhook.update_user_ns(value)
            return None
        is_value = isinstance(node, ast.expr)
        tree: Any = ast.Expression(node) if isinstance(node, ast.expr) else ast.Module([node], [])
        with self.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            code = self.compile(tree, filename, "eval" if is_value else "exec")
        try:
            value = eval(code, names)
            is_awaited = code.co_flags & inspect.CO_COROUTINE
            return self._loop.run_until_complete(value) if is_awaited else value
        finally:
            # Wherever the student went to find the data, here they lie beside the notebook.
            if self._folder and not Path.cwd().is_relative_to(self._folder):
                os.chdir(self._folder)

    @cached_property
    def _loop(self) -> SocketlessLoop:
        return SocketlessLoop()

    def _absent(self, name: str) -> Any:
        """What a name gets if its import fails. After `import cupy as np`, numpy is the best guess."""
        error = sys.exception()
        assert isinstance(error, ImportError)
        self.showtraceback()
        return sys._getframe(1).f_globals.get(name, Absent(error))

    def definitions(self, source: str) -> str:
        """The cell's imports, functions, classes and constants, without the rest."""
        python = self.transform_cell(re.sub(r"\A\s*%%(time|capture)\b.*", "", source))
        kept: list[ast.stmt] = [
            statement
            for statement in _parse(python, "<cell>").body
            if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
            or (
                isinstance(statement, ast.Assign)
                and isinstance(statement.value, ast.Constant | ast.Lambda)
            )
        ]
        return ast.unparse(ast.Module(kept, []))

    def ask_for_input(self, *_prompt: object, **_options: object) -> str:
        self.passed_over.append("input")
        if self.passed_over.count("input") > _MAX_INPUTS:
            raise EOFError("Nobody can type during grading.")
        return ""

    def run_cell(self, raw_cell: str, *_arguments: Any, **_options: Any) -> ExecutionResult:
        """Magics such as %%capture come back here."""
        self.execute(raw_cell)
        return ExecutionResult(None)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if self._passes_over(magic_name, "line"):
            return None
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in ("time", "prun"):
            # IPython would run the body in one piece, and so stop at a line that fails only here.
            return self.execute(cell)
        if self._passes_over(magic_name, "cell"):
            return None
        return super().run_cell_magic(magic_name, _once(magic_name, line), cell)  # type: ignore[no-untyped-call]

    def _passes_over(self, magic_name: str, kind: Any) -> bool:
        if magic_name not in _PASSED_OVER_MAGICS:
            if self.find_magic(magic_name, kind):
                return False
            self.skipped_errors.append(UsageError(f"The grader has no magic %{magic_name}."))
        self.passed_over.append("magic")
        return True

    def showtraceback(self, *_arguments: Any, **_options: Any) -> None:
        """For an error that does not reach the cell, such as one in a file that `%run` ran."""
        if error := sys.exception():
            self.skipped_errors.append(error)
            print(f"{type(error).__name__}: {error}", file=sys.stderr)

    def system(self, cmd: str) -> None:
        self.passed_over.append("shell")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        self.system(cmd)
        return SList()

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen, so there is no event loop to start."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        self.passed_over.append("magic")
        return None, "agg"


def _parse(python: str, filename: str) -> ast.Module:
    try:
        return ast.parse(python, filename)
    except SyntaxError:
        # The student's Python may be newer than ours.
        with suppress(SyntaxError):
            return ast.parse(for_older_python(python), filename)
        raise


def _once(magic_name: str, line: str) -> str:
    """%timeit would repeat its code for several seconds."""
    if magic_name != "timeit" or not (options := _TIMEIT_OPTIONS.match(line)):
        return line
    others = re.sub(r"\s-(?=\s|$)", "", re.sub(r"(-[tcqo]*)[nr] ?\d+", r"\1", f" {options[0]}"))
    return f"-n1 -r1 {others} {line[options.end() :]}"
