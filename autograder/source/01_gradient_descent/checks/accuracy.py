from typing import Any

import numpy as np

from labkit import Case, Exercise


def given(y_true: Any, y_pred: Any) -> dict[str, Any]:
    return {"y_true": np.array(y_true), "y_pred": np.array(y_pred)}


exercise = Exercise(
    "accuracy",
    [
        Case("seven labels", given([1, 0, 1, 1, 0, 1, 1], [1, 1, 1, 0, 0, 1, 1])),
        Case("nine labels", given([0, 0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1, 0, 1, 1])),
        Case("all of them wrong", given([0, 1, 1], [1, 0, 0])),
        Case(
            "all right, and of one class",
            given([0, 0], [0, 0]),
            question="Here only one class occurs.",
        ),
    ],
    [
        "Compare the two arrays element by element. What do you get?",
        "True counts as 1 and False as 0. What is the average of such an array?",
    ],
    tolerance=1e-7,
)


@exercise.slip("This is the share of mistakes. Do you count the matches, or the differences?")
def error_rate(y_true, y_pred):
    return np.mean(y_true != y_pred)


@exercise.slip("Only matching ones are counted. Is a 0 predicted as 0 right too?")
def class_1_only(y_true, y_pred):
    return np.mean(y_true * y_pred)


@exercise.slip("This is the share of class 1 that was found. What about class 0?")
def recall(y_true, y_pred):
    return np.mean(y_pred[y_true == 1])


@exercise.slip(
    "Every label is compared with every prediction. Does an (m, 1) column meet an (m,) array?"
)
def broadcasting(y_true, y_pred):
    return np.mean(y_true[:, None] == y_pred)


@exercise.slip(
    "You get 0 unless every label matches. Can your result be a fraction between 0 and 1?"
)
def all_or_nothing(y_true, y_pred):
    return np.all(y_true == y_pred)


@exercise.slip("Do you average each class by itself? Every example should count the same.")
def class_means(y_true, y_pred):
    return np.mean([np.mean(y_pred[y_true == c] == c) for c in set(y_true)])


@exercise.slip(
    "Mistakes in opposite directions cancel out. Can you compare each pair before you average?"
)
def errors_cancel(y_true, y_pred):
    return 1 - abs(np.mean(y_true - y_pred))


@exercise.slip("This is the number of matches. How does a count become a share?")
def count(y_true, y_pred):
    return np.sum(y_true == y_pred)


@exercise.slip(
    "Mistakes in opposite directions cancel out. Can you compare each pair before you average?"
)
def signed_errors(y_true, y_pred):
    return 1 - np.mean(y_true - y_pred)
