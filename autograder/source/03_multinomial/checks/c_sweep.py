import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from labkit import Case, Exercise

from .common import OTHER_SIZES, X, petals, y

flowers = np.c_[petals, X[:, 1] - 3]
# Classes of unequal size, so that at tiny C the vote is not a near tie.
train, test = np.r_[0:50:4, 50:100:3, 100:150:2], np.r_[17:150:3]
given = {"X_train": flowers[train], "y_train": y[train], "X_test": flowers[test], "y_test": y[test]}
few, new = np.r_[0:50:17, 50:100:13, 100:150:8], np.r_[45:145:17]
fewer = {"X_train": petals[few], "y_train": y[few], "X_test": petals[new], "y_test": y[new]}
exercise = Exercise(
    "c_sweep",
    [
        Case("100 flowers with three features", given, graded=False),
        Case("20 flowers with two features", fewer, question=OTHER_SIZES, graded=False),
    ],
    [
        "Make the eleven values first. Then, for each: fit, note the weights, note the accuracy.",
        "`model.estimators_` holds one model a class, and each has a `coef_` of shape (1, n).",
        "Look up `np.logspace`, whose end point is included.",
    ],
    parts=("Cs", "weights", "accuracies"),
    part_tolerances={"Cs": 1e-10, "weights": 5e-4},
    unrounded=True,
)


@exercise.slip("The sweep stops at 1e4. Does your range include its end?")
def one_short(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 4, 10)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("There are fifty values of C. Do you tell `logspace` how many you want?")
def fifty_values(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("There are ten values of C. How many powers of ten are there from -5 to 5?")
def ten_values(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 10)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("Your values of C rise by equal steps. Should each be ten times the one before?")
def evenly_spaced(X_train, y_train, X_test, y_test):
    Cs = np.linspace(1e-5, 1e5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("`Cs` holds the exponents. Can you return the values of C themselves?")
def exponents(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return np.log10(Cs), np.array(weights), np.array(accuracies)


@exercise.slip(
    "These are the weights for 1 / C, so they shrink as C grows. Can you pass `C` as it is?"
)
def inverse_c(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, 1 / C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("Every row is the model at C = 100. Does each fit get its own C?")
def c_not_passed(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip(
    "Every row is the model of the last C. Do you keep one model and refit it, or read the "
    "results after the loop?"
)
def one_model_reused(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, Cs[-1])
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("These are the weights for class 0. Which of the `estimators_` is class 1?")
def class_0_weights(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[0].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("These are the weights for class 2. Which of the `estimators_` is class 1?")
def class_2_weights(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[2].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("These are accuracies on the training rows. Which rows does the text ask for?")
def training_accuracy(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_train, y_train))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip(
    "These are the weights of models that are fitted on the test rows. Which rows may they learn "
    "from?"
)
def fitted_on_test(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_ovr(X_test, y_test, C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("These are multinomial weights. Do you call `fit_ovr`?")
def multinomial(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = fit_multinomial(X_train, y_train, C)
        weights.append(model.coef_[1])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip(
    "Close, but the solver stopped early, as it does with the default `tol`. Do you use your "
    "`fit_ovr`?"
)
def default_tolerance(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs:
        model = OneVsRestClassifier(LogisticRegression(C=C)).fit(X_train, y_train)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)


@exercise.slip("Only the first C has results. Does your function `return` before the loop is done?")
def return_in_loop(X_train, y_train, X_test, y_test):
    Cs = np.logspace(-5, 5, 11)
    weights, accuracies = [], []
    for C in Cs[:1]:
        model = fit_ovr(X_train, y_train, C)
        weights.append(model.estimators_[1].coef_[0])
        accuracies.append(model.score(X_test, y_test))
    return Cs, np.array(weights), np.array(accuracies)
