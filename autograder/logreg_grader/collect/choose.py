"""Choosing, among one student's files, the one to grade for a notebook."""

from collections.abc import Sequence

from logreg_grader.collect.hand_in import Copy

CHECKPOINTS = ".ipynb_checkpoints"


def ranked(copies: Sequence[Copy], notebook: str, by_attempt: bool) -> list[Copy]:
    """The copies worth keeping, the best last. `by_attempt`: each upload number is an attempt."""

    def rank(copy: Copy) -> tuple[object, ...]:
        number, real = copy.upload.number, CHECKPOINTS not in copy.path
        # A longer name is a later copy: "name (1).ipynb".
        newest = number, copy.upload.entry.modified, len(copy.path), copy.path
        # The blank original beside a broken copy is no reason for a 0.
        usable = copy.answers > 0, copy.problem is not None, real
        return *usable, number if by_attempt else 0, copy.answers, *newest

    files = [copy for copy in copies if not (copy.problem and CHECKPOINTS in copy.path)]
    found = [copy for copy in files if copy.notebook == notebook]
    if not any(copy.answers or copy.problem for copy in found):
        # A file that cannot be told apart may be it, unless it is scratch beside real work.
        may_be_it = {
            "unreadable": True,
            "foreign notebook": not any(copy.answers for copy in files),
            "other file": all(copy.kind == "other file" for copy in files),
        }
        found += [copy for copy in files if not copy.notebook and may_be_it[copy.kind]]
    found.sort(key=rank)
    kept = [copy for copy in found[:-1] if copy.answers and CHECKPOINTS not in copy.path]
    return kept + found[-1:]
