from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from labkit import Case, Exercise

from .common import X, y


def given(train: slice, test: slice, columns: list[int]) -> dict[str, Any]:
    return {
        "X_train": X[train][:, columns],
        "y_train": y[train],
        "X_test": X[test][:, columns],
        "y_test": y[test],
    }


first = given(slice(0, None, 16), slice(5, None, 8), [1, 4, 13])
exercise = Exercise(
    "test_accuracy",
    [
        Case("36 training and 71 test tumours", first),
        Case("other tumours and features", given(slice(3, 200, 9), slice(300, 397), [1, 3, 8])),
    ],
    [
        "Two steps, on different rows: learn from one part, be judged on the other.",
        "You have written `fit_model` already. Look up the `score` method of what it returns.",
    ],
    tolerance=1e-7,
)


@exercise.slip("This is the accuracy on the training rows. Which rows should judge the model?")
def training_accuracy(X_train, y_train, X_test, y_test):
    model = fit_model(X_train, y_train)
    return model.score(X_train, y_train)


@exercise.slip(
    "This is the accuracy of a model that is fitted on the test rows. Which rows may it learn from?"
)
def fitted_on_test(X_train, y_train, X_test, y_test):
    model = fit_model(X_test, y_test)
    return model.score(X_test, y_test)


@exercise.slip(
    "This is the accuracy of a model that has seen the test rows too. Which rows may it learn from?"
)
def fitted_on_all(X_train, y_train, X_test, y_test):
    model = fit_model(np.r_[X_train, X_test], np.r_[y_train, y_test])
    return model.score(X_test, y_test)


@exercise.slip(
    "This is the accuracy with the two sets in each other's place. Which one trains, and which "
    "one judges?"
)
def sets_swapped(X_train, y_train, X_test, y_test):
    model = fit_model(X_test, y_test)
    return model.score(X_train, y_train)


@exercise.slip("This is the number of right answers. Is it a count, or a share?")
def count(X_train, y_train, X_test, y_test):
    model = fit_model(X_train, y_train)
    return model.score(X_test, y_test) * len(y_test)


@exercise.slip(
    "This is the accuracy when the test rows are scaled by their own mean and spread. Can the "
    "fitted pipeline take them as they are?"
)
def scaler_refitted(X_train, y_train, X_test, y_test):
    model = fit_model(X_train, y_train)
    return model[-1].score(StandardScaler().fit_transform(X_test), y_test)


@exercise.slip(
    "This is the accuracy when the model gets test rows that are scaled already. Your pipeline "
    "does the scaling itself."
)
def scaled_twice(X_train, y_train, X_test, y_test):
    model = fit_model(X_train, y_train)
    return model.score(model[0].transform(X_test), y_test)


@exercise.slip("This is the accuracy of a model without a scaler. Do you use your `fit_model`?")
def no_scaler(X_train, y_train, X_test, y_test):
    model = LogisticRegression(max_iter=9999).fit(X_train, y_train)
    return model.score(X_test, y_test)
