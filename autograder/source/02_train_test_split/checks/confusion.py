from typing import Any

import numpy as np

from labkit import Case, Exercise, Rule


def given(y_true: Any, y_pred: Any) -> dict[str, Any]:
    return {"y_true": np.array(y_true), "y_pred": np.array(y_pred)}


absent = "Here one of the labels does not occur in both arrays. The matrix must still be 2 by 2."
exercise = Exercise(
    "confusion",
    [
        Case("ten tumours", given([1, 0, 0, 1, 1, 0, 1, 0, 1, 0], [1, 0, 1, 1, 0, 1, 1, 0, 1, 1])),
        Case("a model that never says benign", given([0, 1, 1], [0, 0, 0]), question=absent),
        Case("benign tumours only", given([1, 1, 1], [1, 1, 1]), question=absent),
    ],
    [
        "Each of the four entries counts the rows with one pair of true and predicted label.",
        "Look up `confusion_matrix`: the order of its first two arguments, and `labels`.",
    ],
    rules=[
        Rule(
            "wrong-total",
            lambda given, counts: counts.sum() != len(given["y_true"]),
            "The four counts do not add up to the number of tumours.",
        )
    ],
)


@exercise.slip("Misses and false alarms have changed places. Are the true labels in the rows?")
def wrong_transpose(y_true, y_pred):
    return confusion_matrix(y_pred, y_true, labels=[0, 1])


@exercise.slip("Label 1 comes first in your matrix. Which label should come first?")
def label_order(y_true, y_pred):
    return confusion_matrix(y_true, y_pred, labels=[1, 0])


@exercise.slip("These are shares. Can you return the counts?")
def normalised(y_true, y_pred):
    return confusion_matrix(y_true, y_pred, labels=[0, 1], normalize="true")


@exercise.slip("These are shares. Can you return the counts?")
def normalised_overall(y_true, y_pred):
    return confusion_matrix(y_true, y_pred, labels=[0, 1], normalize="all")


@exercise.slip(
    "The matrix shrinks when a label does not occur. Do you say which `labels` there are?"
)
def absent_class(y_true, y_pred):
    return confusion_matrix(y_true, y_pred)
