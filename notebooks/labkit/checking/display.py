"""Showing verdicts and hints, as plain text and as HTML that takes the theme's colours."""

import html
import re
from collections.abc import Sequence

import numpy as np
from IPython.display import display

from labkit.checking.compare import Trial, has_labels, unpacked
from labkit.checking.describe import as_text, with_labels
from labkit.checking.sentence import Sentence, say
from labkit.checking.verdict import Verdict

_LOOKS = {
    "passed": ("✓", "#009e73"),
    "doubtful": ("!", "#e69f00"),
    "failed": ("✗", "#d55e00"),
    "error": ("✗", "#d55e00"),
    "unanswered": ("○", "#888888"),
    "waiting": ("○", "#888888"),
}
_BLOCK = '<pre style="margin:.5em 0;white-space:pre;overflow-x:auto">{}</pre>'


def first_line(verdict: Verdict) -> str:
    headline = str(verdict.headline)
    # After the colon, only a name keeps its capital.
    if not verdict.failure:
        headline = headline[0].lower() + headline[1:]
    return f"{_LOOKS[verdict.status][0]} {verdict.name}: {headline}"


def show_verdict(
    verdict: Verdict,
    explanation: Sequence[Sentence],
    hints: Sequence[str],
    level_lines: Sequence[str],
) -> None:
    lines, facts, printed = [first_line(verdict)], [], ""
    if trial := verdict.trial:
        facts, printed = _facts(trial), trial.attempt.printed
        is_one_number = len(trial.got) == 1 and trial.got[0].ndim == trial.expected[0].ndim == 0
        if is_one_number and trial.wrong_parts and trial.has_numbers:
            expected, got = _apart(float(trial.expected[0]), float(trial.got[0]))
            lines = [f"✗ {verdict.name}: {say('expected-got', expected, trial.case.about, got)}"]
            facts = facts[: len(trial.case.arguments)]
    elif verdict.trials and verdict.status == "failed":
        printed = verdict.trials.trial(0).attempt.printed
    if failure := verdict.failure:
        if failure.line:
            lines.append(f"  {say('line', failure.line_number, failure.line)}")
        lines.append(f"  {failure.kind}: {_shortened(failure.message)}")
    lines += [f"  {sentence}" for sentence in explanation]
    needs_hints = verdict.status in ("failed", "error", "unanswered")
    show([*lines, *level_lines], verdict.status, facts, hints if needs_hints else (), printed)


def show(
    lines: Sequence[str],
    status: str = "waiting",
    facts: Sequence[tuple[str, str]] = (),
    hints: Sequence[str] = (),
    printed: str = "",
) -> None:
    width = max((len(label) for label, _ in facts), default=0)
    table = [
        f"  {label:<{width}}  " + value.replace("\n", "\n" + " " * (width + 4))
        for label, value in facts
    ]
    body = "".join(f"<div>{_markup(line.strip())}</div>" for line in lines)
    if table:
        body += _BLOCK.format(html.escape("\n".join(table)))
    if printed:
        body += f"<div>{say('printed')}</div>{_BLOCK.format(html.escape(printed))}"
        table += [f"  {say('printed')}", *(f"    {line}" for line in printed.splitlines())]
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
    facts = [(name, as_text(value)) for name, value in trial.case.arguments.items()]
    named = len(trial.exercise.parts) > 1 or trial.exercise.observe
    for part in trial.wrong_parts[:2]:
        label = f" {trial.exercise.parts[part]}" if named else ""
        expected, got = trial.expected[part], trial.got[part]
        facts += [(f"expected{label}", _expected(trial, part)), (f"got{label}", _got(trial, part))]
        if expected.shape == got.shape and expected.size > 8 and trial.has_numbers:
            place = np.unravel_index(np.argmax(np.abs(got - expected)), got.shape)
            wanted, found = _apart(expected[place], got[place])
            facts.append(("furthest off", f"at {list(map(int, place))}: {found}, not {wanted}"))
    if not trial.got and not trial.exercise.is_measured:
        labels = [f" {part}" if named else "" for part in trial.exercise.parts]
        facts += [(f"expected{label}", _expected(trial, i)) for i, label in enumerate(labels)]
        if not trial.attempt.failure:
            facts.append(("got", as_text(trial.attempt.value)))
    return facts


def _expected(trial: Trial, part: int) -> str:
    value = trial.expected[part]
    is_labelled = has_labels(unpacked(trial.exercise, trial.case.expect)[part])
    return with_labels(value.tolist()) if is_labelled else as_text(value)


def _got(trial: Trial, part: int) -> str:
    value, both = trial.got[part], (trial.case.expect, trial.attempt.value)
    is_labelled = all(has_labels(unpacked(trial.exercise, each)[part]) for each in both)
    return with_labels(value.tolist()) if is_labelled else as_text(value)


def _apart(expected: float, got: float) -> tuple[str, str]:
    """Both numbers, with enough digits to tell them apart."""
    digits = next((d for d in range(5, 17) if f"{expected:.{d}g}" != f"{got:.{d}g}"), 17)
    return f"{expected:.{digits}g}", f"{got:.{digits}g}"


def _shortened(message: str) -> str:
    """A library's message may go on to print an array, or a page of advice."""
    first = message.strip().partition("\n")[0]
    return first if len(first) <= 400 else f"{first[:400]} ..."
