import numpy as np
from labkit import Case
from labkit import Exercise
from labkit import datasets
from labkit.datasets import Array
X, y, _ = datasets.iris()
petals = (X[:, 2:] - [3.5, 1]) / [1.5, 1]
OTHER_SIZES = 'Here the sizes are different. Does your code take them all from its arguments?'

def fitting_exercise(name: str, slow: Array, hints: list[str]) -> Exercise:
    """On the rows of `slow`, the solver needs well over its default of 100 steps."""
    return Exercise(name, [Case('20 flowers', {'X': petals[10::7], 'y': y[10::7]}, then=[np.eye(3, 2), y[::50], 1]), Case('unscaled features and C = 1000', {'X': slow, 'y': np.arange(len(slow)) % 3, 'C': 1000}, question='Here `C` is not the default, and the solver needs many steps. Are all three settings as the text says?', graded=False), Case('other labels and C = 0.1', {'X': petals[20::9], 'y': 3 * y[20::9] + 2, 'C': 0.1}, question='Here the labels are 2, 5 and 8, and `C` is less than 1.', graded=False)], hints, parts=('predict_proba(X)',), tolerance=0.0005, observe=lambda model, X, *_: model.predict_proba(X))
