import numpy as np
from labkit import Case

def given(X, y, W, b, C):
    return {'X': np.array(X), 'y': np.array(y), 'W': np.array(W), 'b': np.array(b), 'C': C}
CASES = [Case('five rows of two features, and three classes', given([[1, 0.5], [-1, 1.5], [0.5, -1], [2, 1], [-0.5, -0.5]], [0, 2, 1, 2, 2], [[0.5, -1], [1, 0.25], [-0.75, 0.5]], [0.5, -0.25, 0.75], 0.4)), Case('integers, in tables that are all square', given([[1, 0, -1], [0, 2, 1], [-1, 1, 0]], [1, 2, 0], [[1, 0, 1], [-1, 1, 0], [0, -1, 1]], [0, 1, -1], 7)), Case('one row, and four classes', given([[0.5, -1]], [1], [[1, 0], [0.5, -1], [-1, 0.5], [0, 1]], [0, 0.5, 0.25, -1], 20.0), question='Does your code assume three classes, or that each of them occurs in `y`?'), Case('40 rows of one feature and two classes, with one confident mistake', given(np.append(np.linspace(-1, 1, 39), 4)[:, None], np.arange(40) % 3 % 2, [[-1.0], [1.25]], [0.5, 0], 0.05))]
