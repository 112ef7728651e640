from typing import Any
import numpy as np
from labkit import Case
from labkit import Exercise
from labkit import Rule
y = np.array([1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1])
p = np.array([512, 9317, 4138, 5521, 7843, 1226, 2719, 6634, 9912, 217, 3427, 8536, 3815]) / 10007

def given(target: float, y: Any=y, p: Any=p) -> dict[str, Any]:
    return {'y': np.array(y), 'p_malignant': np.array(p), 'target': target}
exercise = Exercise('threshold', [Case('13 tumours and a target of 0.8', given(0.8)), Case('a target that is met exactly', given(0.75), question='Here six of the eight malignant tumours give a recall of exactly 0.75.'), Case('a target of 1', given(1.0), question='Here every malignant tumour must be flagged.'), Case('a low target', given(0.1), question='Here one malignant tumour is enough.'), Case('a target of 0.3', given(0.3), question='Here the answer lies in the middle of a run of malignant tumours. Does your code try each of them? (`roc_curve` leaves such thresholds out by default.)'), Case('tumours that share a probability', given(0.5, [0, 0, 1, 0, 0, 0, 1], [0.71234, 0.2, 0.8, 0.71234, 0.71234, 0.4, 0.71234]), question='Here several tumours have the same probability. Does each of them count?')], ['Start with one threshold. Which tumours does it flag, and what share of the malignant ones is that? A mask such as `values[y == 0]` picks rows.', 'Look at the table that you filled in. Between which thresholds does recall stay the same, and where does it jump?', 'Several thresholds may reach the target. Does your code return the highest, even when the rows come in any order?'], rules=[Rule('benign-candidate', lambda given, t: t in given['p_malignant'][given['y'] == 1], 'Your result is the probability of a benign tumour, and recall does not change there.'), Rule('not-a-candidate', lambda given, t: t not in given['p_malignant'][given['y'] == 0], 'Your result is not the probability of any malignant tumour, and recall changes only at those.')])
