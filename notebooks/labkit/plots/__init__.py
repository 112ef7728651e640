"""The course's pictures. Each function draws one figure and describes it in words."""

from labkit.plots.descent import cost_contours, cost_history, loss_per_label, slope_check, two_costs
from labkit.plots.holdout import (
    accuracy_by_seed,
    class_shares,
    coefficients,
    confusion_counts,
    feature_ranges,
    two_boundaries,
)
from labkit.plots.multiclass import c_slider, flowers, probability_bars, regions, weights_meet
from labkit.plots.penalty import boundary_slider, moons, sweep, validation_curve, weight_paths
from labkit.plots.penguins import against_baselines, penguin_sizes
from labkit.plots.scores import (
    boundary_2d,
    odds_rulers,
    points_1d,
    points_3d,
    sigmoid_1d,
    sigmoid_sliders,
)
from labkit.plots.thresholds import calibration, precision_recall, roc_slider, threshold_slider

__all__ = [
    "accuracy_by_seed",
    "against_baselines",
    "boundary_2d",
    "boundary_slider",
    "c_slider",
    "calibration",
    "class_shares",
    "coefficients",
    "confusion_counts",
    "cost_contours",
    "cost_history",
    "feature_ranges",
    "flowers",
    "loss_per_label",
    "moons",
    "odds_rulers",
    "penguin_sizes",
    "points_1d",
    "points_3d",
    "precision_recall",
    "probability_bars",
    "regions",
    "roc_slider",
    "sigmoid_1d",
    "sigmoid_sliders",
    "slope_check",
    "sweep",
    "threshold_slider",
    "two_boundaries",
    "two_costs",
    "validation_curve",
    "weight_paths",
    "weights_meet",
]
