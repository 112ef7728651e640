from typing import Any
import numpy as np
from labkit import Case
from labkit import Exercise
from labkit import Rule
y = np.array([1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1])
p = np.array([0.05, 0.93, 0.41, 0.55, 0.78, 0.12, 0.27, 0.66, 0.99, 0.02, 0.34, 0.85, 0.38])

def given(target: float, y: Any=y, p: Any=p) -> dict[str, Any]:
    return {'y': np.array(y), 'p_malignant': np.array(p), 'target': target}
exercise = Exercise('threshold', [Case('13 tumours and a target of 0.8', given(0.8)), Case('a target that is met exactly', given(0.75), question='Six of eight is exactly 0.75. Does your code count that as reaching it?'), Case('a target of 1', given(1.0), question='Is a tumour at the threshold flagged?'), Case('a low target', given(0.1), question='Can the highest probability be the answer?'), Case('tumours that share a probability', given(0.5, [0, 0, 1, 0, 0, 0], [0.71234, 0.2, 0.8, 0.71234, 0.71234, 0.4]), question='Does each tumour count, even if two are tied? Is the result unrounded?')], ["Recall changes only where the threshold passes a malignant tumour's probability.", 'So try those probabilities, from high to low, and stop at the first that is enough.', 'A mask such as `values[y == 0]` picks rows. Look up `sorted` and its `reverse`.'], rules=[Rule('not-a-candidate', lambda given, t: t not in given['p_malignant'][given['y'] == 0], 'This is not the probability of any malignant tumour. Which values do you try?')])
