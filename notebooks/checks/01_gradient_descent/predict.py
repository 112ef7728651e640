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
exercise = Exercise('predict', [Case('the six training points', given(X_2d, np.array([1.5, 0.75]), -3.125)), Case('scores from far below zero to far above', given(np.c_[line * 2 - 1, np.ones(14)], np.array([0.5, 0.25]), 0.25), question='Here some scores are close to zero. Which value do you compare, and with what?'), Case('one feature', given([[-3.0], [0.5], [2]], np.array([0.5]), -0.5), question=ANY_SIZE), Case('three features', given(UNEVEN['X'], UNEVEN['w'], -0.75), question=ANY_SIZE), Case('a point exactly on the boundary', given([[2.0, 1], [0, 0], [4, 1]], np.array([0.5, -0.25]), -0.75), question='Here the first row has a probability of exactly 0.5. Which class does it get?'), Case('points just beside the boundary', given(steps, np.array([1.0, -1]), 0.0), question='Here the probabilities differ from 0.5 only in the fifth decimal. Do you round them, or compare them with another number?'), Case('integer inputs', given(INTEGERS['X'], INTEGERS['w'], 1)), Case('integer rows with decimal weights', given([[1, 0], [0, 1], [1, 1]], np.array([0.25, -0.75]), 0.125)), Case('w as a list', given(X_2d, [2, -1], -1.25), question='Here `w` is a plain list.'), Case('a table of one row', given([[1.0, 2]], np.array([1.0, 1]), 2.0), question=ANY_SIZE), *(Case('one flat row', given([2.0, -1], np.array([1.0, 0.5]), b), question='Here `X` is one flat row, of shape (n,), so it has no second axis, and its score is a single number. Which of your lines needs a table or an array?', any_shape=True) for b in (-1.0, -2.0))], ['There are three steps: a score for each row, its probability, then a comparison.', "`@` gives every row's weighted sum at once, and works on one flat row too. If you prefer a loop, `np.atleast_2d` turns a flat row into a table.", 'A comparison gives True and False. Look up `np.where` or `.astype` to get 1 and 0.'], rules=[Rule('not-classes', lambda _, got: not np.isin(got, [0, 1]).all(), 'Not every value is 0 or 1.')])
