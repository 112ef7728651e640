"""Pictures of a cost, and of the way down it."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from labkit.datasets import Array
from labkit.plots.style import BACKING, COLOURS, DASHES, GREY, INK, figure
from labkit.prints import few_prints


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


def two_costs(biases: Array, squared_errors: Sequence[float], log_losses: Sequence[float]) -> None:
    words = (
        "Two costs of the same models. Squared error has two dips, and is flat at both ends. "
        "Log loss is one bowl, with steep sides."
    )
    costs = {"mean squared error": squared_errors, "log loss": log_losses}
    with figure(words, panels=2, size=(8, 3.2)) as panels:
        for axes, (name, values) in zip(panels, costs.items(), strict=True):
            axes.plot(biases, values, color=INK)
            axes.set(title=name, xlabel="bias $b$", ylabel="cost", ylim=(0, None))


@few_prints()
def slope_check(cost_at: Callable[[float], float], b: float, slope: float) -> None:
    words = f"The cost as b alone varies. At b = {b:g} a line of slope {slope:.3f} just touches it."
    line, near = np.linspace(b - 6, b + 2.5, 80), np.array([b - 2, b + 2])
    with figure(words) as axes:
        axes.plot(line, [cost_at(value) for value in line], color=INK, label="cost")
        tangent = cost_at(b) + slope * (near - b)
        axes.plot(near, tangent, "--", color=COLOURS[1], label="line with your slope dj_db")
        axes.scatter(b, cost_at(b), color=COLOURS[1], zorder=3)
        axes.set(xlabel="bias $b$", ylabel="cost $J$")


def cost_history(histories: Mapping[str, Sequence[float]], start: float | None = None) -> None:
    """`start` is the cost before the first update."""
    ends = "; ".join(f"{name} ends at {costs[-1]:.3f}" for name, costs in histories.items())
    with figure(f"The cost after each update: {ends}.") as axes:
        for number, (name, costs) in enumerate(histories.items()):
            steps = np.arange(1, len(costs) + 1)
            if start is not None:
                steps, costs = np.append(0, steps), [start, *costs]
            axes.plot(steps, costs, linestyle=DASHES[number % 3], label=name)
        if start is not None:
            axes.axhline(start, color=GREY, linewidth=0.8, label=f"at the start, {start:.3f}")
        axes.set(xlabel="number of updates", ylabel="cost $J$", ylim=(0, None))
        axes.locator_params(axis="x", integer=True)


@few_prints()
def cost_contours(
    cost_at: Callable[[float, float], float], path: Mapping[int, tuple[float, float]]
) -> None:
    """`path` gives (w, b) after each of some numbers of updates."""
    words = (
        "Contours of the cost over w and b form a long, narrow valley. The path from (0, 0) "
        "follows its floor, ever more slowly."
    )
    end = path[max(path)]
    ws, bs = (np.linspace(-0.25, 1.7, 60) * coordinate for coordinate in end)
    with np.errstate(all="ignore"):
        costs = [[cost_at(w, b) for w in ws] for b in bs]
    levels = np.round(cost_at(*end) + np.array([0.01, 0.04, 0.15, 0.4, 1, 2]), 2)
    with figure(words, size=(7, 4.4)) as axes:
        axes.clabel(axes.contour(ws, bs, costs, levels, colors=GREY, linewidths=0.8), fmt="%g")
        axes.plot(*zip(*path.values(), strict=True), "o-", markersize=4, label="gradient descent")
        for steps in path.keys() & {0, 100, 300, max(path)}:
            axes.annotate(
                f"{steps:,} steps", path[steps], (9, 3), textcoords="offset points", bbox=BACKING
            )
        axes.set(xlabel="weight $w$", ylabel="bias $b$")
