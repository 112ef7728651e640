"""Every small edit of a student's code, the likeliest kinds first."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from labkit.checking.probing.surroundings import Surroundings
from labkit.checking.probing.variants import variants

# These mend what is written, so the place is the slip's own.
CORRECTIONS = (
    *(
        "outside",
        "needless",
        "indent",
        "update",
        "in-place",
        "unsaved",
        "integers",
        "axis",
        "comparison",
    ),
    *("sign", "call", "by-name", "order", "function", "name", "operator", "fixed", "number"),
    *("setting", "rounding", "unlisted", "brackets", "sequence"),
)
# These take away or add something, which can often be done at several places.
_OTHERS = (
    *("extra", "list", "shape", "position", "direction", "one-off", "unsorted", "array"),
    *("other-name", "missing"),
)
# These often make up for a slip of another kind, so only their place is told.
PLACE_ONLY = ("extra", "list", "missing")
_RANKS = {kind: rank for rank, kind in enumerate(CORRECTIONS + _OTHERS)}


@dataclass(frozen=True)
class Edit:
    kind: str
    # What the student is told to look at.
    place: ast.expr | ast.stmt
    # Each is a node, a field and its new value. Code as text replaces `target` in that field.
    changes: Sequence[tuple[ast.AST, str, Any]]
    target: ast.expr | None = None

    @contextmanager
    def applied(self) -> Iterator[None]:
        before = [(node, field, getattr(node, field)) for node, field, _ in self.changes]
        try:
            for node, field, value in self.changes:
                setattr(node, field, self._parsed(value, getattr(node, field)))
            yield
        finally:
            for node, field, value in before:
                setattr(node, field, value)

    def _parsed(self, value: Any, old: Any) -> Any:
        if self.target is None:
            return value
        new = _placed(ast.parse(value, mode="eval").body, self.place)
        return [new if n is self.target else n for n in old] if isinstance(old, list) else new


def edits(definitions: Sequence[ast.FunctionDef], around: Surroundings) -> list[Edit]:
    found = [edit for tree in definitions for edit in _of_block(tree, "body", around)]
    return sorted(found, key=lambda edit: _RANKS[edit.kind])


def _of_block(owner: ast.AST, field: str, around: Surroundings) -> Iterator[Edit]:
    block: list[ast.stmt] = getattr(owner, field)
    for number, statement in enumerate(block):
        if _has_no_effect(statement):
            continue
        before, after = block[:number], block[number + 1 :]
        for kind, new in (*_rewritten(statement), *_kept(statement, block[-1])):
            yield Edit(
                kind, statement, [(owner, field, [*before, _placed(new, statement), *after])]
            )
        yield from _of_expressions(statement, statement, around)
        for inner in ("body", "orelse"):
            if getattr(statement, inner, None):
                yield from _of_block(statement, inner, around)
        if isinstance(statement, ast.For | ast.While | ast.If):
            for moved, outside, inside in _moved(before, statement, after):
                yield Edit("indent", moved, [(owner, field, outside), (statement, "body", inside)])
    for number, (first, second) in enumerate(pairwise(block)):
        if not _has_no_effect(first) and not isinstance(second, ast.Return):
            swapped = [*block[:number], second, first, *block[number + 2 :]]
            yield Edit("sequence", first, [(owner, field, swapped)])


def _moved(
    before: list[ast.stmt], outer: ast.For | ast.While | ast.If, after: list[ast.stmt]
) -> Iterator[tuple[ast.stmt, list[ast.stmt], list[ast.stmt]]]:
    """A line that is moved into or out of `outer`, and the two blocks after that."""
    body = outer.body
    for count in range(1, min(len(body), 4)):
        yield body[-count], [*before, outer, *body[-count:], *after], body[:-count]
    for count in range(1, min(len(after), 2) + 1):
        yield after[0], [*before, outer, *after[count:]], [*body, *after[:count]]
    for line in body if len(body) > 1 else ():
        if isinstance(line, ast.Assign):
            yield line, [*before, line, outer, *after], [s for s in body if s is not line]
    for line in before:
        if isinstance(line, ast.Assign):
            yield line, [*(s for s in before if s is not line), outer, *after], [line, *body]


def _rewritten(statement: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    def parsed(code: str) -> ast.stmt:
        return ast.parse(code).body[0]

    match statement:
        case ast.AugAssign(target, op, value):
            name, added = ast.unparse(target), ast.unparse(value)
            whole = ast.unparse(ast.BinOp(target, op, value))
            yield "in-place", parsed(f"{name} = {whole}")
            yield "update", parsed(f"{name} = {added}")
            yield "sign", parsed(f"{name} {'-' if isinstance(op, ast.Add) else '+'}= {added}")
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            for sign in "+-":
                yield "update", parsed(f"{ast.unparse(target)} {sign}= {ast.unparse(value)}")
        case ast.Assign([ast.Tuple(names)], value):
            for number, (first, second) in enumerate(pairwise(names)):
                swapped = ast.Tuple([*names[:number], second, first, *names[number + 2 :]])
                yield "order", parsed(f"{ast.unparse(swapped)} = {ast.unparse(value)}")
        case ast.Expr(value):
            for name in dict.fromkeys(n.id for n in ast.walk(value) if isinstance(n, ast.Name)):
                yield "unsaved", parsed(f"{name} = {ast.unparse(value)}")
    # Many edits can switch off an `if`. Taking it away says best what is wrong, so it comes first.
    if isinstance(statement, ast.If) and not statement.orelse:
        yield "needless", ast.Pass()
    elif isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Break):
        yield "extra", ast.Pass()


def _kept(statement: ast.stmt, last: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    """A call whose results are thrown away gives them to the names that are returned."""
    match statement, last:
        case ast.Expr(ast.Call() as call), ast.Return(ast.Tuple(names) as returned):
            if all(isinstance(name, ast.Name) for name in names):
                yield "unsaved", ast.parse(f"{ast.unparse(returned)} = {ast.unparse(call)}").body[0]


def _of_expressions(
    parent: ast.AST, place: ast.expr | ast.stmt, around: Surroundings
) -> Iterator[Edit]:
    """A name or a number says little, so the place of its edit is the expression around it."""
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if not isinstance(node, ast.AST) or isinstance(node, ast.stmt | ast.JoinedStr):
                continue
            is_small = isinstance(
                node, ast.Name | ast.Constant | ast.UnaryOp | ast.Tuple | ast.Slice
            )
            own = node if isinstance(node, ast.expr) and not is_small and field != "func" else place
            is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if isinstance(node, ast.expr) and is_read and not _is_guard(node):
                for kind, code in variants(node, around):
                    if field != "func" or kind != "call":
                        yield Edit(kind, own, [(parent, field, code)], node)
            yield from _of_expressions(node, place if _is_guard(node) else own, around)


def _is_guard(node: ast.AST) -> bool:
    """The search's own call that ends an endless loop."""
    name = node.func if isinstance(node, ast.Call) else node
    return isinstance(name, ast.Name) and name.id.startswith("__")


def _has_no_effect(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.Assert():
            return True
    return False


def _placed(new: Any, at: ast.AST) -> Any:
    for node in ast.walk(new):
        ast.copy_location(node, at)
    return new
