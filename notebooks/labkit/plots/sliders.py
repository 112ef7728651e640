"""Figures with sliders that need no kernel, and so cannot fall out of step with one.

Every position is drawn when the cell runs: what stays as one PNG, and what moves as a small SVG
for each position. A script in the output makes the sliders and swaps the SVGs. Where scripts may
not run, there are no sliders: only the starting picture, and a line that says what to do.
"""

import io
import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from labkit.plots.style import add_legend, blank_canvas, figure_html, png_address

_POINTS_PER_INCH = 72
_NO_SLIDER = "This is a still picture. Run this cell again to get its slider."

# Notebook front ends move a script before they run it, so it cannot rely on its own place.
_SCRIPT = """
for (const root of document.querySelectorAll(".labkit-sliders[data-frames]")) {
  const { sliders, backdrop, frames } = JSON.parse(root.dataset.frames);
  delete root.dataset.frames;
  const make = (tag, style, properties) =>
    Object.assign(document.createElement(tag), { style, ...properties });
  const still = root.querySelector("img"), caption = root.querySelector("figcaption");
  const moving = make("img", "position:absolute;inset:0;width:100%;height:100%;margin:0");
  const stack = make("div", "position:relative");
  stack.append(make("img", "display:block;width:100%;margin:0", { src: backdrop, alt: "" }), moving);
  still.replaceWith(stack);
  root.querySelector("p").remove();

  const controls = sliders.map(({ name, labels, start }) => {
    const row = make("label", "display:flex;flex-wrap:wrap;gap:0 .8em;margin:.4em 0");
    const input = make("input", "flex:1 0 12em;height:24px", { type: "range" });
    Object.assign(input, { max: labels.length - 1, value: start, oninput: () => redraw() });
    input.setAttribute("aria-label", name);
    input.addEventListener("keydown", (event) => {
      // The notebook would take these keys to move between cells.
      if (/^(Arrow|Home|End|Page)/.test(event.key)) event.stopPropagation();
    });
    const longest = Math.max(...labels.map((label) => label.length));
    const readout = make("span", `width:${name.length + longest + 4}ch;white-space:nowrap`);
    row.append(input, readout);
    caption.before(row);
    return { name, labels, input, readout };
  });
  const redraw = () => {
    let position = 0;
    for (const { name, labels, input, readout } of controls) {
      position = position * labels.length + input.valueAsNumber;
      readout.textContent = `${name} = ${labels[input.value]}`;
      input.setAttribute("aria-valuetext", labels[input.value]);
    }
    const { svg, words } = frames[position];
    moving.src = "data:image/svg+xml," + encodeURIComponent(svg);
    moving.alt = caption.textContent = words;
  };
  caption.setAttribute("aria-live", "polite");
  redraw();
}
"""


class Slider(NamedTuple):
    name: str
    values: Sequence[float]
    start: float
    format: str = "g"


@contextmanager
def slider_figure(
    draw: Callable[..., str],
    sliders: Sequence[Slider],
    panels: int = 1,
    size: tuple[float, float] = (7, 3.6),
    **options: Any,
) -> Iterator[Any]:
    """Yield the axes, for what stays. `draw(axes, *values)` adds what moves, and returns a caption.

    What moves lies on top of what stays. The limits and the legend are those of the start.
    """
    with blank_canvas(size) as canvas:
        axes = canvas.subplots(1, panels, **options)
        yield axes
        with _temporary_artists(canvas):
            description = draw(axes, *(slider.start for slider in sliders))
            add_legend(canvas)
            still = png_address(canvas)
        canvas.set_layout_engine("none")
        limits = [{"xlim": panel.get_xlim(), "ylim": panel.get_ylim()} for panel in canvas.axes]
        backdrop, frames = png_address(canvas), []
        canvas.set_dpi(_POINTS_PER_INCH)
        for values in itertools.product(*(slider.values for slider in sliders)):
            with _temporary_artists(canvas) as added:
                words = draw(axes, *values)
                for panel, fixed in zip(canvas.axes, limits, strict=True):
                    panel.set(**fixed)
                frames.append({"svg": _svg(canvas, added()), "words": words})

    data = {"sliders": list(map(_control, sliders)), "backdrop": backdrop, "frames": frames}
    # Only these two can end or alter an attribute in single quotes; html.escape would double its size.
    attribute = json.dumps(data).replace("&", "&amp;").replace("'", "&#39;")
    markup = (
        f"<div class='labkit-sliders' data-frames='{attribute}'>"
        f"{figure_html(still, description, size)}<p><b>{_NO_SLIDER}</b></p></div>"
        f"<script>{_SCRIPT}</script>"
    )
    display({"text/plain": f"Figure with a slider: {description}", "text/html": markup}, raw=True)


def _control(slider: Slider) -> dict[str, Any]:
    return {
        "name": slider.name,
        "labels": [format(value, slider.format) for value in slider.values],
        "start": list(slider.values).index(slider.start),
    }


@contextmanager
def _temporary_artists(canvas: Figure) -> Iterator[Callable[[], list[Artist]]]:
    """Yield a function that lists what has been drawn since; remove all of that at the end."""
    before = {artist for panel in canvas.axes for artist in panel.get_children()}

    def added() -> list[Artist]:
        return [a for panel in canvas.axes for a in panel.get_children() if a not in before]

    yield added
    for artist in added():
        artist.remove()


def _svg(canvas: Figure, artists: Sequence[Artist]) -> str:
    text = io.StringIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    renderer = RendererSVG(*canvas.bbox.size, text, metadata=no_metadata)
    for artist in sorted(artists, key=Artist.get_zorder):
        artist.draw(renderer)
    renderer.finalize()
    _, start, rest = text.getvalue().partition("<svg")
    # A tenth of a point is finer than a screen shows.
    shortened = re.sub(r"(?<=[ML] )(-?\d+\.\d)\d* (-?\d+\.\d)\d*", r"\1 \2", start + rest)
    return " ".join(shortened.split())
