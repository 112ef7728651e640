import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from labkit import Case
from labkit import Exercise
from labkit import Level
penguins = pd.read_csv('penguins.csv')
is_male = np.where(penguins.pop('sex') == 'male', 1, 0)

def split(about, rows, labels=is_male, **options):
    train, test = (penguins.iloc[part].reset_index(drop=True) for part in rows)
    withheld = {'held_out': test, 'truth': labels[rows[1]], **options}
    return Case(about, {'table': train, 'y': labels[rows[0]]}, withheld=withheld)

def probabilities(model, table):
    try:
        p = np.asarray(model.predict_proba(table.copy()), dtype=float)
    except ValueError as error:
        if type(error) is not ValueError or not type(model).__module__.startswith('sklearn'):
            raise
        cause = str(error).partition('\n')[0].rstrip('.')
        if 'unknown categories' in cause:
            raise ValueError('The encoder meets values that were not in the training rows. Does it get a column of measurements? It makes a category of each different value.') from None
        raise ValueError(f'{cause}. Your model is fitted, but cannot take a raw table. Is every step that prepares the table inside the model?') from None
    if p.shape != (len(table), 2):
        raise ValueError(f'`predict_proba` gave shape {p.shape} for {len(table)} penguins, not two numbers for each.')
    if np.isnan(p).any():
        raise ValueError('`predict_proba` gave `nan`. What happens to a penguin with a gap?')
    if p.min() < 0 or not np.allclose(p.sum(axis=1), 1, atol=0.0001):
        raise ValueError('Each row of `predict_proba` must be two probabilities that add up to 1.')
    return p

def require_same_alone(model, table, p):
    gentoos = np.asarray(table['species'] == 'Gentoo')
    try:
        alone = probabilities(model, table[gentoos].reset_index(drop=True))
    except (KeyError, ValueError):
        raise ValueError('`predict_proba` works on all the held-out penguins, but fails on the Gentoos alone. Does it need every species and island to be in the table?') from None
    if not np.allclose(alone, p[gentoos], atol=0.0001):
        raise ValueError('The Gentoos get other probabilities when they are alone in the table. Does `predict_proba` learn something, such as a median, from the rows that it gets?')

def observe(model, table, y, held_out, truth, also_alone=False, swapped=False):
    """For each held-out penguin: whether the model is right, and the loss."""
    p = probabilities(model, held_out)
    right = (p[:, 1] > 0.5) == truth
    if also_alone:
        require_same_alone(model, held_out, p)
    if right.mean() < 0.35:
        raise ValueError('With the labels swapped, the model still predicts the old ones. Does it learn from `table` and `y` alone?' if swapped else 'The model is wrong far more often than a coin. Is label 0 in the first column?')
    p_truth = p[np.arange(len(p)), truth]
    return (right, -np.log(np.maximum(p_truth, np.finfo(float).eps)))

def reaches(accuracy, log_loss=np.inf):

    def holds(results):
        mean_accuracy, mean_loss = np.mean(results, axis=(0, 2))
        return round(mean_accuracy, 3) >= accuracy and round(mean_loss, 3) <= log_loss
    return holds
first, second, third = StratifiedKFold(3, shuffle=True, random_state=1).split(penguins, is_male)
exercise = Exercise('fit_table', [split('the first split', first, also_alone=True), split('the second split', second), split('the third split, which swaps the labels', third, 1 - is_male, swapped=True)], ['Start small. Which columns could a classifier take if they had no gaps? Get those through, and leave the others out for now. The model that you return must do all of this itself, since its `predict_proba` gets a raw table.', 'Steps in a pipeline work one after another. Parts of a column transformer work side by side. Which do you need where the same columns need two things?', 'Look at the numbers that reach your classifier: for a fitted pipeline, they are `model[:-1].transform(penguins)`. Are the columns of similar size?', 'Is 4.5 kg heavy for a penguin? Look at the picture again. What must a model know before it can answer?'], parts=('accuracy', 'log loss'), tolerance=0.01, observe=observe, levels=[Level(0.25, 'accuracy at least 0.70', reaches(0.7), 'Do the measurements reach your classifier, and what stands in their gaps?'), Level(0.5, 'accuracy at least 0.80, and log loss at most 0.43', reaches(0.8, 0.43), 'Do all the measurements reach your classifier, in columns of similar size? If so, look at your probabilities: log loss punishes those that are too sure, or all near 0.5.'), Level(1, 'accuracy at least 0.83, and log loss at most 0.34', reaches(0.83, 0.34), 'Two things to look at, in this order. Are the columns that reach your classifier of similar size? And does it get all that the table says about a penguin?')])
