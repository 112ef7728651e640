"""Pictures of what C does to a model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from labkit.datasets import Array
from labkit.plots.sliders import Slider, slider_figure
from labkit.plots.style import COLOURS, DASHES, GREY, INK, figure, scatter_classes, shade_regions

_C_AXIS = {"xscale": "log", "xlabel": "$C$ (the penalty weakens to the right)"}
_PLANE = {"xlabel": "feature $x_1$", "ylabel": "feature $x_2$"}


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


def moons(X: Array, y: Array) -> None:
    words = "Points scattered round two half moons that hook into each other, shown as faint arcs."
    angles = np.linspace(0, np.pi, 60)
    arcs = [(np.cos(angles), np.sin(angles)), (1 - np.cos(angles), 0.5 - np.sin(angles))]
    with figure(words, size=(6, 3.8)) as axes:
        for arc, colour in zip(arcs, COLOURS, strict=False):
            axes.plot(*arc, color=colour, linewidth=10, alpha=0.15)
        scatter_classes(axes, list(X.T), y, s=40)
        axes.set(**_PLANE)


def boundary_slider(
    models: Mapping[float, Any], X_train: Array, y_train: Array, X_valid: Array, y_valid: Array
) -> None:
    """`models` has a fitted model for each C, from the lowest up."""
    Cs = list(models)
    training = {C: model.score(X_train, y_train) for C, model in models.items()}
    validation = {C: model.score(X_valid, y_valid) for C, model in models.items()}

    def draw(panels: Any, C: float) -> str:
        shade_regions(panels[0], models[C].predict, X_train)
        panels[1].axvline(C, color=INK, linewidth=1)
        return (
            f"At C = {C:,.10g} the model gets {training[C]:.0%} of the training points right, "
            f"and {validation[C]:.0%} of the validation points."
        )

    slider = Slider("C", Cs, start=Cs[0], format=",.10g")
    with slider_figure(draw, [slider], 2, (9, 4), width_ratios=[5, 4]) as (left, right):
        scatter_classes(left, list(X_train.T), y_train, s=36)
        left.set(**_PLANE)
        right.plot(Cs, list(training.values()), "x--", color=GREY, label="training")
        right.plot(Cs, list(validation.values()), "s-", ms=5, color=COLOURS[2], label="validation")
        right.set(ylabel="accuracy", **_C_AXIS)


def validation_curve(
    Cs: Array, losses: Array, best_C: float, others: Mapping[str, Sequence[float]] | None = None
) -> None:
    """`others` names up to two more curves of log loss, to set beside the cross-validated one."""
    words = (
        f"Cross-validated log loss against C is a valley: {losses[0]:.2f} at the left end, "
        f"{min(losses):.2f} at C = {best_C:g}, and high again on the right."
    )
    looks: list[dict[str, Any]] = [
        {"color": GREY, "marker": "x", "linestyle": DASHES[1]},
        {"color": COLOURS[2], "marker": "s", "ms": 5},
    ]
    with figure(words, size=(7.5, 4)) as axes:
        for (name, values), look in zip((others or {}).items(), looks, strict=False):
            axes.plot(Cs, values, label=name, **look)
        axes.plot(Cs, losses, "o-", color=INK, label="mean of five folds")
        axes.plot(best_C, min(losses), "o", ms=14, mfc="none", color=COLOURS[1], label="chosen")
        for across, verdict in ((0.1, "underfits"), (0.9, "overfits")):
            axes.text(across, 1.02, verdict, ha="center", transform=axes.transAxes)
        # On an even scale, the right end climbs so high that the valley looks flat.
        axes.set(ylabel="log loss", yscale="log", **_C_AXIS)
        ticks = [0.05, 0.1, 0.2, 0.5, 1, 2, 5]
        axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.set_ylim(bottom=min(losses) / 3)
        axes.minorticks_off()


def weight_paths(Cs: Array, paths: Mapping[str, Sequence[Array]], marked: float) -> None:
    """`paths` has, for each penalty, the weights at each C. Those at C = `marked` are counted."""
    position = int(np.argmin(np.abs(Cs - marked)))
    counts = " and ".join(
        f"{name} keeps {np.count_nonzero(weights[position])}" for name, weights in paths.items()
    )
    words = (
        f"Each line is one feature's weight. At the dotted line, C = {Cs[position]:g}, {counts}."
    )
    with figure(words, len(paths), size=(9, 3.8), sharey=True) as panels:
        for axes, (name, weights) in zip(panels, paths.items(), strict=True):
            axes.plot(Cs, weights, color=COLOURS[0], linewidth=1, alpha=0.7)
            axes.axvline(Cs[position], color=INK, linestyle=":", linewidth=1)
            axes.set(title=f"{name} penalty", **_C_AXIS)
        panels[0].set_ylabel("weight")
