"""The differential test: a ✓ in a real IPython kernel is full marks in the grader."""

import copy
import json
import os
import random
import re

import pytest
from jupyter_client.manager import start_new_kernel

from classroom import FIRST, Classroom
from devtools.sample_class import blank
from habits import ABOVE_AN_IMPORT, EXERCISES, HABITS, SCRATCH, Draft
from logreg_grader.files import write_whole

# For a longer search: SEED=2 MIXED=300 pytest test_kernel.py
SEED, MIXED = int(os.environ.get("SEED", 1)), int(os.environ.get("MIXED", 10))
KEPT = {"labkit_load", "setup", *EXERCISES, *(f"check_{name}" for name in EXERCISES)}
AT_HOME = "class Array: ...\nclass drive:\n    mount = print\n"


class Kernel:
    """The student's machine. One kernel serves all notebooks, and is reset between them."""

    def __init__(self, folder):
        files = {"mine.csv": "a\n1\n", "drive/mine.csv": "a\n1\n", "site/at_home.py": AT_HOME}
        for name, content in files.items():
            write_whole(folder / name, content)
        for name, content in FIRST.public_files.items():
            write_whole(folder / name, content)
            write_whole(folder / "drive" / name, content)
        home = {
            "LAB_USER": "s",
            "LAB_DRIVE": str(folder / "drive"),
            "PYTHONPATH": str(folder / "site"),
        }
        environment = os.environ | home | {"IPYTHONDIR": str(folder / "ipython")}
        self.manager, self._client = start_new_kernel(cwd=folder, env=environment)
        self._reset = (
            "%reset -f\nimport math, os, sys\nmath.absent_in_the_grader = 1\n"
            f"os.chdir({str(folder)!r})\n"
            "[sys.modules.pop(name) for name in list(sys.modules) if name.endswith('_file')]\n"
            "del math, os, sys"
        )

    def reset(self):
        self.run({"source": self._reset})

    def run(self, cell):
        """As an editor does, this saves the cell's execution count and what it displayed."""
        messages = []
        reply = self._client.execute_interactive(
            cell["source"],
            stop_on_error=False,
            allow_stdin=True,
            stdin_hook=lambda _: self._client.input("7"),
            output_hook=messages.append,
            timeout=300,
        )
        cell["execution_count"] = reply["content"]["execution_count"]
        cell["outputs"] = [
            {"output_type": "display_data", "metadata": {}, "data": message["content"]["data"]}
            for message in messages
            if message["msg_type"] == "display_data"
        ]

    def close(self):
        self._client.stop_channels()
        self.manager.shutdown_kernel(now=True)


def worked(kernel, habits, scratch):
    """A notebook with a habit for each exercise, run as its student did, and the names with a ✓."""
    notebook = blank(FIRST)
    cells = [
        c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("grade_id") in KEPT
    ]
    drafts = [Draft(cells, name) for name in EXERCISES]
    again = [c for draft, habit in zip(drafts, habits, strict=True) for c in habit(draft) or []]
    for source, draft in zip(scratch, drafts, strict=False):
        draft.add(source, below=draft.setup)
    kernel.reset()
    for cell in cells + again:
        kernel.run(cell)
    for cell in cells:
        cell["cell_type"] = cell.pop("becomes", "code")
    shown = "\n".join(o["data"].get("text/plain", "") for cell in cells for o in cell["outputs"])
    ticked = {name for name in EXERCISES if re.search(rf"✓.*\b{name}\b", shown)}
    return {**notebook, "cells": cells}, ticked


def spoilt(notebook):
    """The same habits, with results that are wrong."""
    text = json.dumps(notebook)
    for _, result in EXERCISES.values():
        text = text.replace(result, f"0.5 * {result}")
    return json.loads(text)


def stripped(notebook):
    notebook = copy.deepcopy(notebook)
    for cell in notebook["cells"]:
        cell.update(metadata={}, id="")
    return notebook


@pytest.fixture(scope="module")
def papers(tmp_path_factory, pool):
    """Every habit once, two to a notebook, and then mixtures. Each with its ticks and its losses."""
    chance, folder = random.Random(SEED), tmp_path_factory.mktemp("kernel")
    habits = chance.sample(HABITS, len(HABITS))
    plans = [((habits[n], habits[(n + 1) % len(habits)]), []) for n in range(0, len(habits), 2)]
    plans += [
        (chance.sample(HABITS, 2), chance.sample(SCRATCH + ABOVE_AN_IMPORT, 2))
        for _ in range(MIXED)
    ]
    kernel = Kernel(folder / "home")
    try:
        results = [worked(kernel, *plan) for plan in plans]
    finally:
        kernel.close()
    room = Classroom(folder, pool)
    for number, (notebook, _) in enumerate(results):
        room.hand_in(stripped(notebook) if number % 5 == 4 else notebook, f"right{number}")
        if number % 2:
            room.hand_in(spoilt(notebook), f"wrong{number}")
    room.grade(seconds=60)
    return room, results


def sources(notebook):
    return "\n-----\n".join(cell["source"] for cell in notebook["cells"][2:])


def test_every_habit_earns_its_tick_in_the_kernel(papers):
    """Otherwise the next test would say nothing of it."""
    single = papers[1][: len(papers[1]) - MIXED]
    faults = [sources(notebook) for notebook, ticked in single if ticked != set(EXERCISES)]
    assert not faults, "\n=====\n".join(faults)


def test_a_tick_in_the_kernel_is_full_marks(papers):
    room, results = papers
    faults = [
        f"{lost} lost in:\n{sources(notebook)}"
        for number, (notebook, ticked) in enumerate(results)
        if (lost := ticked & room.lost(f"right{number}").keys())
    ]
    assert not faults, "\n=====\n".join(faults)


def test_no_habit_and_no_saved_tick_earns_a_wrong_answer_its_marks(papers):
    room, results = papers
    for number in range(1, len(results), 2):
        assert room.lost(f"wrong{number}").keys() >= EXERCISES.keys(), sources(results[number][0])
