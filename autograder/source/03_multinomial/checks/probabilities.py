from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import LabelBinarizer

from labkit import Case, Exercise

from .common import petals


# Weights are set, not fitted, so that no version of a solver can move the expected result.
def hand_made(weights: list[list[float]]) -> Any:
    model = LogisticRegression()
    model.coef_, model.intercept_ = np.array(weights), np.linspace(0, 1, len(weights))
    model.classes_, model.n_features_in_ = np.arange(max(len(weights), 2)), 2
    return model


three = hand_made([[-2, -1], [0.5, -0.5], [1.5, 1.5]])
four = hand_made([[1, 0], [0, 1], [-1, 0], [0, -1]])
one_vs_rest = OneVsRestClassifier(LogisticRegression())
one_vs_rest.estimators_ = [hand_made([weights]) for weights in three.coef_]
one_vs_rest.classes_ = three.classes_
one_vs_rest.label_binarizer_ = LabelBinarizer().fit(three.classes_)
exercise = Exercise(
    "probabilities",
    [
        Case("eight flowers", {"model": three, "X": petals[::20]}),
        Case("a model of four classes", {"model": four, "X": petals[::-25]}),
        Case(
            "a one-vs-rest model",
            {"model": one_vs_rest, "X": petals[::15]},
            question="Here the model is of another kind, with its own way to find probabilities. Can you "
            "ask the model for them?",
        ),
    ],
    [
        "`predict` gives a class. Another method of the model gives what lies behind it.",
        "Look up `predict_proba`, and how a slice takes the first rows of an array.",
    ],
)


@exercise.slip("These are classes. Which method gives probabilities?")
def classes(model, X):
    return model.predict(X[:5])


@exercise.slip("These are scores. Which method gives probabilities?")
def scores(model, X):
    return model.decision_function(X[:5])


@exercise.slip("These are logarithms. Which method gives the probabilities themselves?")
def logarithms(model, X):
    return model.predict_log_proba(X[:5])


@exercise.slip("Every row is here. How do you keep the first five?")
def all_rows(model, X):
    return model.predict_proba(X)


@exercise.slip("There are four rows. Does a slice include its end?")
def four_rows(model, X):
    return model.predict_proba(X[:4])


@exercise.slip("There are six rows. Where should the slice end?")
def six_rows(model, X):
    return model.predict_proba(X[:6])


@exercise.slip("The first row is skipped. At which number do positions start?")
def from_second_row(model, X):
    return model.predict_proba(X[1:6])


@exercise.slip("These are the last five rows. How do you take the first five?")
def last_rows(model, X):
    return model.predict_proba(X[-5:])


@exercise.slip("These are the rows after the first five. Which side of the colon is your 5 on?")
def after_five(model, X):
    return model.predict_proba(X[5:])


@exercise.slip("This is one class's column. Can you keep all of them?")
def one_column(model, X):
    return model.predict_proba(X[:5])[:, 1]
