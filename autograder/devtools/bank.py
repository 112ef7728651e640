"""The bank of right and wrong answers."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("answers")


@dataclass(frozen=True)
class BankAnswer:
    id: str
    function: str
    verdict: str
    note: str
    code: str
    mistake: str = ""


@cache
def bank() -> list[BankAnswer]:
    files = [
        tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(FOLDER.glob("*.toml"))
    ]
    return [BankAnswer(**answer) for file in files for answer in file["answer"]]
