from typing import Any
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import LabelBinarizer
from labkit import Case
from labkit import Exercise
from .common import petals

def hand_made(weights: list[list[float]]) -> Any:
    model = LogisticRegression()
    model.coef_, model.intercept_ = (np.array(weights), np.linspace(0, 1, len(weights)))
    model.classes_, model.n_features_in_ = (np.arange(max(len(weights), 2)), 2)
    return model
three = hand_made([[-2, -1], [0.5, -0.5], [1.5, 1.5]])
four = hand_made([[1, 0], [0, 1], [-1, 0], [0, -1]])
one_vs_rest = OneVsRestClassifier(LogisticRegression())
one_vs_rest.estimators_ = [hand_made([weights]) for weights in three.coef_]
one_vs_rest.classes_ = three.classes_
one_vs_rest.label_binarizer_ = LabelBinarizer().fit(three.classes_)
exercise = Exercise('probabilities', [Case('eight flowers', {'model': three, 'X': petals[::20]}), Case('a model of four classes', {'model': four, 'X': petals[::-25]}), Case('a one-vs-rest model', {'model': one_vs_rest, 'X': petals[::15]}, question='Here the model is of another kind, with its own way to find probabilities. Can you ask the model for them?')], ['`predict` gives a class. Another method of the model gives what lies behind it.', 'Look up `predict_proba`, and how a slice takes the first rows of an array.'])
