"""Part marks: which of an exercise's levels an answer reaches."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from labkit.checking.exercise import Exercise, Level
from labkit.checking.sentence import say
from labkit.checking.slips import known_slip
from labkit.checking.verdict import Verdict


def with_level(verdict: Verdict, exercise: Exercise) -> Verdict:
    """`verdict` says whether every case passed. The result has the share of the points too."""
    reached = _reached(verdict, exercise)
    if len(reached) == len(exercise.levels):
        return verdict
    verdict = replace(verdict, share=reached[-1].share if reached else 0)
    if verdict.status != "passed" or not verdict.trials:
        return verdict
    missed = exercise.levels[len(reached)]
    asked = say("short-of-level", missed.question) if missed.question else None
    slip = known_slip(verdict.trials, verdict.trials.trial(0))
    headline = say("level", len(reached), len(exercise.levels))
    return replace(verdict, status="failed", headline=headline, diagnosis=slip or asked)


def level_lines(verdict: Verdict, exercise: Exercise) -> list[str]:
    """What was measured, and each level with whether it is reached."""
    if verdict.status in ("unanswered", "waiting"):
        return []
    lines = []
    if exercise.is_measured and verdict.trials and not verdict.trial:
        means = (
            f"{name} {np.mean([trial.got[part].mean() for trial in verdict.trials]):.3f}"
            for part, name in enumerate(exercise.parts)
        )
        if verdict.status == "failed" and any(t.attempt.unconverged for t in verdict.trials):
            lines.append(f"  {say('unconverged')}")
        lines.append(f"  Measured: {', '.join(means)}.")
    share = 1 if verdict.status in ("passed", "doubtful") else verdict.share
    return lines + [
        f"  {'✓' if level.share <= share else '○'} Level {number}, for {level.share:.0%} of the "
        f"points: {level.about}."
        for number, level in enumerate(exercise.levels, 1)
    ]


def _reached(verdict: Verdict, exercise: Exercise) -> Sequence[Level]:
    if verdict.status != "passed":
        # Cases stand in the order of their levels, so the first failure is the lowest.
        return exercise.levels[: verdict.trial.case.level - 1] if verdict.trial else ()
    results = [trial.got if len(trial.got) > 1 else trial.got[0] for trial in verdict.trials or ()]
    return list(takewhile(lambda level: not level.holds or level.holds(results), exercise.levels))
