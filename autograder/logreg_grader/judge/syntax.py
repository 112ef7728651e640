"""What an instructor's cell does to the notebook's names, found without running it."""

import ast
import re
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from logreg_grader.code_names import names_in


@lru_cache(maxsize=1024)
def parse(source: str) -> ast.Module:
    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:
        return ast.Module([], [])


@lru_cache(maxsize=1024)
def mentioned_in(source: str) -> frozenset[str]:
    """The notebook-level names that it uses in any way, as in `check("f")` or `patch("__main__.f")`."""
    names = {*names_in(source).reads, *names_in(source).sets}
    for node in ast.walk(parse(source)):
        match node:
            case ast.Global(declared):
                names.update(declared)
            case ast.Name(name, ast.Del()) | ast.Attribute(ast.Name("__main__"), name):
                names.add(name)
            case ast.Constant(str(text)) if found := re.fullmatch(
                r"(?:__main__\.)?(\w+)[\w.]*", text
            ):
                names.add(found[1])
    return frozenset(names)


@lru_cache(maxsize=1024)
def changed_in(source: str) -> frozenset[str]:
    """The notebook-level names that it sets, or visibly changes in place."""
    changed = set(names_in(source).sets)
    for node in ast.walk(parse(source)):
        match node:
            case ast.Global(declared):
                changed.update(declared)
            case (
                ast.Subscript(target, _, ast.Store() | ast.Del())
                | ast.Attribute(target, _, ast.Store() | ast.Del())
                | ast.Expr(ast.Call(ast.Attribute(target)))
            ):
                while isinstance(target, ast.Subscript | ast.Attribute):
                    target = target.value
                if isinstance(target, ast.Name) and target.id in names_in(source).reads:
                    changed.add(target.id)
    return frozenset(changed)
