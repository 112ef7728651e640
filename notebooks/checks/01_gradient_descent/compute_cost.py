from labkit import Exercise
from .common import COST_TOLERANCE
from .common import NEGATIVE_COST
from .common import model_cases
exercise = Exercise('compute_cost', model_cases(), ['Start with the m probabilities, just as in `predict`, but do not turn them into classes.', 'Make an array of m losses first. Multiplying by y and by 1 - y picks the right term.', 'Look up `np.log`, which is the natural logarithm, and `np.mean`.'], tolerance=COST_TOLERANCE, rules=[NEGATIVE_COST])
