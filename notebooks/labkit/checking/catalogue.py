"""Finding a notebook's exercises: the files under `checks/`, joined with their recorded results."""

import importlib
import json
import sys
import uuid
from collections.abc import Collection, Mapping
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from labkit.checking.exercise import Exercise, Slip

FOLDER, RECORDING = "checks", "recorded.json"


@dataclass(frozen=True)
class Catalogue:
    """One assignment's exercises."""

    exercises: Mapping[str, Exercise]
    points: Mapping[str, float]
    # The data files that lie beside the notebook, in grading too. None if that is not known.
    files: Collection[str] | None = None


def find_catalogue(home: Path, assignment: str | None, exercise: str) -> Catalogue:
    """A source folder has its own `checks/`. A handout has `checks/NAME/` for each notebook."""
    recordings = [
        *home.glob(f"{FOLDER}/{RECORDING}"),
        *(p for p in home.glob(f"{FOLDER}/*/{RECORDING}") if assignment in (None, p.parent.name)),
    ]
    if len(recordings) > 1:
        recordings = [p for p in recordings if exercise in json.loads(p.read_bytes())["exercises"]]
    if len(recordings) > 1:
        raise ValueError(f"Several notebooks have an exercise {exercise}. Run the first cell.")
    if not recordings:
        return Catalogue({}, {})
    folder = recordings[0].parent
    version = tuple(sorted((p.name, p.stat().st_mtime_ns) for p in folder.iterdir()))
    return _read_catalogue(home, folder, version)


def import_exercises(home: Path, folder: Path) -> dict[str, Exercise]:
    """The `exercise` of each file, as it is written. Data files are read from `home`."""
    package = ModuleType(f"checks_{uuid.uuid4().hex}")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    importlib.invalidate_caches()
    # Bytecode would litter the folder, and can miss an edit made within the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with chdir(home):
            modules = [
                importlib.import_module(f"{package.__name__}.{path.stem}")
                for path in sorted(folder.glob("[!.]*.py"))
            ]
    finally:
        sys.dont_write_bytecode = before
    return {m.exercise.name: m.exercise for m in modules if hasattr(m, "exercise")}


@lru_cache(maxsize=32)
def _read_catalogue(home: Path, folder: Path, _version: object) -> Catalogue:
    recording = json.loads((folder / RECORDING).read_bytes())
    recorded = recording["exercises"]
    exercises = {}
    for name, exercise in import_exercises(home, folder).items():
        if name in recorded and len(recorded[name]["expected"]) == len(exercise.cases):
            pairs = zip(exercise.cases, recorded[name]["expected"], strict=True)
            exercises[name] = replace(
                exercise,
                cases=[replace(case, expect=expect) for case, expect in pairs],
                slips=[Slip(**slip) for slip in recorded[name]["slips"]],
                settings=recorded[name].get("settings", {}),
            )
    points = {name: recorded[name]["points"] for name in exercises}
    return Catalogue(exercises, points, recording.get("files"))
