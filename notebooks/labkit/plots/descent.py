"""Pictures of notebook 1. Those that need the model call the student's own functions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from labkit.datasets import Array
from labkit.plots.sliders import Slider, slider_figure
from labkit.plots.style import (
    COLOURS,
    DASHES,
    GREY,
    INK,
    draw_boundary,
    figure,
    grid_around,
    scatter_classes,
)

Function = Callable[..., Any]
_CLASS_0_TO_1 = LinearSegmentedColormap.from_list("classes", [COLOURS[0], "white", COLOURS[1]])


def points_1d(x: Array, y: Array) -> None:
    words = "Six points on a line. The three below x = 5 are class 0, the three above are class 1."
    with figure(words, size=(7, 2.6)) as axes:
        scatter_classes(axes, [x, y], y)
        axes.set(xlabel="feature $x$", ylabel="label $y$", yticks=[0, 1], ylim=(-0.2, 1.2))


def sigmoid_1d(
    x: Array, y: Array, sigmoid: Function, models: Mapping[str, tuple[float, float]]
) -> None:
    """One curve for each named (w, b)."""
    crossings = "; ".join(f"{name} {_crossing(w, b)}" for name, (w, b) in models.items())
    with figure(f"The probability of class 1 over the six points: {crossings}.") as axes:
        _draw_labels(axes, x, y)
        for (name, (w, b)), colour, dash in zip(models.items(), (INK, GREY), DASHES, strict=False):
            _draw_sigmoid(axes, sigmoid, w, b, name, color=colour, linestyle=dash)


def sigmoid_sliders(x: Array, y: Array, sigmoid: Function) -> None:
    def draw(axes: Any, w: float, b: float) -> str:
        _draw_sigmoid(axes, sigmoid, w, b, "the curve", color=INK)
        return f"With w = {w:g} and b = {b:g}, the curve {_crossing(w, b)}."

    sliders = [
        Slider("w", [-4, -2, -1, -0.5, 0, 0.5, 1, 2, 4], start=1),
        Slider("b", [-20, -15, -10, -5, -2.5, 0, 2.5, 5, 10, 15, 20], start=-5),
    ]
    with slider_figure(draw, sliders) as axes:
        _draw_labels(axes, x, y)


def _crossing(w: float, b: float) -> str:
    return f"crosses 0.5 at x = {-b / w:z.2f}" if w else "is flat"


def _draw_labels(axes: Any, x: Array, y: Array) -> None:
    scatter_classes(axes, [x, y], y)
    axes.axhline(0.5, color=GREY, linewidth=0.6)
    axes.set(xlabel="feature $x$", ylabel="probability of class 1", xlim=(0, 10))


def _draw_sigmoid(axes: Any, sigmoid: Function, w: float, b: float, name: str, **look: Any) -> None:
    line = np.linspace(0, 10, 200)
    axes.plot(line, sigmoid(w * line + b), label=name, **look)
    if w:
        axes.axvline(-b / w, linewidth=1, **look)


def points_3d(X: Array, y: Array, model: tuple[Function, Array, float] | None = None) -> None:
    """The points at the height of their labels, with the surface of a (sigmoid, w, b) if given."""
    words = (
        "The probability surface: a floor under class 0, a steep rise, and a plateau at class 1."
        if model
        else "Six points with two features. Class 0 lies on the floor, near the origin; class 1 "
        "is at height 1, further out."
    )
    with figure(words, size=(7, 4.8), subplot_kw={"projection": "3d"}) as axes:
        axes.computed_zorder = False
        if model:
            first, second, _ = grid_around(X, steps=40)
            squash, (w1, w2), b = model
            heights = np.asarray(squash(w1 * first + w2 * second + b))
            axes.plot_surface(
                first, second, heights, cmap=_CLASS_0_TO_1, alpha=0.55, edgecolor=GREY, lw=0.15
            )
        for (x1, x2), label in zip(X, y, strict=True):
            axes.plot([x1, x1], [x2, x2], [0, label], color=GREY, linestyle=":", linewidth=1)
        scatter_classes(axes, [X[:, 0], X[:, 1], y], y, depthshade=False)
        height = "probability of class 1" if model else "label $y$"
        axes.set(xlabel="feature $x_1$", ylabel="feature $x_2$", zlabel=height)
        axes.set(xticks=range(4), yticks=range(4), zticks=[0, 0.5, 1] if model else [0, 1])
        axes.view_init(elev=20, azim=-65)


def loss_per_label() -> None:
    words = (
        "The loss of one example. It is zero when the model is sure and right, and grows without "
        "limit as the model becomes sure and wrong."
    )
    p = np.linspace(0.005, 0.995, 200)
    with figure(words) as axes:
        for label, given_to_truth in enumerate([p[::-1], p]):
            look = {"color": COLOURS[label], "linestyle": DASHES[label]}
            axes.plot(p, -np.log(given_to_truth), label=f"true label {label}", **look)
        axes.annotate(
            "ln 2 at $p$ = 0.5",
            (0.5, np.log(2)),
            (0.5, 2),
            ha="center",
            arrowprops={"arrowstyle": "->"},
        )
        axes.set(xlabel="predicted probability $p$ of class 1", ylabel="loss")


def slope_check(cost_at: Function, b: float, slope: float) -> None:
    words = f"The cost as b alone varies. At b = {b:g} a line of slope {slope:.3f} just touches it."
    line, near = np.linspace(b - 6, b + 2.5, 80), np.array([b - 2, b + 2])
    with figure(words) as axes:
        axes.plot(line, [cost_at(value) for value in line], color=INK, label="cost")
        tangent = cost_at(b) + slope * (near - b)
        axes.plot(near, tangent, "--", color=COLOURS[1], label="line with your slope dj_db")
        axes.scatter(b, cost_at(b), color=COLOURS[1], zorder=3)
        axes.set(xlabel="bias $b$", ylabel="cost $J$")


def cost_history(histories: Mapping[str, Sequence[float]]) -> None:
    ends = "; ".join(f"{name} ends at {costs[-1]:.3f}" for name, costs in histories.items())
    with figure(f"The cost after each update: {ends}.") as axes:
        for number, (name, costs) in enumerate(histories.items()):
            steps = np.arange(1, len(costs) + 1)
            axes.plot(steps, costs, linestyle=DASHES[number % 3], label=name)
        axes.set(xlabel="number of updates", ylabel="cost $J$", ylim=(0, None))


def cost_contours(cost_at: Function, path: Mapping[int, tuple[float, float]]) -> None:
    """`path` gives (w, b) after each of some numbers of updates."""
    words = (
        "Contours of the cost over w and b form a long, narrow valley. The path from (0, 0) "
        "follows its floor, ever more slowly."
    )
    ws, bs = np.linspace(-0.5, 3.2, 50), np.linspace(-15, 1.5, 50)
    costs = [[cost_at(w, b) for w in ws] for b in bs]
    with figure(words, size=(7, 4.4)) as axes:
        levels = [0.03, 0.1, 0.3, 1, 2, 4]
        axes.clabel(axes.contour(ws, bs, costs, levels, colors=GREY, linewidths=0.8), fmt="%g")
        axes.plot(*zip(*path.values(), strict=True), "o-", markersize=4, label="gradient descent")
        for steps in path.keys() & {0, 100, 1000, 10_000}:
            backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            axes.annotate(
                f"{steps:,} steps", path[steps], (9, 3), textcoords="offset points", bbox=backing
            )
        axes.set(xlabel="weight $w$", ylabel="bias $b$")


def boundary_2d(X: Array, y: Array, w: Array, b: float) -> None:
    words = (
        "The six points from above. The learned boundary is a straight line between the classes."
    )
    with figure(words, size=(5.6, 4.4)) as axes:
        draw_boundary(axes, X, w, b, "boundary, $p$ = 0.5", color=INK, linestyle="-")
        scatter_classes(axes, list(X.T), y)
        axes.set(xlabel="feature $x_1$", ylabel="feature $x_2$", aspect="equal")
