import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    PolynomialFeatures,
    StandardScaler,
)

from labkit import Case, Exercise

# Off centre, and with classes of unequal size, so that the order of the steps and the bias matter.
ring = np.array(
    [[1, 2], [1.5, 1.5], [0.5, 2.5], [3, 2], [-1, 1.5], [1, 4], [1.5, -0.5], [2.5, 3.5], [-0.5, 3]]
)
inside = np.array([1, 1, 1, 0, 0, 0, 0, 0, 0])
solid = np.c_[ring, [0, 2, -1, 1, 3, 0, -2, 1, 2]]
first = {"X": ring, "y": inside, "degree": 2, "C": 3}

exercise = Exercise(
    "fit_curved",
    [
        Case("nine points, at degree 2", first),
        Case(
            "three features and three classes, at degree 3",
            {"X": solid, "y": np.array([0, 1, 2, 2, 0, 2, 1, 2, 2]), "degree": 3, "C": 0.1},
        ),
        Case("the nine points again, before a call on others", first, then=[-ring, inside, 2, 3]),
    ],
    [
        "Follow one row through the model. What has to happen to it before the classifier sees it?",
        "A step can only work on the columns that the step before it hands on. Which columns have "
        "to be standardised?",
        "Look up `make_pipeline`, and the first argument of `PolynomialFeatures`.",
    ],
    parts=("predict_proba(0.9 * X)",),
    # Any solver that has converged is right.
    tolerance=5e-3,
    # Not the training rows, so that a model which standardises each call's rows afresh shows.
    observe=lambda model, X, *_: model.predict_proba(0.9 * X),
)


def chain(X, y, *steps, **settings):
    return make_pipeline(*steps, LogisticRegression(**settings)).fit(X, y)


@exercise.slip(
    "This model standardises the raw columns, and not their products. In what order are your steps?"
)
def scaled_first(X, y, degree, C):
    return chain(X, y, StandardScaler(), PolynomialFeatures(degree), C=C)


@exercise.slip("This model multiplies standardised columns. Which columns does the text ask for?")
def scaled_twice(X, y, degree, C):
    return chain(X, y, StandardScaler(), PolynomialFeatures(degree), StandardScaler(), C=C)


@exercise.slip("This model's classifier gets the products as they are. Are they standardised?")
def not_scaled(X, y, degree, C):
    return chain(X, y, PolynomialFeatures(degree), C=C, max_iter=10_000)


@exercise.slip("This model's features run from 0 to 1. Which scaler standardises?")
def scaled_to_range(X, y, degree, C):
    return chain(X, y, PolynomialFeatures(degree), MinMaxScaler(), C=C)


@exercise.slip("This model's boundary is straight. Do the products reach its classifier?")
def straight(X, y, degree, C):
    return chain(X, y, StandardScaler(), C=C)


@exercise.slip("This is the model of degree 2, whatever it is given. Do you pass `degree` on?")
def default_degree(X, y, degree, C):
    return chain(X, y, PolynomialFeatures(), StandardScaler(), C=C)


@exercise.slip("This is the model of degree 8, whatever it is given. Do you pass `degree` on?")
def fixed_degree(X, y, degree, C):
    return chain(X, y, PolynomialFeatures(8), StandardScaler(), C=C)


@exercise.slip("This model never multiplies a column by itself. Does it get all the products?")
def no_powers(X, y, degree, C):
    return chain(X, y, PolynomialFeatures(degree, interaction_only=True), StandardScaler(), C=C)


@exercise.slip("This is the model at the default, C = 1. Do you pass `C` on?")
def default_c(X, y, degree, C):
    return chain(X, y, PolynomialFeatures(degree), StandardScaler())


@exercise.slip("This is the model for 1 / C. Can you pass `C` on as it is?")
def inverse_c(X, y, degree, C):
    return chain(X, y, PolynomialFeatures(degree), StandardScaler(), C=1 / C)


@exercise.slip("With three classes, this model is one-vs-rest. What should the pipeline end in?")
def one_vs_rest(X, y, degree, C):
    classifier = OneVsRestClassifier(LogisticRegression(C=C))
    return make_pipeline(PolynomialFeatures(degree), StandardScaler(), classifier).fit(X, y)


@exercise.slip(
    "This model standardises new rows with their own means. Does it remember the training rows'?"
)
def scaled_afresh(X, y, degree, C):
    afresh = FunctionTransformer(lambda rows: StandardScaler().fit_transform(rows))
    return chain(X, y, PolynomialFeatures(degree), afresh, C=C)


@exercise.slip("This model gives each class the same total weight. Does the text ask for that?")
def classes_reweighted(X, y, degree, C):
    return chain(X, y, PolynomialFeatures(degree), StandardScaler(), C=C, class_weight="balanced")
