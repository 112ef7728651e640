"""Pictures of the three species of iris."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from labkit.datasets import Array
from labkit.plots.sliders import Slider, slider_figure
from labkit.plots.style import (
    COLOURS,
    DASHES,
    INK,
    figure,
    scatter_classes,
    shade_regions,
)

SPECIES = ("setosa", "versicolor", "virginica")
_PETALS = {"xlabel": "petal length (standardised)", "ylabel": "petal width (standardised)"}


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


def c_slider(fit_with: Callable[[float], Any], *split: Array) -> None:
    """`split` is X_train, y_train, X_test, y_test. Format 1 notebooks call this."""
    X_train, _, X_test, y_test = split

    def draw(axes: Any, C: float) -> str:
        model = fit_with(C)
        shade_regions(axes, model.predict, np.vstack([X_train, X_test]))
        return _scores({f"C = {C:g}": model}, X_test, y_test)

    Cs = [10.0**power for power in range(-5, 6)]
    with slider_figure(draw, [Slider("C", Cs, start=Cs[0])], size=(6.4, 4.2)) as axes:
        _draw_flowers(axes, *split)


def weights_meet(path: Sequence[Array], target: Array) -> None:
    """`path` holds the table of weights after each step, with a row for each species."""
    words = "Each of your six weights moves towards scikit-learn's value, and comes to rest on it."
    weights, steps = np.array(path), np.arange(1, len(path) + 1)
    with figure(words, panels=2, size=(8, 3.6), sharey=True) as panels:
        for feature, (axes, title) in enumerate(zip(panels, ("length", "width"), strict=True)):
            for label, name in enumerate(SPECIES):
                look = {"color": COLOURS[label], "linestyle": DASHES[label], "label": name}
                axes.plot(steps, weights[:, label, feature], **look)
            ends = np.full(len(target), steps[-1]), target[:, feature]
            axes.plot(*ends, "o", ms=9, mfc="none", color=INK, label="scikit-learn")
            axes.set(title=f"petal {title}", xscale="log", xlabel="number of updates")
        panels[0].set_ylabel("weight")
