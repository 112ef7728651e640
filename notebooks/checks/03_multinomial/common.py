from typing import Any
from labkit import Case
from labkit import Exercise
from labkit import datasets
from labkit.datasets import Array
X, y, _ = datasets.iris()
petals = (X[:, 2:] - [3.5, 1]) / [1.5, 1]

def fitting_exercise(name: str, X: Array, y: Array, slow: dict[str, Any], hints: list[str]) -> Exercise:
    other = {'X': X[20::3], 'y': y[20::3], 'C': 0.1}
    return Exercise(name, [Case('70 flowers', {'X': X[10::2], 'y': y[10::2]}), Case('other flowers and C = 0.1', other), Case('the same, after a call on other rows', other, then=[X[::9], 2 - y[::9], 0.1]), Case('unscaled features, on which the solver needs many steps', {**slow, 'C': 1000}, question='Do you set both `tol` and `max_iter` as the text says?')], hints, parts=('predict_proba(X)',), tolerance=0.0005, observe=lambda model, X, *_: model.predict_proba(X))
