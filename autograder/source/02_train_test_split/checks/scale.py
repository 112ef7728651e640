from typing import Any

import numpy as np

from labkit import Case, Exercise


def given(X_train: Any, X_test: Any) -> dict[str, Any]:
    return {"X_train": np.array(X_train), "X_test": np.array(X_test)}


exercise = Exercise(
    "scale",
    [
        Case(
            "four training rows and three test rows",
            given([[1.0, 100], [2, 400], [4, 200], [9, 900]], [[3.0, 700], [12, 50], [0, 300]]),
        ),
        Case(
            "integers, and a single test row",
            given([[1, 5, -2], [3, 9, 0], [8, 6, 7]], [[2, 2, 2]]),
            question="Here the values are integers, there are three features, and one test row.",
        ),
    ],
    [
        "The scaler learns once, and is then applied twice.",
        "Which rows may it learn from? Imagine that the test rows arrive tomorrow.",
        "Look up the difference between `fit`, `transform` and `fit_transform`.",
    ],
    parts=("X_train_scaled", "X_test_scaled"),
    tolerance=1e-5,
)


@exercise.slip(
    "The test rows help to set the mean and spread, which is a leak. Which rows should the scaler"
    " learn from?"
)
def fitted_on_all(X_train, X_test):
    scaler = StandardScaler().fit(np.vstack([X_train, X_test]))
    return scaler.transform(X_train), scaler.transform(X_test)


@exercise.slip(
    "The test rows are scaled by their own mean and spread. Which rows may the scaler learn from,"
    " and how often?"
)
def refitted_on_test(X_train, X_test):
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), StandardScaler().fit_transform(X_test)


@exercise.slip("The scaler learns from the test rows. Which rows should it learn from?")
def fitted_on_test(X_train, X_test):
    scaler = StandardScaler().fit(X_test)
    return scaler.transform(X_train), scaler.transform(X_test)


@exercise.slip(
    "The test rows come back with the values that they had. What has their scaler learned from, "
    "and do you return what it gives?"
)
def test_unscaled(X_train, X_test):
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), X_test


@exercise.slip("Both sets come back as they were. Do you return the scaled arrays?")
def unscaled(X_train, X_test):
    scaler = StandardScaler().fit(X_train)
    return (X_train), (X_test)


@exercise.slip("The features are centred, but not divided by their spread. Is a step missing?")
def not_divided(X_train, X_test):
    scaler = StandardScaler(with_std=False).fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test)


@exercise.slip("The features are divided by their spread, but not centred. Is a step missing?")
def not_centred(X_train, X_test):
    scaler = StandardScaler(with_mean=False).fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test)


@exercise.slip(
    "Your spread is a little too large, as it is with `ddof=1`. `StandardScaler` divides by m, "
    "not by m - 1."
)
def sample_deviation(X_train, X_test):
    scaler = StandardScaler().fit(X_train)
    scaler.scale_ = X_train.std(axis=0, ddof=1)
    return scaler.transform(X_train), scaler.transform(X_test)


@exercise.slip("All features share one mean and spread. Is an `axis` missing?")
def one_mean_for_all(X_train, X_test):
    scaler = StandardScaler().fit(X_train)
    scaler.mean_[:], scaler.scale_[:] = X_train.mean(), X_train.std()
    return scaler.transform(X_train), scaler.transform(X_test)


@exercise.slip(
    "The training rows run from 0 to 1. Is this min-max scaling, where standardising is asked for?"
)
def min_max(X_train, X_test):
    scaler = StandardScaler().fit(X_train)
    scaler.mean_, scaler.scale_ = X_train.min(0), np.ptp(X_train, 0)
    return scaler.transform(X_train), scaler.transform(X_test)
