"""A folder for each student, and the signs that such a folder holds a whole class."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from logreg_grader.errors import Unreadable
from logreg_grader.files import MB
from logreg_grader.model import Student
from logreg_grader.platforms.base import Download, Upload, safe_id
from logreg_grader.platforms.entries import Entry, unzip

_CELL_ID = re.compile(rb'"grade_id":\s*"([^"]*)"')
_MOST_FILES_READ = 40


def read(entries: Sequence[Entry], depth: int) -> Download:
    """`depth` is the number of folders around the students' own."""
    download = Download()
    wrapper = next((e.parts[:depth] for e in entries if is_work(e) and len(e.parts) > 1), ())
    for entry in entries:
        folder, *rest = entry.parts[depth:] or ("",)
        if rest and entry.parts[:depth] == wrapper and not folder.startswith("."):
            upload = Upload(replace(entry, parts=tuple(rest)), file_name=rest[-1])
            download.uploads.setdefault(Student(safe_id(folder), folder), []).append(upload)
        else:
            download.unplaced.append(entry.path)
    return download


def wrapping(entries: Sequence[Entry], zip_name: str | None) -> int:
    """How many folders were put around a class when it was zipped."""
    work = [e.parts for e in entries if is_work(e) and len(e.parts) > 1]
    if zip_name is None or not work:
        return 0
    levels = zip(*(parts[:-1] for parts in work), strict=False)
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]
    inner = [parts[len(shared) :] for parts in work if len(parts) > len(shared) + 1]
    # nbgrader keeps one student's notebooks as NAME/NAME.ipynb.
    if len({parts[0] for parts in inner if parts[1:] != (f"{parts[0]}.ipynb",)}) > 1:
        return len(shared)
    return 1 if shared[:1] == [zip_name] else 0


def is_work(entry: Entry) -> bool:
    name = entry.parts[-1].lower()
    hidden = any(part.startswith(".") for part in entry.parts)
    return not hidden and (".ipynb" in name or name.endswith(".zip"))


def unpacked(work: Sequence[Entry]) -> list[Entry]:
    """The first files, with each zip opened as if it were a folder."""
    found: list[Entry] = []
    for entry in work[:_MOST_FILES_READ]:
        try:
            found += (
                filter(is_work, unzip(entry)) if entry.path.lower().endswith(".zip") else [entry]
            )
        except Unreadable:
            found.append(entry)
    return found[:_MOST_FILES_READ]


class Copies(NamedTuple):
    """The most copies of any one notebook that lie in each of the ways in which a class's do."""

    in_sibling_folders: int
    under_unrelated_names: int

    @property
    def suggest_a_class(self) -> bool:
        # One person often keeps a draft beside the final copy.
        return self.in_sibling_folders > 1 or self.under_unrelated_names > 2


def count_copies(work: Sequence[Entry]) -> Copies:
    """A folder above another copy's, and a name that extends another, do not count."""
    copies: defaultdict[bytes, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in work:
        folder, _, name = f"/{entry.path}".rpartition("/")
        copies[_which_notebook(entry)][f"{folder}/"].append(name.partition(".ipynb")[0])
    siblings, unrelated = [0], [0]
    for folders in copies.values():
        siblings.append(sum(not any(b != a and b.startswith(a) for b in folders) for a in folders))
        for names in folders.values():
            unrelated.append(sum(not any(b != a and b in a for b in names) for a in names))
    return Copies(max(siblings), max(unrelated))


def _which_notebook(entry: Entry) -> bytes:
    """Its first few cells' ids, since different notebooks may begin with the same set-up."""
    try:
        ids = _CELL_ID.findall(entry.read(MB))
    except Unreadable:
        ids = []
    return b" ".join(ids[:5]) or entry.parts[-1].encode()
