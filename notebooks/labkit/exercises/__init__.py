"""The inputs and hints of every self-check.

Expected results and the fingerprints of known slips are plain numbers in `recorded.json`, so that
no solution has to be here.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from labkit.checking.exercise import Exercise, Slip
from labkit.exercises import gradient_descent, multinomial, train_test_split

RECORDED = Path(__file__).with_name("recorded.json")


def without_results() -> list[Exercise]:
    return [*gradient_descent.exercises(), *train_test_split.exercises(), *multinomial.exercises()]


@cache
def catalogue() -> dict[str, Exercise]:
    recorded = json.loads(RECORDED.read_text(encoding="utf-8"))
    return {
        exercise.name: replace(
            exercise,
            cases=[
                replace(case, expect=expect)
                for case, expect in zip(
                    exercise.cases, recorded[exercise.name]["expected"], strict=True
                )
            ],
            slips=[Slip(*slip) for slip in recorded[exercise.name]["slips"]],
        )
        for exercise in without_results()
    }
