from labkit import Exercise
from .common import COST_TOLERANCE
from .common import NEGATIVE_COST
from .common import confident_mistakes
from .common import model_cases
exercise = Exercise('compute_cost', [*model_cases(), confident_mistakes(220, 'Here some probabilities are very close to 0 or 1, and their product is too small for a computer. Do you guard or clip by more than 1e-7, or multiply them?')], ['Start with the m probabilities, just as in `predict`, but do not turn them into classes.', 'Make an array of m losses first. Multiplying by y and by 1 - y picks the right term.', 'Look up `np.log`, which is the natural logarithm, and `np.mean`.'], tolerance=COST_TOLERANCE, unrounded=True, rules=[NEGATIVE_COST])
