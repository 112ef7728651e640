"""The bank of right and wrong answers: one file an exercise."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from logreg_grader.bundled_files import ROOT

FOLDER = ROOT / "autograder" / "tests" / "bank"


@dataclass(frozen=True)
class BankAnswer:
    function: str
    id: str
    verdict: str
    note: str
    code: str
    # For a wrong answer: the name of the diagnosis that it gets, and the part marks that it earns.
    diagnosis: str = ""
    share: float = 0


@cache
def bank() -> list[BankAnswer]:
    return [
        BankAnswer(path.stem, **answer)
        for path in sorted(FOLDER.glob("*.toml"))
        for answer in _read(path.stem)["answer"]
    ]


def equivalents(name: str) -> dict[str, str]:
    """Patterns for the mutants of a solution that are still right, each with the reason."""
    return {entry["mutant"]: entry["why"] for entry in _read(name).get("equivalent", [])}


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
