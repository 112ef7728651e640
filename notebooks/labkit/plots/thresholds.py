"""Pictures of notebook 2: what a model's probabilities are worth, at every threshold."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from labkit.datasets import Array
from labkit.plots.holdout import DIAGNOSES
from labkit.plots.sliders import Slider, slider_figure
from labkit.plots.style import COLOURS, GREY, INK, figure, scatter_classes

# Finer near zero, where the last cancers are.
_THRESHOLD = Slider("threshold", [0, 0.001, 0.002, 0.005, *(n / 100 for n in range(1, 101))], 0.5)
# Blue and orange stand for the two diagnoses, so models get other colours.
_MODEL_STYLES = (
    {"color": INK, "linestyle": "-"},
    {"color": COLOURS[2], "linestyle": "--"},
    {"color": GREY, "linestyle": "-."},
)
_CHANCE = {"color": GREY, "linestyle": ":", "linewidth": 1.2}


def threshold_slider(y: Array, p_malignant: Array) -> None:
    malignant, benign = np.bincount(y)

    def draw(axes: Any, threshold: float) -> str:
        _shade_flagged(axes, threshold)
        caught, alarms = _flagged(y, p_malignant, threshold)
        return (
            f"A threshold of {threshold:g} catches {caught} of {malignant} malignant tumours, "
            f"with {alarms} false alarms among {benign} benign ones."
        )

    with slider_figure(draw, [_THRESHOLD]) as axes:
        _tumours_by_probability(axes, y, p_malignant)


def precision_recall(y: Array, p_malignant: Array) -> None:
    from sklearn.metrics import precision_recall_curve  # notebook 1 need not wait for scikit-learn

    precisions, recalls, thresholds = precision_recall_curve(y, p_malignant, pos_label=0)
    words = (
        f"Precision against recall, at every threshold. Precision is 1 up to a recall of "
        f"{recalls[precisions == 1].max():.2f}. With every cancer caught, it is at best "
        f"{precisions[recalls == 1].max():.2f}."
    )
    with figure(words) as axes:
        axes.plot(recalls, precisions, color=INK)
        for threshold in (0.5, 0.1, 0.01, 0):
            at = np.searchsorted(thresholds, threshold)
            point = recalls[at], precisions[at]
            axes.plot(*point, "o", color=COLOURS[2])
            label = f"threshold {threshold:g}" if threshold else "flag everyone"
            axes.annotate(label, point, (-6, -14), textcoords="offset points", ha="right")
        axes.set(
            xlabel="recall (upper end only)", ylabel="precision", xlim=(0.85, 1.005), ylim=(0, 1.05)
        )


def roc_slider(y: Array, models: Mapping[str, Array]) -> None:
    """The slider moves the threshold of the first model. A second is drawn for comparison."""
    (first, p_malignant), totals = next(iter(models.items())), np.bincount(y)

    def draw(panels: Any, threshold: float) -> str:
        _shade_flagged(panels[0], threshold)
        recall, false_alarm_rate = _flagged(y, p_malignant, threshold) / totals
        panels[1].plot(false_alarm_rate, recall, "o", ms=11, mfc="#e6b800", mec=INK)
        return (
            f"At a threshold of {threshold:g}, the {first} flags {recall:.0%} of the malignant "
            f"tumours and {false_alarm_rate:.0%} of the benign ones. That is the dot on its curve."
        )

    slider = Slider("threshold", [n / 50 for n in range(51)], 0.5)
    with slider_figure(draw, [slider], panels=2, size=(8.4, 4.1)) as (tumours, curves):
        _tumours_by_probability(tumours, y, p_malignant)
        tumours.set_title(first)
        for (name, p), style in zip(models.items(), _MODEL_STYLES, strict=False):
            recalls, rates = np.transpose([_flagged(y, p, t) / totals for t in [*np.sort(p), 2]])
            curves.plot(rates, recalls, label=name, **style)
        curves.plot([0, 1], [0, 1], **_CHANCE)
        curves.text(0.56, 0.48, "guessing", color=INK)
        curves.set(xlabel="false alarm rate", ylabel="recall", title="ROC curves")


def calibration(y: Array, models: Mapping[str, Array]) -> None:
    """For each of five equal ranges of probability: what a model said, and what was true."""
    points = {}
    for name, p in models.items():
        group = np.digitize(p, [0.2, 0.4, 0.6, 0.8])
        points[name] = np.array(
            [(p[group == g].mean(), np.mean(y[group == g] == 0)) for g in np.unique(group)]
        )
    surest = " ".join(
        f"In its top group, {name} says {groups[-1, 0]:.0%}, and {groups[-1, 1]:.0%} are malignant."
        for name, groups in points.items()
    )
    with figure(f"A calibration plot. {surest}", size=(8, 4.2)) as axes:
        axes.plot([0, 1], [0, 1], label="perfectly calibrated", **_CHANCE)
        for (name, groups), style in zip(points.items(), _MODEL_STYLES, strict=False):
            axes.plot(*groups.T, marker="o", label=name, **style)
        axes.set(xlabel="mean predicted probability of malignant", ylabel="share truly malignant")


def _flagged(y: Array, p_malignant: Array, threshold: float) -> Array:
    """How many tumours of each label are flagged."""
    return np.bincount(y[p_malignant >= threshold], minlength=2)


def _tumours_by_probability(axes: Any, y: Array, p_malignant: Array) -> None:
    heights = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))
    scatter_classes(axes, [p_malignant, heights], y, DIAGNOSES, s=28)
    axes.set(xlabel="predicted probability of malignant", xlim=(-0.02, 1.02))
    axes.set(ylabel="true label", yticks=[0, 1], yticklabels=DIAGNOSES, ylim=(1.5, -0.5))


def _shade_flagged(axes: Any, threshold: float) -> None:
    axes.axvspan(threshold, 1.02, color=GREY, alpha=0.2, label="flagged")
