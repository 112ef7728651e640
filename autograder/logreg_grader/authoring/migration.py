"""Giving the sources of a format 1 course the checks and data that were then part of labkit.

format1_checks.zip holds them as they were, so that such a course gives the marks that it gave.
"""

import json
import re
import zipfile
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from traitlets.config import Config

from logreg_grader.assignment import CHECKS, RECORDING, Assignment
from logreg_grader.authoring.checks import write_recording
from logreg_grader.files import write_whole
from logreg_grader.sources import read_sources

# Cases that stand in the notebook take over an exercise's tolerance and parts, and nothing else.
_WITHOUT_CASES = b"""
from dataclasses import replace

exercise = replace(exercise, cases=(), slips=[])
"""


def add_checks(root: Path, gradebook_is_format_1: bool = False) -> None:
    """Does nothing to a later course. A list of what is left makes it safe to repeat after a crash."""
    pending = root / ".logreg" / "sources-to-migrate.json"
    notebooks = [p for p in root.glob("source/*/*.ipynb") if p.stem == p.parent.name]
    bare = [path for path in notebooks if not (path.parent / CHECKS).exists()]
    # A course that was only handed out has no gradebook to give its format.
    if not pending.exists() and (
        gradebook_is_format_1
        or (bare == notebooks and any(map(_checks_an_exercise_of_ours, notebooks)))
    ):
        write_whole(pending, json.dumps([path.stem for path in bare]))
    if pending.exists() and (left := json.loads(pending.read_bytes())):
        for assignment in read_sources(root, Config()).assignments:
            if assignment.name in left:
                if RECORDING not in assignment.files:
                    _migrate(assignment, _frozen())
                left.remove(assignment.name)
                write_whole(pending, json.dumps(left))


def _checks_an_exercise_of_ours(notebook: Path) -> bool:
    called = re.findall(rb"""\bcheck\(\\?["'](\w+)\\?["']\)""", notebook.read_bytes())
    return any(Path(name).stem.encode() in called for name in _frozen()) if called else False


@cache
def _frozen() -> dict[str, bytes]:
    with (files(__package__) / "format1_checks.zip").open("rb") as file:
        archive = zipfile.ZipFile(file)
        return {name: archive.read(name) for name in archive.namelist()}


def _migrate(assignment: Assignment, frozen: dict[str, bytes]) -> None:
    code = "\n".join(slot.source for slot in assignment.slots if slot.is_code)
    added: dict[str, bytes] = {}
    recorded: dict[str, Any] = {}
    for origin in sorted({name.partition("/")[0] for name in frozen}):
        for name, results in json.loads(frozen[f"{origin}/{RECORDING}"])["exercises"].items():
            if not re.search(rf"""\bcheck(_hidden)?\(\s*["']{name}["']""", code):
                continue
            # A notebook may mix exercises of several of ours, so each keeps its own shared file.
            shared = f"common_{origin[:2]}"
            checks = frozen[f"{origin}/{CHECKS}/{name}.py"].replace(
                b".common", f".{shared}".encode()
            )
            if not re.search(rf"""\bcheck\(\s*["']{name}["']\s*,?\s*\)""", code):
                checks, results = checks + _WITHOUT_CASES, {"expected": [], "slips": []}
            added[f"{CHECKS}/{name}.py"], recorded[name] = checks, results
            added[f"{CHECKS}/{shared}.py"] = frozen[f"{origin}/{CHECKS}/common.py"]
    readers = code.encode() + b"".join(added.values())
    for name, content in frozen.items():
        if name.endswith(".csv") and f"{Path(name).stem}(".encode() in readers:
            added[Path(name).name] = content
    for name, content in added.items():
        write_whole(assignment.folder / name, content)
    assignment.reread_files()
    if recorded:
        write_recording(assignment, recorded)
