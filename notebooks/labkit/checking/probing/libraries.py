"""What the grader's Python has, and which of the student's calls it would refuse.

`grader.json` holds the grader's versions, the packages that it can import, and for each module or
class in `api` the names that it offers, with the arguments that each takes.
"""

import ast
import io
import json
import re
import sys
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from labkit.checking.probing.watch import Step
from labkit.checking.sentence import Sentence, say

FILE = "grader.json"
TITLES = {
    "python": "Python",
    "numpy": "NumPy",
    "pandas": "pandas",
    "scipy": "SciPy",
    "sklearn": "scikit-learn",
}


@cache
def grader() -> dict[str, Any]:
    described: dict[str, Any] = json.loads((files("labkit") / FILE).read_bytes())
    return described


def loaded_versions() -> dict[str, str]:
    """As "1.9", since a patch release removes nothing."""
    full = {name: sys.modules[name].__version__ for name in TITLES if name in sys.modules}
    return {
        name: ".".join(text.split(".")[:2])
        for name, text in {"python": sys.version, **full}.items()
    }


def is_other_version() -> bool:
    return any(
        version != grader()["versions"].get(name) for name, version in loaded_versions().items()
    )


def refused_calls(steps: Sequence[Step]) -> Iterator[Sentence]:
    """Names and arguments that worked here, and that the grader's version does not have."""
    for step in steps:
        node = step.node
        if isinstance(node, ast.Attribute | ast.Name) and (found := _find(node, step.value, step)):
            owner, name = found
            if name not in grader()["api"][owner]:
                yield say("name-removed", node.lineno, name, *_versions(owner))
        elif isinstance(node, ast.Call) and (
            found := _find(node.func, step.operands[node.func], step)
        ):
            owner, name = found
            known = grader()["api"][owner].get(name)
            for keyword in node.keywords if known else ():
                if keyword.arg and keyword.arg not in known.split():
                    yield say("argument-removed", node.lineno, name, keyword.arg, *_versions(owner))


def announced_removals(caught: Sequence[warnings.WarningMessage], cell: str) -> Iterator[Sentence]:
    """An older library warns of what a later one does differently."""
    theirs = grader()["versions"]
    older = {name for name, own in loaded_versions().items() if _key(own) < _key(theirs[name])}
    for warning in caught:
        text = " ".join(str(warning.message).split())
        source = next(
            (name for name in TITLES if name in re.split(r"[\\/]", warning.filename)), None
        )
        # Libraries warn each other with DeprecationWarning, and that is not the student's doing.
        kinds = (
            (FutureWarning, DeprecationWarning) if warning.filename == cell else (FutureWarning,)
        )
        due = re.search(r"removed in (?:version )?(\d+\.\d+)", text)
        is_later = source and due and _key(due[1]) > _key(theirs[source])
        is_behind = source in older if source else bool(older)
        if issubclass(warning.category, kinds) and is_behind and not is_later:
            yield say("announced-removal", text[:200])


def newer_syntax(cell: str) -> Iterator[Sentence]:
    """Python 3.12 lets an f-string hold its own quotation mark."""
    if _key(grader()["versions"]["python"]) >= (3, 12):
        return
    open_quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(cell).readline):
        kind, text = tokenize.tok_name[token.type], token.string.lstrip("fFrRbB")
        if kind in ("STRING", "FSTRING_START") and any(quote in text for quote in open_quotes):
            yield say("nested-quotes", token.start[0], grader()["versions"]["python"])
        if kind == "FSTRING_START":
            open_quotes.append(text)
        elif kind == "FSTRING_END":
            open_quotes.pop()


def _find(node: ast.expr, value: Any, step: Step) -> tuple[str, str] | None:
    """The module or class of `api` that this expression takes a name from, and that name."""
    holder = step.operands.get(node.value) if isinstance(node, ast.Attribute) else None
    name = node.attr if isinstance(node, ast.Attribute) else getattr(value, "__name__", None)
    if not isinstance(name, str) or name.startswith("_"):
        return None
    for owner in grader()["api"]:
        module, _, kind = owner.partition(":")
        here = vars(sys.modules[module]) if module in sys.modules else {}
        if kind:
            is_from_here = type(holder) is here.get(kind) and hasattr(type(holder), name)
        elif isinstance(node, ast.Attribute):
            is_from_here = holder is not None and holder is sys.modules.get(module)
        else:
            is_from_here = here.get(name) is value
        if is_from_here:
            return owner, name
    return None


def _versions(owner: str) -> tuple[str, str, str]:
    package = re.split(r"[.:]", owner)[0]
    package = package if package in TITLES else "python"
    return TITLES[package], grader()["versions"][package], loaded_versions()[package]


def _key(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))
