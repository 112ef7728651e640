from typing import Any
import numpy as np
from labkit import Case
from labkit import Exercise

def rows(count: int) -> dict[str, Any]:
    number = np.arange(count)
    return {'X': np.c_[number, 100 + number], 'y': (number % 3 > 0).astype(int)}
first = rows(20)
exercise = Exercise('split', [Case('20 numbered rows', first), Case('101 rows and another seed', {**rows(101), 'seed': 0}, question='Here `seed` is 0, and 30% of the rows is not a whole number. Do you pass on `seed` as it is, and the test size as a fraction?')], ['One call does it all. It takes the arrays first, then settings by name.', 'Three settings matter: the test share, the seed, and what to stratify by.', 'Run `train_test_split?` in a new cell, and note the order of what it returns.'], parts=('X_train', 'X_test', 'y_train', 'y_test'))
