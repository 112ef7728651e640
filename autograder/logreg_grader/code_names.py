"""Which notebook-level names a cell sets and reads, found without running it, in linear time."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from logreg_grader.logical_lines import logical_lines

# Among the names that a cell sets, this stands for the unknown ones of `import *` or `%run`.
ANY_NAME = "*"

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:| *+\.\.\.:)(?: |$)", re.MULTILINE)
_IPYTHON_LINE = re.compile(r"([ \t]*+)(?:([^=!%?]++)=[ \t]*+)?(?:%(\w+)[ \t]*+(?:-\S+ +)*+(.*))?")


@dataclass(frozen=True)
class Names:
    """A file that a cell writes, runs or imports counts as a name too, such as "helpers.py"."""

    sets: frozenset[str] = frozenset()
    # Those that it needs from other cells, and of those the ones that it needs as soon as it runs.
    reads: frozenset[str] = frozenset()
    reads_at_once: frozenset[str] = frozenset()
    # The cell's import statements.
    imports: str = ""
    # Its top-level `def`s, and those that can only do nothing or raise NotImplementedError.
    functions: frozenset[str] = frozenset()
    stubs: frozenset[str] = frozenset()
    parses: bool = False


def functions_in(source: str) -> frozenset[str]:
    """The top-level `def`s, found even in code that does not parse."""
    return frozenset(re.findall(r"^def +(\w+)", source, re.MULTILINE))


@lru_cache(maxsize=4096)
def names_in(source: str) -> Names:
    with warnings.catch_warnings(action="ignore"):
        try:
            try:
                module = ast.parse(source)
            except SyntaxError:
                module = ast.parse(_as_python(source))
            return _analyse(module, source)
        except _UNPARSABLE:
            # A cell with a syntax error is still an attempt at the functions that it names.
            return Names(functions_in(source), functions=functions_in(source))


def _as_python(source: str) -> str:
    """Python that sets and reads what IPython's own syntax would."""
    source = textwrap.dedent(source).lstrip("\n")
    if _PROMPT.match(source):
        source = _PROMPT.sub("", source)
    # The body of a cell magic such as %%time is ordinary code, once its first line is a `pass`.
    return "".join(
        _stand_in(line.text) if line.is_ipython else line.text for line in logical_lines(source)
    )


def _stand_in(line: str) -> str:
    parts = _IPYTHON_LINE.match(line)
    assert parts
    indent, target, magic, rest = parts.groups()
    if magic in ("run", "pylab"):
        script = re.match(r"(?:\./)?(\w*)", rest)
        return f"{indent}from {script[1] if script and script[1] else magic} import *\n"
    code = rest if magic == "time" and rest else "None"
    return f"{indent}{target}= {code}\n" if target else f"{indent}{code}\n"


def _analyse(module: ast.Module, source: str) -> Names:
    scope = _Scope(module.body)
    written = re.findall(r"\A\s*+%%(?:writefile|file) +(?:-a +)?(?:\./)?(\S+)", source)
    imports = [ast.unparse(s) for s in module.body if isinstance(s, ast.Import | ast.ImportFrom)]
    functions = {s.name: s for s in module.body if isinstance(s, ast.FunctionDef)}
    return Names(
        frozenset(scope.sets.union(written)),
        frozenset(scope.reads | (scope.reads_later - scope.sets)),
        frozenset(scope.reads),
        "\n".join(imports),
        frozenset(functions),
        frozenset(name for name, function in functions.items() if _is_stub(function)),
        parses=True,
    )


def _is_stub(function: ast.FunctionDef) -> bool:
    for statement in function.body:
        match statement:
            case ast.Raise(ast.Name(error) | ast.Call(ast.Name(error))):
                return error == "NotImplementedError"
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            return False
    return all(
        isinstance(s, ast.Pass) or (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))
        for s in function.body
    )


class _Scope:
    """Follows the order of evaluation. The `symtable` module does not, and is quadratic."""

    def __init__(self, nodes: Iterable[ast.AST]) -> None:
        self.sets: set[str] = set()
        self.reads: set[str] = set()
        # By the functions that are defined here, when they are called.
        self.reads_later: set[str] = set()
        self._visit(*nodes)

    def _visit(self, *nodes: ast.AST) -> None:
        for node in nodes:
            match node:
                case ast.Name(name, ast.Load()):
                    self._read({name})
                case ast.Name(name, ast.Store()):
                    self.sets.add(name)
                case ast.Assign(targets, value):
                    self._visit(value, *targets)
                case ast.AugAssign(ast.Name(name)):
                    self._read({name})
                    self._visit(node.value, node.target)
                case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                    self.sets |= {a.asname or a.name.partition(".")[0] for a in aliases}
                    self._read({f"{getattr(node, 'module', a.name)}.py" for a in aliases})
                case ast.ExceptHandler(name=str(name)):
                    self.sets.add(name)
                    self._visit(*ast.iter_child_nodes(node))
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._visit(*node.decorator_list, *filter(None, [node.returns]))
                    self._enter_function(node.args, node.body)
                    self.sets.add(node.name)
                case ast.Lambda(arguments, body):
                    self._enter_function(arguments, [body])
                case ast.ClassDef(name):
                    self._enter(ast.iter_child_nodes(node))
                    self.sets.add(name)
                case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                    self._enter(ast.iter_child_nodes(node))
                case _:
                    self._visit(*ast.iter_child_nodes(node))

    def _read(self, names: set[str]) -> None:
        self.reads |= names - self.sets

    def _enter(self, nodes: Iterable[ast.AST]) -> None:
        inner = _Scope(nodes)
        self._read(inner.reads - inner.sets)
        self.reads_later |= inner.reads_later

    def _enter_function(self, arguments: ast.arguments, body: Iterable[ast.AST]) -> None:
        inner = _Scope(body)
        for node in ast.iter_child_nodes(arguments):
            if isinstance(node, ast.arg):
                inner.sets.add(node.arg)
            # A default, or a parameter's annotation.
            self._visit(node)
        self.reads_later |= (inner.reads | inner.reads_later) - inner.sets
