"""Which notebook-level names a cell sets and reads, found without running it."""

import ast
import re
import symtable
import warnings
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Names:
    sets: frozenset[str]
    reads: frozenset[str]
    # The cell's import statements.
    imports: str = ""


def functions_in(source: str) -> frozenset[str]:
    """The top-level `def`s, found even in code that does not parse."""
    return frozenset(re.findall(r"^def +(\w+)", source, re.MULTILINE))


@lru_cache(maxsize=512)
def names_in(source: str) -> Names:
    with warnings.catch_warnings(action="ignore"):
        try:
            return _analyse(source)
        except _UNPARSABLE:
            pass
        try:
            # The body of a cell magic such as %%time is ordinary code.
            body = re.sub(r"\A\s*%%.*", "", source)
            return _analyse(TransformerManager().transform_cell(body))
        except (*_UNPARSABLE, RuntimeError):
            # A cell with a syntax error is still an attempt at the functions that it names.
            return Names(functions_in(source), frozenset())


def _analyse(python: str) -> Names:
    module = symtable.symtable(python, "<cell>", "exec")
    sets = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    reads: set[str] = set()
    scopes = [module]
    while scopes:
        scope = scopes.pop()
        reads |= {s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global()}
        scopes += scope.get_children()
    statements = ast.parse(python).body if "import" in python else []
    imports = [ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    return Names(frozenset(sets), frozenset(reads), "\n".join(imports))
