import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from labkit import Case, Exercise


def pipeline(weights, means, deviations):
    """A fitted pipeline with round numbers in it, so that a case can be worked out on paper."""
    rows = np.array([np.subtract(means, deviations), np.add(means, deviations)])
    classifier = LogisticRegression()
    classifier.coef_, classifier.intercept_ = np.array([weights]), np.array([0.4])
    classifier.classes_, classifier.n_features_in_ = np.array([0, 1]), len(weights)
    return make_pipeline(StandardScaler().fit(rows), classifier)


exercise = Exercise(
    "odds_ratio",
    [
        Case(
            "a feature with weight -0.8, mean 5 and standard deviation 4",
            {"model": pipeline([0.5, -0.8, 1.1], [1, 5, -2], [2, 4, 3]), "feature": 1, "change": 3},
        ),
        Case(
            "a fall in a feature with weight -1.5, mean 1 and standard deviation 0.5",
            {"model": pipeline([-1.5, 0.7], [1, 2], [0.5, 6]), "feature": 0, "change": -0.2},
        ),
    ],
    [
        "Take it in steps. If the raw feature changes by `change`, how much does the standardised "
        "one change? Write out the value before and the value after, and see what cancels.",
        "Then how much does the score change? And what does that do to `e` to the power of it?",
        "The score gives the odds of benign. Odds of 4 to 1 on benign are what odds on malignant?",
    ],
)


def parts(model, feature):
    return model[1].coef_[0, feature], model[0].mean_[feature], model[0].scale_[feature]


@exercise.slip("This is the factor on the odds of benign. Which class is asked for?")
def odds_of_benign(model, feature, change):
    weight, _, deviation = parts(model, feature)
    return np.exp(weight * change / deviation)


@exercise.slip("This treats `change` as a number of standard deviations. Is it raw, or scaled?")
def scaler_ignored(model, feature, change):
    return np.exp(-parts(model, feature)[0] * change)


@exercise.slip(
    "Two things are missing: this is for the odds of benign, and it treats `change` as already "
    "scaled. Which class is asked for, and in which unit is `change`?"
)
def benign_and_unscaled(model, feature, change):
    return np.exp(parts(model, feature)[0] * change)


@exercise.slip("This multiplies by the standard deviation. What does the scaler do with it?")
def times_deviation(model, feature, change):
    weight, _, deviation = parts(model, feature)
    return np.exp(-weight * change * deviation)


@exercise.slip("This uses the variance. Which attribute holds the standard deviation?")
def variance(model, feature, change):
    weight, _, deviation = parts(model, feature)
    return np.exp(-weight * change / deviation**2)


@exercise.slip("This takes the mean away from `change`. Does a difference depend on the mean?")
def change_centred(model, feature, change):
    weight, mean, deviation = parts(model, feature)
    return np.exp(-weight * (change - mean) / deviation)


@exercise.slip(
    "This takes the mean away from `change`, and is for the odds of benign. Does a difference "
    "depend on the mean? And which class is asked for?"
)
def benign_and_centred(model, feature, change):
    weight, mean, deviation = parts(model, feature)
    return np.exp(weight * (change - mean) / deviation)


@exercise.slip("This is the change in the logarithm of the odds. What undoes a logarithm?")
def log_odds(model, feature, change):
    weight, _, deviation = parts(model, feature)
    return -weight * change / deviation


@exercise.slip("This is the change in the score. How do you get from a score to odds?")
def score_change(model, feature, change):
    weight, _, deviation = parts(model, feature)
    return weight * change / deviation


@exercise.slip("This is the factor for a change of 1. Where does `change` come in?")
def one_unit(model, feature, change):
    weight, _, deviation = parts(model, feature)
    return np.exp(-weight / deviation)


@exercise.slip(
    "This is the factor for a change of 1, times `change`. If one step doubles the odds, what do "
    "three steps do?"
)
def factor_times_change(model, feature, change):
    weight, _, deviation = parts(model, feature)
    return np.exp(-weight / deviation) * change


@exercise.slip("This adds the bias. It is in the score both before and after: does it change?")
def bias_added(model, feature, change):
    weight, _, deviation = parts(model, feature)
    return np.exp(-weight * change / deviation - model[1].intercept_[0])


@exercise.slip("This is a ratio of two probabilities. What are the odds of each?")
def ratio_of_probabilities(model, feature, change):
    rows = np.array([model[0].mean_, model[0].mean_])
    rows[1, feature] += change
    before, after = model.predict_proba(rows)[:, 0]
    return after / before
