"""Showing verdicts and hints, as plain text and as HTML that takes the theme's colours."""

import html
import re
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from IPython.display import display

from labkit.checking.compare import Trial
from labkit.checking.verdict import Verdict

_LOOKS = {
    "passed": ("✓", "#009e73"),
    "failed": ("✗", "#d55e00"),
    "error": ("✗", "#d55e00"),
    "unanswered": ("○", "#888888"),
    "waiting": ("○", "#888888"),
}


def first_line(verdict: Verdict) -> str:
    return f"{_LOOKS[verdict.status][0]} {verdict.name}: {verdict.headline}"


def show_verdict(verdict: Verdict, hints: Sequence[str], level_lines: Sequence[str] = ()) -> None:
    lines, facts = [first_line(verdict)], []
    if trial := verdict.trial:
        facts = _facts(trial)
        if (
            len(trial.got) == 1
            and trial.wrong_parts
            and trial.got[0].ndim == trial.expected[0].ndim == 0
        ):
            expected, got = _apart(float(trial.expected[0]), float(trial.got[0]))
            lines = [f"✗ {verdict.name}: expected {expected} on {trial.case.about}, got {got}."]
            facts = facts[: len(trial.case.arguments)]
    if failure := verdict.failure:
        if failure.line:
            lines.append(f"  Line {failure.line_number}: `{failure.line}`")
        lines.append(f"  {failure.kind}: {failure.message.strip().partition(chr(10))[0][:300]}")
    if finding := verdict.finding:
        lines.append("  " + f"{finding.evidence} {finding.question}".strip())
    lines += level_lines
    show(lines, verdict.status, facts, hints if verdict.status not in ("passed", "waiting") else ())


def show(
    lines: Sequence[str],
    status: str = "waiting",
    facts: Sequence[tuple[str, str]] = (),
    hints: Sequence[str] = (),
) -> None:
    width = max((len(label) for label, _ in facts), default=0)
    table = [
        f"  {label:<{width}}  " + value.replace("\n", "\n" + " " * (width + 4))
        for label, value in facts
    ]
    body = "".join(f"<div>{_markup(line.strip())}</div>" for line in lines)
    if table:
        body += '<pre style="margin:.5em 0;white-space:pre;overflow-x:auto">'
        body += html.escape("\n".join(table)) + "</pre>"
    for number, hint in enumerate(hints, 1):
        body += f'<details><summary style="cursor:pointer">Hint {number}</summary>{_markup(hint)}'
    body += "</details>" * len(hints)
    style = f"border-left:4px solid {_LOOKS[status][1]};padding:.3em .8em;line-height:1.6"
    bundle = {
        "text/plain": "\n".join([*lines, *table]),
        "text/html": f'<div class="tex2jax_ignore" style="{style}">{body}</div>',
    }
    display(bundle, raw=True)


def _markup(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def _facts(trial: Trial) -> list[tuple[str, str]]:
    facts = [(name, _text(value)) for name, value in trial.case.arguments.items()]
    named = len(trial.exercise.parts) > 1 or trial.exercise.observe
    for part in trial.wrong_parts[:2]:
        label = f" {trial.exercise.parts[part]}" if named else ""
        expected, got = trial.expected[part], trial.got[part]
        facts += [(f"expected{label}", _text(expected)), (f"got{label}", _text(got))]
        if expected.shape == got.shape and expected.size > 8:
            place = np.unravel_index(np.argmax(np.abs(got - expected)), got.shape)
            wanted, found = _apart(expected[place], got[place])
            facts.append(("furthest off", f"at {list(map(int, place))}: {found}, not {wanted}"))
    if not trial.got and not trial.exercise.is_measured:
        labels = [f" {part}" if named else "" for part in trial.exercise.parts]
        facts += [(f"expected{n}", _text(e)) for n, e in zip(labels, trial.expected, strict=True)]
        if not trial.attempt.failure:
            facts.append(("got", reprlib.repr(trial.attempt.value)))
    return facts


def _apart(expected: float, got: float) -> tuple[str, str]:
    """Both numbers, with enough digits to tell them apart."""
    digits = next((d for d in range(5, 17) if f"{expected:.{d}g}" != f"{got:.{d}g}"), 17)
    return f"{expected:.{digits}g}", f"{got:.{digits}g}"


def _text(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return repr(value)
    text = np.array2string(
        value,
        separator=", ",
        threshold=18,
        edgeitems=2 if value.ndim > 1 else 4,
        max_line_width=200,
        formatter={"float_kind": lambda number: f"{number:.6g}"},
    )
    text = " ".join(text.split())
    return f"{text}   shape {value.shape}" if value.ndim else text
