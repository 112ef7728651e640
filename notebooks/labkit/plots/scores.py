"""Pictures of notebook 1's model. Those that need the sigmoid call the student's own."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from labkit.datasets import Array
from labkit.plots.sliders import Slider, slider_figure
from labkit.plots.style import (
    BACKING,
    COLOURS,
    DASHES,
    GREY,
    INK,
    draw_boundary,
    figure,
    grid_around,
    scatter_classes,
)
from labkit.prints import few_prints

Function = Callable[..., Any]
_CLASS_0_TO_1 = LinearSegmentedColormap.from_list("classes", [COLOURS[0], "white", COLOURS[1]])


def points_1d(x: Array, y: Array) -> None:
    failed, passed = (", ".join(f"{hours:g}" for hours in x[y == label]) for label in (0, 1))
    words = f"Hours of study of those who failed: {failed}. Of those who passed: {passed}."
    with figure(words, size=(7, 2.4)) as axes:
        scatter_classes(axes, [x, y], y, ["class 0, fail", "class 1, pass"])
        axes.set(xlabel="hours of study, $x$", ylabel="label $y$", yticks=[0, 1], ylim=(-0.2, 1.2))


def odds_rulers() -> None:
    words = (
        "Three ways to say the same thing. Probabilities stop at 0 and 1, and odds stop at 0. "
        "Log odds go on for ever both ways."
    )
    odds = np.array([1 / 99, 1 / 19, 1 / 4, 1, 4, 19, 99])
    places = np.log(odds)
    rulers = {
        "probability": ([f"{o / (1 + o):.2g}" for o in odds], "0", "1"),
        "odds": ([f"{o:g}" if o >= 1 else f"1/{1 / o:g}" for o in odds], "0", "∞"),
        "log odds": ([f"{place:.2g}" for place in places], "-∞", "∞"),
    }
    with figure(words, size=(7, 2.3)) as axes:
        axes.vlines(places, 0, 2, GREY, linestyle=":", linewidth=0.8)
        for row, (marks, low, high) in enumerate(rulers.values()):
            axes.plot([-5.5, 5.5], [row, row], color=INK, linewidth=1)
            axes.plot(places, np.full_like(places, row), "o", color=COLOURS[0], markersize=5)
            for place, mark in zip(places, marks, strict=True):
                axes.text(place, row - 0.2, mark, ha="center", bbox=BACKING)
            for side, limit, arrow in ((-1, low, "<"), (1, high, ">")):
                axes.plot(5.5 * side, row, arrow if "∞" in limit else "|", color=INK, markersize=8)
                axes.text(5.95 * side, row, limit, ha="center", va="center", color=COLOURS[1])
        axes.set(xlim=(-6.4, 6.2), ylim=(2.3, -0.5), xticks=[])
        axes.set_yticks(range(3), list(rulers))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)


def sigmoid_1d(
    x: Array, y: Array, sigmoid: Function, models: Mapping[str, tuple[float, float]]
) -> None:
    """One curve for each named (w, b)."""
    crossings = "; ".join(f"{name} {_crossing(w, b)}" for name, (w, b) in models.items())
    with figure(f"The probability of class 1 over the six points: {crossings}.") as axes:
        _draw_labels(axes, x, y)
        for (name, (w, b)), colour, dash in zip(models.items(), (INK, GREY), DASHES, strict=False):
            _draw_sigmoid(axes, sigmoid, w, b, name, color=colour, linestyle=dash)


@few_prints()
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
    axes.set(xlabel="hours of study, $x$", ylabel="probability of class 1", xlim=(0, 10))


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


def boundary_2d(X: Array, y: Array, w: Array, b: float) -> None:
    words = (
        "The six points from above. The learned boundary is a straight line between the classes."
    )
    with figure(words, size=(5.6, 4.4)) as axes:
        draw_boundary(axes, X, w, b, "boundary, $p$ = 0.5", color=INK, linestyle="-")
        scatter_classes(axes, list(X.T), y)
        axes.set(xlabel="feature $x_1$", ylabel="feature $x_2$", aspect="equal")
