"""Pictures of notebook 3."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from labkit.datasets import Array
from labkit.plots.sliders import Slider, slider_figure
from labkit.plots.style import (
    COLOURS,
    GREY,
    INK,
    figure,
    scatter_classes,
    shade_regions,
)

SPECIES = ("setosa", "versicolor", "virginica")
_PETALS = {"xlabel": "petal length (standardised)", "ylabel": "petal width (standardised)"}
_C_AXIS = {"xscale": "log", "xlabel": "$C$ (the penalty weakens to the right)"}


def flowers(X: Array, y: Array) -> None:
    words = (
        "The training flowers. Setosa stands apart, with small petals. Versicolor is in the middle "
        "and overlaps a little with virginica."
    )
    with figure(words, size=(6.4, 4)) as axes:
        scatter_classes(axes, list(X.T), y, SPECIES, s=40)
        axes.set(**_PETALS)


def regions(
    models: Mapping[str, Any], X_train: Array, y_train: Array, X_test: Array, y_test: Array
) -> None:
    size = (6.4, 4.2) if len(models) == 1 else (9, 4.2)
    with figure(_scores(models, X_test, y_test), len(models), size, squeeze=False) as panels:
        for axes, (name, model) in zip(panels[0], models.items(), strict=True):
            shade_regions(axes, model.predict, np.vstack([X_train, X_test]))
            _draw_flowers(axes, X_train, y_train, X_test, y_test)
            axes.set(title=name)


def _scores(models: Mapping[str, Any], X_test: Array, y_test: Array) -> str:
    scores = "; ".join(
        f"{name} gets {np.sum(model.predict(X_test) == y_test)} of {len(y_test)} right"
        for name, model in models.items()
    )
    return f"Each shaded region is given to one species. Of the ringed test flowers, {scores}."


def _draw_flowers(axes: Any, X_train: Array, y_train: Array, X_test: Array, y_test: Array) -> None:
    X, y = np.vstack([X_train, X_test]), np.append(y_train, y_test)
    scatter_classes(axes, list(X.T), y, SPECIES, s=32)
    axes.scatter(*X_test.T, s=95, facecolors="none", edgecolors=INK, lw=0.7, label="test")
    axes.set(**_PETALS)


def probability_bars(P: Array, y_true: Array) -> None:
    P = np.asarray(P)
    words = "Each bar shares one flower's probability among the species; the widest part wins."
    rows = [f"{number}: {SPECIES[label]}" for number, label in enumerate(y_true, 1)]
    with figure(words, size=(7, 3)) as axes:
        for label, hatch in enumerate(("", "//", "..")):
            look = {"color": COLOURS[label], "hatch": hatch, "edgecolor": "white"}
            axes.barh(
                rows, P[:, label], left=P[:, :label].sum(axis=1), label=SPECIES[label], **look
            )
        axes.set(xlabel="predicted probability", ylabel="flower and true species", xlim=(0, 1))
        axes.invert_yaxis()


def sweep(Cs: Array, weights: Array, accuracies: Array) -> None:
    words = (
        "Left: both weights are near zero at small C, then grow and level off. Right: test "
        f"accuracy starts at {accuracies[0]:.2f}, peaks at {max(accuracies):.2f}, and settles at "
        f"{accuracies[-1]:.2f}."
    )
    with figure(words, panels=2, size=(9, 3.7)) as (left, right):
        left.axhline(0, color=GREY, linewidth=0.6)
        left.plot(Cs, np.asarray(weights)[:, 0], "D-", color=INK, ms=5, label="petal length")
        left.plot(Cs, np.asarray(weights)[:, 1], "x--", color=GREY, label="petal width")
        left.set(ylabel="weight, versicolor against the rest", **_C_AXIS)
        right.plot(Cs, accuracies, "o-", color=INK)
        right.set(ylabel="test accuracy", **_C_AXIS)


def c_slider(fit_with: Callable[[float], Any], *split: Array) -> None:
    """`split` is X_train, y_train, X_test, y_test."""
    X_train, _, X_test, y_test = split

    def draw(axes: Any, C: float) -> str:
        model = fit_with(C)
        shade_regions(axes, model.predict, np.vstack([X_train, X_test]))
        return _scores({f"C = {C:g}": model}, X_test, y_test)

    Cs = [10.0**power for power in range(-5, 6)]
    with slider_figure(draw, [Slider("C", Cs, start=Cs[0])], size=(6.4, 4.2)) as axes:
        _draw_flowers(axes, *split)


def validation_curve(Cs: Array, losses: Array, best_C: float) -> None:
    words = (
        f"Cross-validated log loss against C is a valley: {losses[0]:.2f} at the left end, "
        f"{min(losses):.3f} at C = {best_C:g}, and high again on the right."
    )
    with figure(words) as axes:
        axes.plot(Cs, losses, "o-", color=INK, label="mean of five folds")
        axes.plot(best_C, min(losses), "o", ms=14, mfc="none", color=COLOURS[1], label="chosen")
        for across, verdict in ((0.13, "underfits"), (0.87, "overfits")):
            axes.text(across, 0.12, verdict, ha="center", transform=axes.transAxes)
        axes.set(ylabel="log loss on held-out folds", ylim=(0, None), **_C_AXIS)
