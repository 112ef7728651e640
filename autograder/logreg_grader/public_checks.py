"""The part of an assignment's `checks/` that students get.

It is each file's `exercise` and whatever that is built from. Slips, their helpers and all comments
stay behind, since a slip is nearly a solution.
"""

import ast
from collections.abc import Mapping

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def public_checks(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """Both map a file's name to its code."""
    statements = [
        (file, statement)
        for file, code in sources.items()
        for whole in ast.parse(code, file).body
        for statement in _one_name_each(whole)
        if not any(isinstance(n, ast.Attribute) and n.attr == "slip" for n in ast.walk(statement))
    ]
    waiting = {number: _shapes(statement) for number, (_, statement) in enumerate(statements)}
    needed = {(file, "exercise") for file in sources}
    while found := [
        number
        for number, names in waiting.items()
        if any(name == "*" or (statements[number][0], name) in needed for name in names)
    ]:
        for number in found:
            del waiting[number]
            needed |= _uses(*statements[number])
    kept: dict[str, list[ast.stmt]] = {}
    for number, (file, statement) in enumerate(statements):
        if number not in waiting:
            kept.setdefault(file, []).append(statement)
    return {file: f"{ast.unparse(ast.Module(code, []))}\n".encode() for file, code in kept.items()}


def _one_name_each(statement: ast.stmt) -> list[ast.stmt]:
    """A helper of slips may be imported on the same line as something that is needed."""
    if isinstance(statement, ast.ImportFrom):
        return [
            ast.ImportFrom(statement.module, [name], statement.level) for name in statement.names
        ]
    return [statement]


def _shapes(statement: ast.stmt) -> set[str]:
    """The names that a statement sets, or changes as `cases.append(...)` does."""
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case (
                ast.Name(name, ast.Store())
                | ast.Subscript(value=ast.Name(name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                names.add(name)
    return names


def _uses(file: str, statement: ast.stmt) -> set[tuple[str, str]]:
    if isinstance(statement, ast.ImportFrom) and statement.level:
        if statement.module is None or statement.names[0].name == "*":
            raise ValueError(f"in checks/{file}, import each name: from .common import X, y")
        return {(f"{statement.module}.py", alias.name) for alias in statement.names}
    return {(file, node.id) for node in ast.walk(statement) if isinstance(node, ast.Name)}
