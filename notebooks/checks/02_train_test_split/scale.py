from typing import Any
import numpy as np
from labkit import Case
from labkit import Exercise

def given(X_train: Any, X_test: Any) -> dict[str, Any]:
    return {'X_train': np.array(X_train), 'X_test': np.array(X_test)}
exercise = Exercise('scale', [Case('four training rows and three test rows', given([[1.0, 100], [2, 400], [4, 200], [9, 900]], [[3.0, 700], [12, 50], [0, 300]])), Case('integers, and a single test row', given([[1, 5, -2], [3, 9, 0], [8, 6, 7]], [[2, 2, 2]]), question='Here the values are integers, there are three features, and one test row.')], ['The scaler learns once, and is then applied twice.', 'Which rows may it learn from? Imagine that the test rows arrive tomorrow.', 'Look up the difference between `fit`, `transform` and `fit_transform`.'], parts=('X_train_scaled', 'X_test_scaled'), tolerance=1e-05)
