"""Model-written answers to the written questions."""

import base64
import io
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

SKETCH = "sketch.png"


@cache
def written_answers() -> dict[str, list[str]]:
    """By the question's id."""
    return tomllib.loads(Path(__file__).with_name("written_answers.toml").read_text("utf-8"))


def type_in(cell: dict[str, Any], text: str) -> None:
    """With the picture pasted in, if the text shows one."""
    cell["source"] = text
    if f"attachment:{SKETCH}" in text:
        cell["attachments"] = {SKETCH: {"image/png": _sketch()}}


@cache
def _sketch() -> str:
    import numpy as np
    from matplotlib.figure import Figure

    figure, x = Figure(figsize=(3.6, 1.8), layout="tight"), np.linspace(0, 10, 200)
    axes = figure.subplots()
    for weight in (0.3, 1, 6):
        axes.plot(x, 1 / (1 + np.exp(-weight * (x - 5))), label=f"w = {weight}")
    axes.legend(frameon=False, fontsize="small")
    figure.savefig(picture := io.BytesIO(), format="png")
    return base64.b64encode(picture.getvalue()).decode()
