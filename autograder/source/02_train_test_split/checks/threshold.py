from typing import Any

import numpy as np

from labkit import Case, Exercise, Rule

y = np.array([1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1])
p = np.array([0.05, 0.93, 0.41, 0.55, 0.78, 0.12, 0.27, 0.66, 0.99, 0.02, 0.34, 0.85, 0.38])


def given(target: float, y: Any = y, p: Any = p) -> dict[str, Any]:
    return {"y": np.array(y), "p_malignant": np.array(p), "target": target}


exercise = Exercise(
    "threshold",
    [
        Case("13 tumours and a target of 0.8", given(0.8)),
        Case(
            "a target that is met exactly",
            given(0.75),
            question="Six of eight is exactly 0.75. Does your code count that as reaching it?",
        ),
        Case("a target of 1", given(1.0), question="Is a tumour at the threshold flagged?"),
        Case("a low target", given(0.1), question="Can the highest probability be the answer?"),
        Case(
            "tumours that share a probability",
            given(0.5, [0, 0, 1, 0, 0, 0], [0.71234, 0.2, 0.8, 0.71234, 0.71234, 0.4]),
            question="Does each tumour count, even if two are tied? Is the result unrounded?",
        ),
    ],
    [
        "Recall changes only where the threshold passes a malignant tumour's probability.",
        "So try those probabilities, from high to low, and stop at the first that is enough.",
        "A mask such as `values[y == 0]` picks rows. Look up `sorted` and its `reverse`.",
    ],
    rules=[
        Rule(
            "not-a-candidate",
            lambda given, t: t not in given["p_malignant"][given["y"] == 0],
            "This is not the probability of any malignant tumour. Which values do you try?",
        )
    ],
)


@exercise.slip("This threshold is for the benign tumours. Which label is malignant here?")
def wrong_class(y, p_malignant, target):
    candidates = p_malignant[y == 1]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) >= target:
            return candidate


@exercise.slip("This flags the target share of all tumours. Which ones does recall count?")
def all_tumours(y, p_malignant, target):
    candidates = p_malignant
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) >= target:
            return candidate


@exercise.slip("You count the flagged share of all tumours. Which ones does recall count?")
def others_counted(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(p_malignant >= candidate) >= target:
            return candidate


@exercise.slip(
    "You count the malignant tumours below the threshold. Does a flagged tumour get label 0, or "
    "label 1?"
)
def flag_is_benign(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates < candidate) >= target:
            return candidate


@exercise.slip(
    "This is the lowest candidate, which always catches everything. Do you search from high to low?"
)
def lowest_first(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates):
        if np.mean(candidates >= candidate) >= target:
            return candidate


@exercise.slip('A recall that equals the target is refused. Is "at least" `>` or `>=`?')
def strictly_above_target(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates >= candidate) > target:
            return candidate


@exercise.slip('A tumour exactly at the threshold is not flagged. Is "at least" `>` or `>=`?')
def strictly_above_threshold(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates > candidate) >= target:
            return candidate


@exercise.slip(
    "The recall falls just short of the target. Do you round the number to catch down, or up?"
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
    "You always get the highest candidate. Is a tumour flagged above the threshold, or below?"
)
def flags_below(y, p_malignant, target):
    candidates = p_malignant[y == 0]
    for candidate in sorted(candidates, reverse=True):
        if np.mean(candidates <= candidate) >= target:
            return candidate
