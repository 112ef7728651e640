"""Pictures of notebook 2: splitting, scaling, fitting and scoring."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from labkit.datasets import Array
from labkit.plots.style import COLOURS, DASHES, GREY, INK, draw_boundary, figure, scatter_classes

DIAGNOSES = ("malignant", "benign")


def class_shares(shares: Mapping[str, Sequence[float]], overall: float) -> None:
    ranges = "; ".join(f"{name}, {min(s):.0%} to {max(s):.0%}" for name, s in shares.items())
    with figure(f"The share of malignant tumours in the test rows, by seed: {ranges}.") as axes:
        axes.axhline(overall, color=GREY, linewidth=1, label="all 569 rows")
        for (name, values), marker in zip(shares.items(), "xD", strict=True):
            axes.plot(values, marker, label=name, color=INK if marker == "x" else COLOURS[2])
        axes.set(xlabel="seed", ylabel="share malignant")
        axes.locator_params(axis="x", integer=True)


def feature_ranges(before: Array, after: Array, names: Sequence[str], count: int = 10) -> None:
    words = (
        f"The range of the first {count} features. Before scaling, area dwarfs the rest; "
        "after it, all are of similar size around zero."
    )
    with figure(words, panels=2, size=(8, 3.8), sharey=True) as panels:
        titles = [("Before", "value, in its own unit"), ("After", "standard deviations")]
        for axes, X, (title, unit) in zip(panels, [before, after], titles, strict=True):
            shown = np.asarray(X)[:, :count]
            axes.hlines(names[:count], shown.min(axis=0), shown.max(axis=0), GREY, linewidth=3)
            axes.plot(shown.mean(axis=0), names[:count], "o", color=INK, ms=4, label="mean")
            axes.set(title=title, xlabel=unit)
        panels[0].set_ylabel("feature")
        panels[0].invert_yaxis()


def coefficients(weights: Array, names: Sequence[str], count: int = 10) -> None:
    largest = np.argsort(np.abs(weights))[-count:]
    top = largest[-1]
    words = f"The {count} largest weights. The largest is {names[top]}, at {weights[top]:.2f}."
    with figure(words, size=(7, 3.9)) as axes:
        axes.hlines([names[i] for i in largest], 0, weights[largest], GREY)
        towards = (weights[largest] > 0).astype(int)
        labels = [f"points to {name}" for name in DIAGNOSES]
        scatter_classes(axes, [weights[largest], np.arange(count)], towards, labels)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set(xlabel="weight, per standard deviation of the feature", ylabel="feature")


def accuracy_by_seed(accuracies: Sequence[float]) -> None:
    words = (
        f"Test accuracy for {len(accuracies)} different splits runs from {min(accuracies):.3f} "
        f"to {max(accuracies):.3f}, with a mean of {np.mean(accuracies):.3f}."
    )
    with figure(words) as axes:
        axes.plot(accuracies, "o", color=INK, label="one split")
        axes.plot(1, accuracies[1], "o", ms=13, mfc="none", color=COLOURS[1], label="our split")
        axes.axhline(np.mean(accuracies), color=GREY, linestyle="--", linewidth=1, label="mean")
        axes.set(xlabel="seed", ylabel="test accuracy")


def confusion_counts(matrix: Any) -> None:
    counts = np.asarray(matrix, dtype=int)
    (caught, missed), (alarms, cleared) = counts
    words = (
        f"Of the malignant tumours, {caught} were caught and {missed} missed. Of the benign ones, "
        f"{cleared} were cleared and {alarms} raised a false alarm."
    )
    meanings = [["caught", "missed"], ["false alarms", "cleared"]]
    with figure(words, size=(5.2, 3.6)) as axes:
        axes.imshow(counts, cmap="Blues", vmin=0, vmax=2 * counts.max(), aspect="auto")
        for (row, column), count in np.ndenumerate(counts):
            axes.text(column, row, f"{count}\n{meanings[row][column]}", ha="center", va="center")
        ticks = [f"{name} ({label})" for label, name in enumerate(DIAGNOSES)]
        axes.set(xticks=[0, 1], yticks=[0, 1], xticklabels=ticks, yticklabels=ticks)
        axes.set(xlabel="predicted label", ylabel="true label")


def two_boundaries(
    X: Array, y: Array, names: Sequence[str], models: Mapping[str, tuple[Any, float]]
) -> None:
    words = f"Two overlapping classes, with the boundaries found by {' and by '.join(models)}."
    with figure(words, size=(7, 4.4)) as axes:
        scatter_classes(axes, list(X.T), y, DIAGNOSES, s=20, zorder=1)
        colours = ("#e6b800", INK)
        for (name, (w, b)), colour, dash in zip(models.items(), colours, DASHES, strict=False):
            draw_boundary(axes, X, w, b, name, color=colour, linestyle=dash)
        axes.set(xlabel=f"{names[0]} (standardised)", ylabel=f"{names[1]} (standardised)")
