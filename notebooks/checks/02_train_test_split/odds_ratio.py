import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from labkit import Case
from labkit import Exercise

def pipeline(weights, means, deviations):
    """A fitted pipeline with round numbers in it, so that a case can be worked out on paper."""
    rows = np.array([np.subtract(means, deviations), np.add(means, deviations)])
    classifier = LogisticRegression()
    classifier.coef_, classifier.intercept_ = (np.array([weights]), np.array([0.4]))
    classifier.classes_, classifier.n_features_in_ = (np.array([0, 1]), len(weights))
    return make_pipeline(StandardScaler().fit(rows), classifier)
exercise = Exercise('odds_ratio', [Case('a feature with weight -0.8, mean 5 and standard deviation 4', {'model': pipeline([0.5, -0.8, 1.1], [1, 5, -2], [2, 4, 3]), 'feature': 1, 'change': 3}), Case('a fall in a feature with weight -1.5, mean 1 and standard deviation 0.5', {'model': pipeline([-1.5, 0.7], [1, 2], [0.5, 6]), 'feature': 0, 'change': -0.2})], ['Take it in steps. If the raw feature changes by `change`, how much does the standardised one change? Write out the value before and the value after, and see what cancels.', 'Then how much does the score change? And what does that do to `e` to the power of it?', 'The score gives the odds of benign. Odds of 4 to 1 on benign are what odds on malignant?'])
