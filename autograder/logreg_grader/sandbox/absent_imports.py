"""Letting code import a package that the grader lacks, so long as it does not use it."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, NoReturn

# The builtin that a failed import calls, with the name that it would have set.
HANDLER = "_absent_import"


class Absent:
    """It can be named, as in an annotation. Any real use raises the import's error."""

    def __init__(self, error: ImportError) -> None:
        self.__error = error

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __instancecheck__(self, _value: object) -> bool:
        return False

    def _itself(self, _other: object) -> "Absent":
        return self

    def _fail(self, *_arguments: Any, **_options: Any) -> NoReturn:
        raise self.__error.with_traceback(None)

    __getitem__ = __or__ = __ror__ = _itself
    __call__ = __iter__ = __bool__ = __float__ = __setitem__ = __mro_entries__ = _fail


class TolerantImports(ast.NodeTransformer):
    """Gives each imported name a statement of its own, which calls the handler if it fails."""

    def visit_Try(self, node: ast.Try) -> ast.Try:
        """Here the student has said what should happen."""
        return node

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        return [_guarded(name, single) for name, single in one_by_one(node)] or [node]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        return self.visit_Import(node)


def one_by_one(node: ast.AST) -> Iterator[tuple[str, ast.stmt]]:
    """Of an import statement: each name that it sets, with a statement that sets it alone."""
    if (
        isinstance(node, ast.Import | ast.ImportFrom)
        and getattr(node, "module", "") != "__future__"
    ):
        for alias in node.names:
            if alias.name != "*":
                single = copy.copy(node)
                single.names = [alias]
                yield alias.asname or alias.name.partition(".")[0], single


def _guarded(name: str, single: ast.stmt) -> ast.stmt:
    call = ast.Call(ast.Name(HANDLER, ast.Load()), [ast.Constant(name)], [])
    fallback = ast.Assign([ast.Name(name, ast.Store())], call)
    handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [fallback])
    guarded = ast.copy_location(ast.Try([single], [handler], [], []), single)
    return ast.fix_missing_locations(guarded)
