import numpy as np

from labkit import Exercise

from .common import (
    confident_mistakes,
    model_cases,
)

exercise = Exercise(
    "compute_gradient",
    [
        *model_cases(),
        confident_mistakes(
            2, "Here some probabilities are very close to 0 or 1. Do you clip them?"
        ),
    ],
    [
        "Both formulas share one array of m errors. Work that out first.",
        "`dj_dw` needs one sum for each column of X. Which shapes multiply to give (n,)?",
        "Look up `.T`, the transpose, and the `@` operator.",
    ],
    parts=("dj_dw", "dj_db"),
)


@exercise.slip(
    "This is the gradient with the score in place of the probability. What does the error "
    "subtract the label from?"
)
def missing_sigmoid(X, y, w, b):
    errors = (X @ w + b) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("This is the gradient with classes, 0 and 1, in place of probabilities.")
def classes_for_probabilities(X, y, w, b):
    errors = 1.0 * (X @ w + b >= 0) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("This is the result for b = 0. Where does the bias come in?")
def bias_dropped(X, y, w, b):
    errors = sigmoid(X @ w) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("This is the result for minus b. Is the bias added to the score, or subtracted?")
def bias_subtracted(X, y, w, b):
    errors = sigmoid(X @ w - b) - y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip(
    "Each error is also multiplied by the slope of the sigmoid. Does the formula have that factor?"
)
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


@exercise.slip("This is the gradient with squared errors. Does the formula square them?")
def squared_errors(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors = errors**2
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip(
    "This is the gradient with the labels added to the probabilities. What is the error?"
)
def labels_added(X, y, w, b):
    errors = sigmoid(X @ w + b) + y
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip(
    "`dj_dw` is the mean error times the mean of each feature. Each error must be multiplied by "
    "its own row first."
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


@exercise.slip(
    "Only the first example counts. Does your code get to the others, or does it `return` before "
    "that?"
)
def return_in_loop(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors[1:] = 0
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("Only the last example counts. Is each one added to the totals, inside the loop?")
def last_only(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors[:-1] = 0
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("The last example is left out. At which position do you stop?")
def last_row_skipped(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    errors[-1] = 0
    dj_dw = X.T @ errors / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db


@exercise.slip("The first example is left out. At which position do you start?")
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


@exercise.slip("`dj_dw` includes the slope of a penalty on the weights. The formula here has none.")
def penalty_added(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    dj_dw = (X.T @ errors + w) / len(y)
    dj_db = np.mean(errors)
    return dj_dw, dj_db
