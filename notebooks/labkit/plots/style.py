"""The look that all figures share, and how they reach the notebook."""

import base64
import html
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from IPython.display import display
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from labkit.datasets import Array

# From the palette of Okabe and Ito, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73")
MARKERS = ("o", "^", "s")
DASHES = ("-", "--", ":")
INK, GREY = "#222222", "#888888"
# Behind text that lies over lines.
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1}

_STYLE: Any = {
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "legend.frameon": False,
    "lines.linewidth": 2,
    "figure.facecolor": "white",
}
_PIXELS_PER_INCH, _SHARPNESS = 100, 1.5


@contextmanager
def figure(
    description: str, panels: int = 1, size: tuple[float, float] = (7, 3.6), **options: Any
) -> Iterator[Any]:
    """Yield the axes, then show the figure with its description as caption and as alt text."""
    with blank_canvas(size) as canvas:
        yield canvas.subplots(1, panels, **options)
        add_legend(canvas)
        markup = figure_html(png_address(canvas), description, size)
    display({"text/plain": f"Figure: {description}", "text/html": markup}, raw=True)


@contextmanager
def blank_canvas(size: tuple[float, float]) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE):
        yield Figure(figsize=size, layout="constrained")


def add_legend(canvas: Figure) -> None:
    """One legend under all the panels."""
    entries = {
        label: handle
        for axes in canvas.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        canvas.legend(
            entries.values(), entries, loc="outside lower center", ncols=min(len(entries), 5)
        )


def png_address(canvas: Figure) -> str:
    png = io.BytesIO()
    canvas.savefig(png, format="png", dpi=_PIXELS_PER_INCH * _SHARPNESS)
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()


def figure_html(address: str, description: str, size: tuple[float, float]) -> str:
    width, words = round(size[0] * _PIXELS_PER_INCH), html.escape(description)
    return (
        f'<figure style="margin:0;max-width:{width}px">'
        f'<img src="{address}" alt="{words}" width="{width}" style="max-width:100%">'
        f'<figcaption style="opacity:.8">{words}</figcaption></figure>'
    )


def scatter_classes(
    axes: Any, coordinates: Sequence[Array], y: Array, names: Sequence[str] = (), **options: Any
) -> None:
    for label in np.unique(y):
        axes.scatter(
            *(values[y == label] for values in coordinates),
            color=COLOURS[label],
            marker=MARKERS[label],
            label=names[label] if names else f"class {label}",
            **{"s": 70, "edgecolors": "white", "linewidths": 0.6, "zorder": 3, **options},
        )


def grid_around(X: Array, margin: float = 0.5, steps: int = 200) -> tuple[Array, Array, Array]:
    """Both coordinates of a grid that covers X, and the same points as rows."""
    low, high = X.min(axis=0) - margin, X.max(axis=0) + margin
    first, second = np.meshgrid(*np.linspace(low, high, steps).T)
    return first, second, np.c_[first.ravel(), second.ravel()]


def draw_boundary(axes: Any, X: Array, w: Any, b: float, label: str, **line: Any) -> None:
    """The line where the score is zero, drawn as a contour so that it may be vertical."""
    first, second, points = grid_around(X)
    scores = (points @ np.ravel(w) + b).reshape(first.shape)
    if scores.min() < 0 < scores.max():
        axes.contour(first, second, scores, [0], colors=line["color"], linestyles=line["linestyle"])
    axes.plot([], [], label=label, **line)


def shade_regions(axes: Any, predict: Callable[[Array], Array], X: Array) -> None:
    """Tint the plane around X with the colour of the class that is predicted there."""
    first, second, points = grid_around(X, steps=240)
    winners = predict(points).reshape(first.shape)
    tints = to_rgba_array(COLOURS, alpha=0.18)
    extent = first.min(), first.max(), second.min(), second.max()
    axes.imshow(tints[winners], extent=extent, origin="lower", aspect="auto", interpolation="none")
