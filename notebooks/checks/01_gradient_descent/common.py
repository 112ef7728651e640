from typing import Any
import numpy as np
from labkit import Case
from labkit import Exercise
from labkit import Rule
COST_TOLERANCE = 0.00015
x_1d = np.array([0.5, 2.5, 4, 6, 7.5, 9.5])
X_2d = np.array([[0.5, 1.5], [1, 1], [1, 0.5], [2.5, 1.5], [2, 2], [1, 2.5]])
y_six = np.array([0, 0, 0, 1, 1, 1])

def model(X: Any, y: Any, w: Any, b: float) -> dict[str, Any]:
    return {'X': np.array(X), 'y': np.array(y), 'w': np.array(w), 'b': b}
SIX = model(X_2d, y_six, [1.0, 1.0], 1.0)
UNEVEN = model([[1.5, -2, 0.5], [-1, 0.25, 2], [0, 1, -1.5], [2, 2, 1], [-0.5, -1, -2]], [1, 0, 1, 1, 1], [0.75, -0.5, 1.25], -0.75)
INTEGERS = model([[1, 2], [-2, 1], [0, -3], [3, 1]], [0, 1, 0, 0], [1, -1], 1)
ANY_SIZE = 'Does your code assume a number of rows or features, or an equal share of each class?'
NEGATIVE_COST = Rule('negative-cost', lambda _, cost: cost < 0, 'A loss is never negative, and yours is. Which sign is off?')

def model_cases() -> list[Case]:
    """The contract's corners, which the cost, the gradient and the stable cost share."""
    scores = np.append(np.linspace(-3, 3, 1499), [-12.5, 12.5])
    labels = np.append(np.arange(1499) % 3 == 0, [1, 0]).astype(int)
    return [Case('the six training points', SIX), Case('five rows of three features, with uneven classes', UNEVEN, question=ANY_SIZE), Case('integer inputs', INTEGERS), Case('two rows of two features', model([[1.0, 3], [-2, 0.5]], [1, 0], [0.5, -1], 0.25), question='X is square here. Do you tell rows from columns by their number?'), Case('one feature', model([[-2.0], [1], [4]], [0, 1, 0], [0.5], 0.0), question=ANY_SIZE), Case('a single row', model([[2.0, -1, 3]], [1], [0.5, 1, -1], 0.5), question=ANY_SIZE), Case('rows that are all of class 0', model([[20.0, 1], [-30, 2], [20, 1]], [0, 0, 0], [0.1, 0], -0.5), question='Does your code need both classes, distinct rows, or small features?'), Case('zero parameters', model(UNEVEN['X'], UNEVEN['y'], np.zeros(3), 0.0)), Case('many rows, two of them confidently wrong', model(scores[:, None], labels, [1.0], 0.0), question='Do you clip by more than 1e-7, leave rows out, or multiply many probabilities?')]

def training_exercise(name: str, cases: list[Case], hints: list[str]) -> Exercise:
    return Exercise(name, cases, hints, parts=('w', 'b', 'J_history'), part_tolerances={'J_history': COST_TOLERANCE, 'w': 1e-05, 'b': 1e-05})
