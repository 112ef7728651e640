"""All that a failed self-check says about its cause, the surest evidence first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from labkit.checking import diagnose
from labkit.checking.attempt import quietly
from labkit.checking.compare import Trial, Trials, close, has_labels, unpacked
from labkit.checking.describe import describe, kind_of
from labkit.checking.exceptions import is_about_a_setting, meaning
from labkit.checking.outside_names import packages_used
from labkit.checking.probing import observations
from labkit.checking.probing.program import Program
from labkit.checking.probing.promise import unrepeatable
from labkit.checking.probing.search import find_edit
from labkit.checking.probing.settings import other_settings
from labkit.checking.probing.watch import Watch
from labkit.checking.relations import factors, is_factor
from labkit.checking.sentence import Sentence, say
from labkit.checking.slips import known_slip
from labkit.checking.verdict import Verdict


def explain(verdict: Verdict, exercises: Sequence[str]) -> list[Sentence]:
    trials, first = verdict.trials, verdict.trial
    if not trials or not first:
        return [verdict.diagnosis] if verdict.diagnosis else []
    with quietly():
        exact = diagnose.exact_match(trials, first)
        if not (exact and first.got) and _is_unrepeatable(trials, first):
            return [unrepeatable(trials.function)]
        # A match names the slip. To find its line too is not worth fitting models again.
        is_enough = exact and first.got and "sklearn" in packages_used(trials.function)
        program = None if is_enough else Program.of(trials.function, exercises)
        watch = Watch(program, first) if program else None
        if first.attempt.failure:
            said = _of_exception(trials, first, watch, exercises)
        elif exact and first.got:
            said = _of_match(exact, first, watch, exercises)
        else:
            said = _of_result(exact, trials, first, watch, exercises)
        return [sentence for sentence in said if sentence]


def _of_exception(
    trials: Trials, first: Trial, watch: Watch | None, exercises: Sequence[str]
) -> Iterator[Sentence | None]:
    failure = first.attempt.failure
    assert failure
    if first.attempt.returned is not None and not failure.line:
        yield say("returned", describe(first.attempt.returned))
    elif watch and not is_about_a_setting(failure):
        yield from observations.at_the_exception(watch)
    outside, special = diagnose.notebook_variable(trials), diagnose.special_case(first)
    yield outside or meaning(failure)
    if watch:
        yield observations.similar_name(watch)
    if watch and failure.kind != "NameError":
        yield observations.unused(watch.program)
        yield observations.column_meets_row(watch)
        yield from find_edit(watch, exercises, corrections_only=False)
    if not outside:
        yield special or _new_in(trials, first)


def _of_match(
    exact: Sentence, first: Trial, watch: Watch | None, exercises: Sequence[str]
) -> Iterator[Sentence | None]:
    yield _ratio(first) if is_factor(exact) and exact.key != "sign-flip" else None
    yield exact
    if watch:
        yield observations.spoilt(watch)
        yield from find_edit(watch, exercises, corrections_only=True)
    yield diagnose.changed_argument(first) if first.wrong_parts else None


def _of_result(
    unreadable: Sentence | None,
    trials: Trials,
    first: Trial,
    watch: Watch | None,
    exercises: Sequence[str],
) -> Iterator[Sentence | None]:
    spoilt = observations.spoilt(watch) if watch else None
    # These need the code as it was written, so they come before the search.
    seen = [sentence for sentence in _observed(trials, first, watch) if sentence]
    edit = find_edit(watch, exercises, corrections_only=False) if watch else []
    yield from (unreadable, spoilt)
    yield from edit
    is_explained = bool(edit) and edit[0].key != "edit-mends-part"
    if not is_explained:
        yield from seen
    if not seen and not unreadable:
        yield diagnose.special_case(first)
    symptom = diagnose.symptom(first)
    if symptom and symptom.key == "other-shape":
        yield _shapes(first)
    elif symptom and not (spoilt or seen or edit):
        yield symptom
    elif not (edit or seen or unreadable or spoilt or diagnose.special_case(first)):
        yield _new_in(trials, first) or _departure(first)


def _observed(trials: Trials, first: Trial, watch: Watch | None) -> Iterator[Sentence | None]:
    if first.wrong_parts and first.has_numbers:
        scaled = (known_slip(trials, first, factor) for factor in factors())
        if slip := next(filter(None, scaled), None):
            yield from (slip, say("and-a-factor"))
    yield diagnose.notebook_variable(trials)
    yield diagnose.changed_argument(first)
    yield _integers(trials, first)
    yield say("unconverged") if first.attempt.unconverged else None
    if not watch:
        return
    yield observations.early_return(watch.program)
    yield observations.unused(watch.program)
    yield observations.column_meets_row(watch)
    if trials.exercise.settings:
        yield from other_settings(Watch(watch.program, trials.trial(0)) if first.number else watch)


def _is_unrepeatable(trials: Trials, first: Trial) -> bool:
    if first.number:
        return not trials.trial(0).again(trials.function).passed
    if first.attempt.value is None:
        return False
    again = first.again(trials.function)
    if not first.has_numbers:
        return _list_lengths(again) != _list_lengths(first)
    return not again.got or not all(
        close(a, b, 1e-9) for a, b in zip(again.got, first.got, strict=True)
    )


def _list_lengths(trial: Trial) -> list[int]:
    parts = unpacked(trial.exercise, trial.attempt.value)
    return [len(part) for part in parts if isinstance(part, list)]


def _integers(trials: Trials, first: Trial) -> Sentence | None:
    """A case that fails, and passes once one of its arguments holds decimals."""
    for name, value in first.case.arguments.items():
        if isinstance(value, np.ndarray) and value.dtype.kind == "i":
            case = replace(
                first.case, arguments={**first.case.arguments, name: value.astype(float)}
            )
            if replace(first, case=case).again(trials.function).passed:
                return say("integers", name)
    return None


def _new_in(trials: Trials, first: Trial) -> Sentence | None:
    """An argument of a kind that none of the cases that passed had."""
    earlier = [case.arguments for case in trials.exercise.cases[: first.number]]
    for name, value in first.case.arguments.items() if earlier else ():
        if all(kind_of(given.get(name)) != kind_of(value) for given in earlier):
            return say("new-kind", name, kind_of(value))
    return None


def _shapes(trial: Trial) -> Sentence:
    part = min(trial.misshapen)
    if has_labels(unpacked(trial.exercise, trial.case.expect)[part]):
        return say("other-labels", trial.subject([part]))
    # A list will do for an array, so only the shapes are named.
    got, expected = (
        str(each.shape if each.ndim else say("no-shape"))
        for each in (trial.got[part], trial.expected[part])
    )
    return say("shapes", trial.subject([part]), got, expected)


def _ratio(trial: Trial) -> Sentence | None:
    """If the first wrong part is the expected one times a number."""
    part = trial.wrong_parts[0]
    got, expected = trial.got[part], trial.expected[part]
    if got.shape != expected.shape or not expected.any():
        return None
    ratio = float(np.sum(got * expected) / np.sum(expected**2))
    is_exact = ratio != 0 and trial.matches(part, got / ratio, expected)
    if not is_exact:
        return None
    if len(trial.got) > 1:
        return say("ratio-of-part", trial.subject([part]), f"{ratio:.4g}")
    return say("ratio", f"{ratio:.4g}")


def _departure(trial: Trial) -> Sentence | None:
    """How far the result is right, when nothing is known of the cause."""
    if not trial.wrong_parts or not trial.has_numbers:
        return None
    part = trial.wrong_parts[0]
    got, expected, subject = trial.got[part], trial.expected[part], trial.subject([part])
    if close(got, expected, 1e-3):
        return say("near-miss", subject)
    if len(np.unique(expected)) > 1 and (ratio := _ratio(trial)):
        return ratio
    right = np.isclose(got, expected, rtol=1e-7, atol=trial.tolerance(part))
    if right.ndim and right[0].all() and (got[0] % 1).any():
        return say("departs-at", subject, int(np.argmin(right.reshape(len(right), -1).all(axis=1))))
    if good := [i for i in range(len(trial.got)) if i not in trial.wrong_parts]:
        return say("other-parts-right", trial.subject(good), subject)
    return None
