"""Deciding whether a file takes the place of the one that was graded before."""

from collections.abc import Mapping

from logreg_grader.collect.choose import HandIn
from logreg_grader.store.result import Result


def reason_to_ignore(name: str, hand_in: HandIn, before: Mapping[str, Result], origin: str) -> str:
    """Empty if the chosen copy of the notebook `name` counts. `origin` is where it lies."""
    chosen, earlier = hand_in.chosen[name], before[name]
    known, path = earlier.delivery, chosen.upload.entry.path
    if not earlier.graded or chosen.digest == earlier.file_digest:
        return ""
    if chosen.digest == known.digest:
        return f"{path} was ignored, since the copy in submitted/ has been changed after it."
    if 0 < chosen.upload.number < known.upload_number:
        return f"{path} was ignored, since a later upload has been graded."

    # A handout zipped up for the next notebook brings blank or stale copies of the others.
    answers = len(chosen.notebook.answers)
    others = {other: c for other, c in hand_in.chosen.items() if other != name}
    with_first_work = any(
        c.notebook.answers and not before[other].answered for other, c in others.items()
    )
    blank_in_company = (
        answers == 0
        and (others or hand_in.problems)
        and (origin != known.origin or known.ignored_digest or hand_in.problems)
    )
    if answers < earlier.answered and (
        with_first_work or blank_in_company or known.ignored_digest == chosen.digest
    ):
        return f"{path} was ignored: it came with other notebooks, and has only {answers} answers."
    return ""
