from typing import Any
from labkit import Case
from labkit import Exercise
from .common import X
from .common import y

def given(train: slice, test: slice, columns: list[int]) -> dict[str, Any]:
    return {'X_train': X[train][:, columns], 'y_train': y[train], 'X_test': X[test][:, columns], 'y_test': y[test]}
first = given(slice(0, None, 16), slice(5, None, 8), [1, 4, 13])
exercise = Exercise('test_accuracy', [Case('36 training and 71 test tumours', first), Case('other tumours and features', given(slice(3, 200, 9), slice(300, 397), [1, 3, 8]))], ['Two steps, on different rows: learn from one part, be judged on the other.', 'You have written `fit_model` already. Look up the `score` method of what it returns.'], tolerance=1e-07)
