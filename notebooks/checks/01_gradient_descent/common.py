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
SIX = model(X_2d, y_six, [1.5, -0.5], 0.75)
UNEVEN = model([[1.5, -2, 0.5], [-1, 0.25, 2], [0, 1, -1.5], [2, 2, 1], [-0.5, -1, -2]], [1, 0, 1, 1, 1], [0.75, -0.5, 1.25], -0.75)
INTEGERS = model([[1, 2], [-2, 1], [0, -3], [3, 1]], [0, 1, 0, 0], [1, -1], 1)
ANY_SIZE = 'This one has other sizes. Does your code work for any number of rows and columns?'
NEGATIVE_COST = Rule('negative-cost', lambda _, cost: cost < 0, 'Your cost is negative here, and a loss never is.')

def model_cases() -> list[Case]:
    """The contract's corners, which the cost, the gradient and the stable cost share."""
    return [Case('the six training points', SIX), Case('five rows of three features, with uneven classes', UNEVEN, question=ANY_SIZE), Case('integer inputs', INTEGERS), Case('two rows of two features', model([[1.0, 3], [-2, 0.5]], [1, 0], [0.5, -1], 0.25), question='Here `X` has as many rows as columns. Does your code tell them apart by their number?'), Case('one feature', model([[-2.0], [1], [4]], [0, 1, 0], [0.5], 0.0), question=ANY_SIZE), Case('a single row', model([[2.0, -1, 3]], [1], [0.5, 1, -1], 0.5), question=ANY_SIZE), Case('rows that are all of class 0', model([[20.0, 1], [-30, 2], [20, 1]], [0, 0, 0], [0.1, 0], -0.5), question='Here one class is absent, two rows are equal, and the features are large. Which of these matters to your code?'), Case('zero parameters', model(UNEVEN['X'], UNEVEN['y'], np.zeros(3), 0.0))]

def confident_mistakes(other_rows: int, question: str) -> Case:
    """Two scores that are far off, after rows that are all fairly wrong."""
    sizes = np.append(np.linspace(3, 4.5, other_rows), [11.8, 11.8])
    labels = np.arange(len(sizes)) % 2
    given = model((sizes * (1 - 2 * labels))[:, None], labels, [1.0], 0.0)
    return Case(f'{len(sizes)} rows, two of them confidently wrong', given, question=question)

def training_exercise(name: str, cases: list[Case], hints: list[str]) -> Exercise:
    return Exercise(name, cases, hints, parts=('w', 'b', 'J_history'), part_tolerances={'J_history': COST_TOLERANCE, 'w': 1e-05, 'b': 1e-05}, unrounded=True)
