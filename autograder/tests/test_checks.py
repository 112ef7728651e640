"""The checks of our own exercises, over the bank and the mutants: fair, sharp, and as good as their tick."""

import json
import re
from collections import Counter
from contextlib import chdir
from types import FunctionType

import numpy as np
import pytest

from devtools import mutants
from devtools.bank import bank, equivalents
from devtools.diagnose import label
from devtools.references import assignments, code_exercises, notebook_with, solution
from labkit.checking.calls import Checker
from labkit.checking.catalogue import FOLDER, import_exercises
from labkit.checking.verdict import CheckFailed
from logreg_grader.assignment import RECORDING
from logreg_grader.authoring.checks import record

each_exercise = pytest.mark.parametrize("name", code_exercises())


def graded_share(name, names):
    """What the exercise's test cell gives, hidden tests included."""
    assignment, exercise = code_exercises()[name]
    with pytest.MonkeyPatch.context() as patch, chdir(assignment.folder):
        patch.setenv("NBGRADER_EXECUTION", "autograde")
        try:
            exec(assignment.slots[exercise.tests[0]].source, names)
        except CheckFailed:
            return 0
    shortfall = Checker.of(names).shortfall
    return shortfall.share if shortfall else 1


@pytest.mark.parametrize("answer", bank(), ids=lambda answer: answer.id)
def test_the_self_check_and_the_marks_agree_with_the_bank(answer):
    name, is_right = answer.function, answer.verdict == "right"
    names = notebook_with(name, answer.code)
    verdict, said = label(name, names)
    assert (verdict.status == "passed", verdict.share) == (is_right, answer.share)
    assert said == answer.diagnosis
    # The grader starts afresh, which matters to an answer that keeps something between calls.
    assert graded_share(name, notebook_with(name, answer.code)) == (1 if is_right else answer.share)


def test_the_bank_covers_every_exercise_once_and_nine_in_ten_get_a_diagnosis():
    counts = Counter((answer.function, answer.verdict) for answer in bank())
    assert all(counts[n, "right"] >= 3 and counts[n, "wrong"] >= 5 for n in code_exercises())
    assert len({a.id for a in bank()}) == len({a.code for a in bank()}) == len(bank())
    given = [answer.diagnosis for answer in bank() if answer.verdict == "wrong"]
    assert sum(map(bool, given)) >= 0.9 * len(given)


@each_exercise
def test_a_mutant_that_passes_is_equivalent_and_gets_the_marks(name):
    assert list(mutants.mutants(name))
    alive = list(mutants.survivors(name))
    assert [mutant for mutant, _ in alive if not mutants.excuse(name, mutant)] == []
    assert [m for m, code in alive if graded_share(name, notebook_with(name, code)) != 1] == []
    assert [p for p in equivalents(name) if not any(re.fullmatch(p, m) for m, _ in alive)] == []


@pytest.mark.parametrize("name", ["fit_ovr", "fit_multinomial", "c_sweep", "choose_c"])
def test_grading_that_spares_slow_cases_catches_every_mutant_and_slip(name):
    passing = [
        f"{old} -> {new}"
        for old, new, code in mutants.mutants(name)
        if graded_share(name, notebook_with(name, code))
    ]
    assert [mutant for mutant in passing if not mutants.excuse(name, mutant)] == []
    assert [slip.name for slip, names in slips_in_place(name) if graded_share(name, names)] == []


def slips_in_place(name):
    folder = code_exercises()[name][0].folder
    for slip in import_exercises(folder, folder / FOLDER)[name].slips:
        names = notebook_with(name)
        known = {**names, **slip.code.__globals__}
        names[name] = FunctionType(slip.code.__code__, known, name, slip.code.__defaults__)
        yield slip, names


@each_exercise
def test_each_slip_gets_its_own_question(name):
    assert len(Checker.of(notebook_with(name)).exercise(name).hints) >= 2
    for slip, names in slips_in_place(name):
        said = Checker.of(names).verdict(name).diagnosis
        assert str(said) == slip.question, slip.name


# A model that was fitted on other rows has still learned. fit_table's bank has those that remember.
@pytest.mark.parametrize("name", [name for name in code_exercises() if name != "fit_table"])
def test_remembering_the_self_checks_results_fails_the_hidden_tests(name):
    names = notebook_with(name)
    honest, cases = names[name], Checker.of(names).exercise(name).cases
    seen = {repr(tuple(case.arguments.values())) for case in cases}

    def remembering(*given):
        return honest(*(given if repr(given) in seen else cases[0].arguments.values()))

    names[name] = remembering
    assert Checker.of(names).verdict(name).status == "passed"
    assert graded_share(name, names) < 1


def same(new, old, tolerance):
    """Nested lists and dicts, with each number to within the tolerance."""
    if isinstance(new, dict):
        return new.keys() == old.keys() and all(same(new[k], old[k], tolerance) for k in new)
    if isinstance(new, list):
        return len(new) == len(old) and all(map(same, new, old, [tolerance] * len(new)))
    return new == old if isinstance(new, str) else np.isclose(new, old, 1e-5, tolerance, True)


@pytest.mark.parametrize("assignment", assignments(), ids=lambda assignment: assignment.name)
def test_the_recording_holds_what_the_solutions_and_slips_return_today(assignment):
    recorded, fresh = json.loads(assignment.files[RECORDING])["exercises"], record(assignment)
    assert fresh.keys() == recorded.keys()
    for name, results in fresh.items():
        exercise = Checker({}, assignment.folder).exercise(name)
        tolerance = max([exercise.tolerance, *exercise.part_tolerances.values()]) / 2
        for key, values in results.items():
            assert same(values, recorded[name][key], tolerance), (name, key)


@pytest.mark.parametrize("guard", ["np.clip(P, 1e-7, 1 - 1e-7)", "P + 1e-7"])
def test_the_largest_fair_guard_passes_everywhere(guard):
    code = solution("compute_cost")
    for inside in ("1 - p", "p"):
        code = code.replace(f"np.log({inside})", f"np.log({guard.replace('P', inside)})")
    assert code.count("1e-7") >= 2
    names = notebook_with("fit_2d")
    exec(code, names)
    for name in ("compute_cost", "gradient_descent", "fit_1d", "fit_2d"):
        assert Checker.of(names).verdict(name).status == "passed"
        assert graded_share(name, names) == 1
