"""Naming the slip behind a wrong answer from its results alone, as the grader can too.

A sentence made here holds the instructor's words and at most one of the notebook's names. It holds
nothing that the function computed or was given, so it is safe in feedback on a hidden test.
"""

from labkit.checking.compare import Trial, Trials, as_part, unpacked
from labkit.checking.exceptions import meaning
from labkit.checking.outside_names import outside_names
from labkit.checking.relations import relation
from labkit.checking.sentence import Sentence, listed, say
from labkit.checking.slips import known_slip


def diagnose(trials: Trials, first: Trial) -> Sentence | None:
    """The surest thing that can be said of `first`, the first case that failed."""
    if failure := first.attempt.failure:
        return notebook_variable(trials) or special_case(first) or meaning(failure)
    return (
        exact_match(trials, first)
        or notebook_variable(trials)
        or special_case(first)
        or symptom(first)
    )


def exact_match(trials: Trials, first: Trial) -> Sentence | None:
    if first.attempt.failure:
        return None
    if not first.got:
        return _unreadable(first)
    if not first.wrong_parts:
        return changed_argument(first)
    if first.was_right_earlier:
        return say("shared-model")
    return known_slip(trials, first) or relation(trials, first)


def changed_argument(trial: Trial) -> Sentence | None:
    return next((say("changes-argument", name) for name in trial.attempt.changed_arguments), None)


def notebook_variable(trials: Trials) -> Sentence | None:
    names = outside_names(trials.function)
    return next((say("notebook-variable", n) for n, kind in names.items() if kind == "data"), None)


def special_case(first: Trial) -> Sentence | None:
    if first.case.question and first.number:
        return say("special-case", first.case.question)
    return None


def symptom(trial: Trial) -> Sentence | None:
    """Something that is plainly wrong with the result, though its cause is not known."""
    if not trial.wrong_parts:
        return None
    if trial.misshapen:
        return say("other-shape", trial.subject([min(trial.misshapen)]))
    if not trial.is_finite:
        return say("not-finite")
    for rule in trial.exercise.rules:
        if rule.is_broken(trial.case.arguments, *trial.got):
            return say("rule", rule.name, rule.finding)
    for part in trial.wrong_parts:
        name = trial.exercise.parts[part]
        given = as_part(trial.case.arguments.get(name))
        if given is not None and trial.matches(part, trial.got[part], given):
            return say("returned-unchanged", name)
    return None


def _unreadable(trial: Trial) -> Sentence:
    parts, value = trial.exercise.parts, trial.attempt.value
    if value is None:
        return say("returned-none")
    if len(parts) == 1:
        return say("unreadable", trial.subject([0]))
    for number, item in enumerate(unpacked(trial.exercise, value)):
        if (part := as_part(item)) is None or part.dtype == object:
            return say("unreadable", trial.subject([number]))
    return say("number-of-results", len(parts), listed(parts))
