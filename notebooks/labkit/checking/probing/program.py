"""A student's function and its helpers as syntax trees, from which changed copies can be run."""

import ast
import copy
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

from labkit.checking.outside_names import cell_of, names_read

FILENAME = "<copy of your code>"


class Program:
    def __init__(self, function: FunctionType, cells: Mapping[ast.FunctionDef, str]) -> None:
        self.function = function
        # The function's own definition comes first.
        self.definitions = list(cells)
        self._cells = cells
        self._read = names_read(function)

    @staticmethod
    def of(function: Any, exercises: Collection[str] = ()) -> "Program | None":
        """None unless it is a plain `def` whose text is known. Other exercises are no part of it."""
        helpers = [value for name, value in names_read(function).items() if name not in exercises]
        cells = {}
        for each in [function, *helpers]:
            is_own = isinstance(each, FunctionType) and each.__module__ == function.__module__
            if is_own and (definition := _definition(each)):
                cells[definition] = cell_of(each)
            elif each is function:
                return None
        return Program(function, cells)

    def nodes(self) -> Iterator[ast.AST]:
        for definition in self.definitions:
            yield from ast.walk(definition)

    def quote(self, node: ast.AST) -> str:
        """The student's own text of an expression, or the first line of a statement."""
        cell = next(text for tree, text in self._cells.items() if node in ast.walk(tree))
        text = ast.get_source_segment(cell, node) or ""
        text = " ".join((text.splitlines()[0] if isinstance(node, ast.stmt) else text).split())
        return text if len(text) <= 90 else f"{text[:86]} ..."

    def build(
        self, definitions: Sequence[ast.stmt], added: Mapping[str, Any]
    ) -> Callable[..., Any]:
        """The copy has names of its own, so what it sets or appends to stays with it."""
        names = dict(self.function.__globals__)
        for name, value in self._read.items():
            if not callable(value):
                with suppress(TypeError):
                    names[name] = copy.deepcopy(value)
        names.update(added)
        exec(compile(ast.Module(list(definitions), []), FILENAME, "exec"), names)
        built: Callable[..., Any] = names[self.definitions[0].name]
        return built


def call_of(name: str, *arguments: ast.expr, at: ast.expr) -> ast.Call:
    """A call of one of the names that are `added` to a copy."""
    function = ast.copy_location(ast.Name(name, ast.Load()), at)
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


def _definition(function: FunctionType) -> ast.FunctionDef | None:
    place = function.__name__, function.__code__.co_firstlineno
    with suppress(SyntaxError):
        for node in ast.parse(cell_of(function)).body:
            # A decorated function's code begins at its decorator, so it is not found.
            if isinstance(node, ast.FunctionDef) and (node.name, node.lineno) == place:
                return node
    return None
