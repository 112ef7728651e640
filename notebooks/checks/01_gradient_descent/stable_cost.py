from labkit import Case
from labkit import Exercise
from .common import COST_TOLERANCE
from .common import NEGATIVE_COST
from .common import X_2d
from .common import model
from .common import model_cases
from .common import y_six
extreme = 'Here the scores are far from zero. Does your code work out a probability, or `exp` of a large score, or limit the size of something?'
far = [[-900.0], [900], [-800], [850], [0.5]]
first, *corners = model_cases()
exercise = Exercise('stable_cost', [first, Case('w = [10, 10]', model(X_2d, y_six, [10.0, 10], 0.0), question=extreme), Case('scores near ±900', model(far, [1, 0, 0, 1, 1], [1.0], 2.0), question=extreme), Case('scores of a million', model(far, [1, 0, 1, 0, 0], [1000.0], 0.0), question=extreme), *corners], ['Work from the scores. You need neither `sigmoid` nor a probability.', 'Work out the loss by hand for z = 1000, and for z = -1000. Which step is too large for a computer, though the result is not?', "Can you rewrite that step so that `exp` never gets a positive number? Or look through NumPy's page of mathematical functions, under exponents and logarithms."], tolerance=COST_TOLERANCE, unrounded=True, rules=[NEGATIVE_COST])
