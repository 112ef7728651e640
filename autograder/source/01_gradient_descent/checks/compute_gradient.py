import numpy as np

from labkit import Exercise

from .common import (
    model_cases,
)

exercise = Exercise(
    "compute_gradient",
    model_cases(),
    [
        "Both formulas share one array of m errors. Work that out first.",
        "`dj_dw` needs one sum for each column of X. Which shapes multiply to give (n,)?",
        "Look up `.T`, the transpose, and the `@` operator.",
    ],
    parts=("dj_dw", "dj_db"),
)


@exercise.slip(
    "This is the gradient of linear regression. Is your error a score minus a label, or a "
    "probability minus a label?"
)
def missing_sigmoid(X, y, w, b):
    errors = (X @ w + b) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("Do you use predicted classes in the error, where it needs probabilities?")
def classes_for_probabilities(X, y, w, b):
    errors = 1.0 * (X @ w + b >= 0) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("This is what b = 0 would give. Where does the bias come in?")
def bias_dropped(X, y, w, b):
    errors = sigmoid(X @ w) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("Do you subtract the bias, where the formula adds it?")
def bias_subtracted(X, y, w, b):
    errors = sigmoid(X @ w - b) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("Do you multiply by the sigmoid's slope? With this cost it has cancelled already.")
def extra_derivative(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors = errors * (errors + y) * (1 - errors - y)
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("Your errors have lost their sign. How would descent know which way to go?")
def absolute_errors(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors = np.abs(errors)
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("Do you square the errors? The gradient needs their sign.")
def squared_errors(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors = errors**2
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("Do you add the labels, where the error subtracts them?")
def labels_added(X, y, w, b):
    errors = sigmoid(X @ w + b) + y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip(
    "Do you average the errors before you multiply by the features? Each error goes with its own "
    "row."
)
def means_multiplied(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    dj_dw = X.mean(axis=0) * errors.mean()
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("`dj_dw` is one number, the total over all features. Does a sum lack its `axis`?")
def summed_over_features(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    dj_dw = np.sum(X.T @ errors) / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip(
    "`dj_dw` has one value for each row, not each feature. Which axis do you average over?"
)
def wrong_axis(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    dj_dw = (X * errors[:, None]).mean(axis=1)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("Only the first example counts. Is `return` inside the loop?")
def return_in_loop(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors[1:] = 0
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip(
    "Only the last example counts. Does your loop overwrite the totals, where it should add to "
    "them?"
)
def last_only(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors[:-1] = 0
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("The last example is left out. Does your loop stop one short?")
def last_row_skipped(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors[-1] = 0
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("The first example is left out. Does your loop start at 1?")
def first_row_skipped(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors[0] = 0
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip(
    "`dj_db` counts each error once for every feature. Is it added up inside the loop over "
    "features?"
)
def bias_in_feature_loop(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors) * len(w)
    return dj_dw, dj_db


@exercise.slip("Do you add the slope of a penalty on the weights? This cost has none.")
def penalty_added(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    dj_dw = (X.T @ errors + w) / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db
