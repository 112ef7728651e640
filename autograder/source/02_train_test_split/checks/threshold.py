from typing import Any

import numpy as np

from labkit import Case, Exercise, Rule

y = np.array([1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1])
p = np.array([512, 9317, 4138, 5521, 7843, 1226, 2719, 6634, 9912, 217, 3427, 8536, 3815]) / 10_007


def given(target: float, y: Any = y, p: Any = p) -> dict[str, Any]:
    return {"y": np.array(y), "p_malignant": np.array(p), "target": target}


exercise = Exercise(
    "threshold",
    [
        Case("13 tumours and a target of 0.8", given(0.8)),
        Case(
            "a target that is met exactly",
            given(0.75),
            question="Here six of the eight malignant tumours give a recall of exactly 0.75.",
        ),
        Case("a target of 1", given(1.0), question="Here every malignant tumour must be flagged."),
        Case("a low target", given(0.1), question="Here one malignant tumour is enough."),
        Case(
            "a target of 0.3",
            given(0.3),
            question="Here the answer lies in the middle of a run of malignant tumours. Does your "
            "code try each of them? (`roc_curve` leaves such thresholds out by default.)",
        ),
        Case(
            "tumours that share a probability",
            given(0.5, [0, 0, 1, 0, 0, 0, 1], [0.71234, 0.2, 0.8, 0.71234, 0.71234, 0.4, 0.71234]),
            question="Here several tumours have the same probability. Does each of them count?",
        ),
    ],
    [
        "Start with one threshold. Which tumours does it flag, and what share of the malignant ones "
        "is that? A mask such as `values[y == 0]` picks rows.",
        "Look at the table that you filled in. Between which thresholds does recall stay the same, "
        "and where does it jump?",
        "Several thresholds may reach the target. Does your code return the highest, even when the "
        "rows come in any order?",
    ],
    rules=[
        Rule(
            "benign-candidate",
            lambda given, t: t in given["p_malignant"][given["y"] == 1],
            "Your result is the probability of a benign tumour, and recall does not change there.",
        ),
        Rule(
            "not-a-candidate",
            lambda given, t: t not in given["p_malignant"][given["y"] == 0],
            "Your result is not the probability of any malignant tumour, and recall changes only at "
            "those.",
        ),
    ],
)


@exercise.slip("This is the threshold for the benign tumours. Which label is malignant here?")
def wrong_class(y, p_malignant, target):
    candidates = p_malignant[y == 1]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) >= target:
            return candidate


@exercise.slip(
    "This threshold flags the target share of all tumours. Which ones does recall count?"
)
def all_tumours(y, p_malignant, target):
    candidates = p_malignant
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) >= target:
            return candidate


@exercise.slip(
    "This threshold flags the target share of all tumours. Which ones does recall count?"
)
def others_counted(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(p_malignant >= candidate) >= target:
            return candidate


@exercise.slip(
    "This is the result when the malignant tumours below the threshold count as caught. Which "
    "side is flagged? If you make labels from a comparison, True is 1, which means benign."
)
def flag_is_benign(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates < candidate) >= target:
            return candidate


@exercise.slip(
    "You always get the lowest probability of a malignant tumour, whatever the target. Several "
    "thresholds reach the target: which of them do you keep?"
)
def lowest_first(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates):
        if np.mean(candidates >= candidate) >= target:
            return candidate


@exercise.slip(
    "Your threshold is one tumour too low when the recall equals the target exactly. Is that "
    'enough for "at least"?'
)
def strictly_above_target(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) > target:
            return candidate


@exercise.slip(
    "Your threshold is always one malignant tumour too low. Does the tumour exactly at the "
    "threshold count as caught?"
)
def strictly_above_threshold(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates > candidate) >= target:
            return candidate


@exercise.slip(
    "Your threshold is one malignant tumour too high, unless the target is met exactly. If 6.4 "
    "tumours must be caught, how many is that?"
)
def rounded_down(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) >= int(target * len(candidates)) / len(candidates):
            return candidate


@exercise.slip(
    "This lies between two probabilities, as a quantile does. Which actual probability is the "
    "highest that works?"
)
def interpolated(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) >= target:
            return np.quantile(candidates, 1 - target)


@exercise.slip("This is the recall that you reach. Can you return the threshold that reaches it?")
def returns_recall(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) >= target:
            return np.mean(candidates >= candidate)


@exercise.slip(
    "You always get the highest probability of a malignant tumour, whatever the target. Print the"
    " recall that your code finds there: is it one eighth?"
)
def flags_below(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates <= candidate) >= target:
            return candidate


@exercise.slip(
    "This is the first malignant tumour in the list that reaches the target. In which order do "
    "you try the thresholds?"
)
def unsorted(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in candidates:
        if np.mean(candidates >= candidate) >= target:
            return candidate


@exercise.slip(
    "This is the first tumour in the list that reaches the target. In which order do you try the "
    "thresholds?"
)
def all_unsorted(y, p_malignant, target):
    for candidate in p_malignant:
        if np.mean(p_malignant[y == 0] >= candidate) >= target:
            return candidate
