from typing import Any
import numpy as np
from labkit import Case
from labkit import Exercise
from labkit import Rule
from .common import ANY_SIZE
from .common import INTEGERS
from .common import UNEVEN
from .common import X_2d

def given(X: Any, w: Any, b: float) -> dict[str, Any]:
    return {'X': np.array(X), 'w': w, 'b': b}
line = np.array([-30, -3, -1, -0.6, -0.3, -0.05, 0.05, 0.2, 0.4, 0.6, 0.8, 1, 3, 30])
steps = np.array([[1.0, 1 + 2 ** (-12)], [1, 1 - 2 ** (-12)]])
exercise = Exercise('predict', [Case('the six training points', given(X_2d, np.array([1.0, 1]), -2.75)), Case('scores from far below zero to far above', given(line[:, None] * 2 - 1, np.array([0.5]), 0.5), question='Is it the probability that you compare with 0.5?'), Case('three features', given(UNEVEN['X'], UNEVEN['w'], -0.75), question=ANY_SIZE), Case('a point exactly on the boundary', given([[2.0, 1], [0, 0], [4, 1]], np.array([0.5, -0.25]), -0.75), question='Which class does a probability of exactly 0.5 get?'), Case('points just beside the boundary', given(steps, np.array([1.0, -1]), 0.0), question='Do you round the probability, or compare it with something other than 0.5?'), Case('integer inputs', given(INTEGERS['X'], INTEGERS['w'], 1)), Case('integer rows with decimal weights', given([[1, 0], [0, 1], [1, 1]], np.array([0.25, -0.75]), 0.125)), Case('w as a list', given(X_2d, [2, -1], -1.25), question='Does it need w as an array?'), Case('a table of one row', given([[1.0, 2]], np.array([1.0, 1]), 2.0), question=ANY_SIZE), *(Case('one flat row', given([2.0, -1], np.array([1.0, 0.5]), b), question='X has shape (n,) here. Does your code need it to have rows?', any_shape=True) for b in (-1.0, -2.0))], ['There are three steps: a score for each row, its probability, then a comparison.', "`@` gives every row's weighted sum at once, and works on one flat row too. If you prefer a loop, `np.atleast_2d` turns a flat row into a table.", 'A comparison gives True and False. Look up `np.where` or `.astype` to get 1 and 0.'], rules=[Rule('not-classes', lambda _, got: not np.isin(got, [0, 1]).all(), 'Not every value is 0 or 1. Does each row get a class?')])
