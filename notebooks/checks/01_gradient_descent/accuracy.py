from typing import Any
import numpy as np
from labkit import Case
from labkit import Exercise

def given(y_true: Any, y_pred: Any) -> dict[str, Any]:
    return {'y_true': np.array(y_true), 'y_pred': np.array(y_pred)}
exercise = Exercise('accuracy', [Case('seven labels', given([1, 0, 1, 1, 0, 1, 1], [1, 1, 1, 0, 0, 1, 1])), Case('nine labels', given([0, 0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1, 0, 1, 1])), Case('all of them wrong', given([0, 1, 1], [1, 0, 0])), Case('all right, and of one class', given([0, 0], [0, 0]), question='Here only one class occurs.')], ['Compare the two arrays element by element. What do you get?', 'True counts as 1 and False as 0. What is the average of such an array?'], tolerance=1e-07)
