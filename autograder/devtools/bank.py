"""The bank of right and wrong answers: one file an exercise."""

import tomllib
from dataclasses import dataclass
from functools import cache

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
        for answer in tomllib.loads(path.read_text(encoding="utf-8"))["answer"]
    ]
