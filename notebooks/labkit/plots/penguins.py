"""Pictures of notebook 2: the raw table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from labkit.datasets import Array
from labkit.plots.style import COLOURS, GREY, INK, figure, scatter_classes


def penguin_sizes(penguins: Any, is_male: Array) -> None:
    kilograms, depth = penguins["body_mass_g"] / 1000, penguins["bill_depth_mm"]
    words = (
        "Body mass and bill depth, where both are known. In each species the males are larger, "
        "but a female Gentoo outweighs most males of the other two."
    )
    species = sorted(set(penguins["species"]))
    with figure(words, panels=len(species), size=(8, 3.4), sharex=True, sharey=True) as panels:
        for axes, name in zip(panels, species, strict=True):
            rows = np.asarray(penguins["species"] == name)
            sizes = [np.asarray(kilograms)[rows], np.asarray(depth)[rows]]
            scatter_classes(axes, sizes, is_male[rows], ("female", "male"), s=28)
            axes.set(title=name, xlabel="body mass (kg)")
        panels[0].set_ylabel("bill depth (mm)")


def against_baselines(
    figures: Mapping[str, tuple[float, float]], full_marks: tuple[float, float]
) -> None:
    """Each model's accuracy and log loss. The last model is the student's."""
    words = "On held-out penguins: " + "; ".join(
        f"{name}, accuracy {accuracy:.3f} and log loss {loss:.3f}"
        for name, (accuracy, loss) in figures.items()
    )
    titles = ["accuracy (higher is better)", "log loss (lower is better)"]
    colours = [*[GREY] * (len(figures) - 1), COLOURS[0]]
    with figure(f"{words}.", panels=2, size=(8, 2.6), sharey=True) as panels:
        columns = zip(*figures.values(), strict=True)
        for axes, title, values, goal in zip(panels, titles, columns, full_marks, strict=True):
            axes.barh(list(figures), values, height=0.6, color=colours)
            axes.axvline(goal, color=INK, linestyle="--", linewidth=1.2, label="full marks")
            axes.set_xlabel(title)
        panels[0].set(xlim=(0, 1), ylabel="model")
        panels[0].invert_yaxis()
