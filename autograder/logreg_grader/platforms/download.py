"""Recognising a download as a whole, and telling whose each file in it is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from logreg_grader.errors import Refusal
from logreg_grader.platforms import folders
from logreg_grader.platforms.base import Download, Platform
from logreg_grader.platforms.entries import Entry, list_entries
from logreg_grader.platforms.folders import is_work
from logreg_grader.platforms.registry import PLATFORMS

# No one student has this many copies of a notebook side by side.
_SURELY_A_CLASS = 5
# A folder of classes shows in its first few folders.
_FOLDERS_SAMPLED = 8


class _Claim(NamedTuple):
    platform: str
    folder: tuple[str, ...]


class _Doubt(Exception):
    """What is unclear, and the values of --platform that would settle it."""


def read_download(
    source: Path, course: Path, stack: ExitStack, platform: str | None = None
) -> Download:
    if source == course:
        raise Refusal("The submissions and the course must be different folders.")
    entries = list_entries(source, course, stack)
    zip_name = source.stem if source.is_file() else None
    if platform == "folders" or source == course / "submitted":
        download = folders.read(entries, folders.wrapping(entries, zip_name))
    elif platform:
        download = _by_platform(entries, PLATFORMS[platform])
    else:
        try:
            download = _recognise(entries, zip_name)
        except _Doubt as doubt:
            problem, *choices = doubt.args
            options = " or ".join(f"--platform {choice}" for choice in choices)
            raise Refusal(f"Nothing was graded. In {source}, {problem} add {options}.") from None
    if not download.uploads:
        expected = f"is no {platform.title()} download" if platform in PLATFORMS else None
        problem = expected or "has no subfolder for each student, and is no platform's download"
        loose = f" These files name no student: {', '.join(download.unplaced[:5])}."
        raise Refusal(f"{source} {problem}.{loose if download.unplaced else ''}")
    return download


def _recognise(entries: Sequence[Entry], zip_name: str | None) -> Download:
    work = [entry for entry in entries if is_work(entry)] or entries
    claims = [(entry, _claim(entry)) for entry in work]
    counts = Counter(claim.platform for _, claim in claims if claim)
    name = max(PLATFORMS, key=counts.__getitem__)
    named = [entry for entry, claim in claims if claim and claim.platform == name]
    roots = {claim.folder for _, claim in claims if claim and claim.platform == name}
    # A loose file with an ordinary name is only listed.
    others = [
        entry
        for entry, claim in claims
        if (claim.platform != name if claim else entry.parts[:-1] not in {(), *roots})
    ]
    # In their own folder, a student may call a file anything.
    if not roots or (others and () not in roots and not _holds_a_download(named)):
        return _folder_download(entries, zip_name)
    if others:
        raise _Doubt(
            f"{named[0].path} is named as {name.title()} names files, but {others[0].path} is "
            "not. Grade each kind by itself. To grade one kind and only list the rest,",
            *counts,
            "folders",
        )
    if len(roots) > 1:
        first, second = ("/".join(root) or "the top folder" for root in sorted(roots)[:2])
        raise _Doubt(
            f"{first} and {second} each look like a {name.title()} download. Grade one at a "
            "time. If they are parts of one download, or if each is one student's folder,",
            name,
            "folders",
        )
    if name == "canvas":
        _check_canvas(named, roots.pop(), zip_name)
    return _by_platform(entries, PLATFORMS[name])


def _check_canvas(named: Sequence[Entry], root: tuple[str, ...], zip_name: str | None) -> None:
    """Any name with two numbers in it fits Canvas's form, so the files must also agree."""
    inside = [replace(entry, parts=entry.parts[len(root) :]) for entry in named]
    students = {student for student, _ in PLATFORMS["canvas"].read(inside)}
    user_ids = {student.platform_id for student in students}
    alone = len(students) == 1
    if (
        len(user_ids) < len(students)
        or (alone and root[-1:] not in {(), (zip_name,), (students.pop().id,)})
        or (alone and max(folders.count_copies(folders.unpacked(named))) >= _SURELY_A_CLASS)
    ):
        raise _Doubt(
            f"the numbers in {named[0].path} may or may not be Canvas's ids. If they are not, "
            "each student needs a folder. To say which it is,",
            "canvas",
            "folders",
        )


def _folder_download(entries: Sequence[Entry], zip_name: str | None) -> Download:
    depth = folders.wrapping(entries, zip_name)
    download = folders.read(entries, depth)
    sure, suspects, sampled = [], [], 0
    for place, (student, uploads) in enumerate(download.uploads.items()):
        work = [upload.entry for upload in uploads if is_work(upload.entry)]
        if place < _FOLDERS_SAMPLED or len({e.parts[:-1] for e in work}) >= _SURELY_A_CLASS:
            sampled += bool(work)
            copies = folders.count_copies(files := folders.unpacked(work))
            if copies.in_sibling_folders >= _SURELY_A_CLASS or _holds_a_download(files):
                sure.append(student.name)
            elif copies.suggest_a_class:
                suspects.append(student.name)
    if sure or 2 * len(suspects) > sampled:
        name = (sure or suspects)[0]
        raise _Doubt(
            f"{name} seems to hold the work of several students. If so, give `logreg grade` the "
            f"folder or zip that has a subfolder for each of them. If {name} is one student,",
            "folders",
        )
    return download


def _holds_a_download(work: Sequence[Entry]) -> bool:
    """Whether any one folder has several files that a platform named for different students."""
    students: defaultdict[_Claim, set[str]] = defaultdict(set)
    for entry in work:
        if claim := _claim(entry):
            found = _by_platform([entry], PLATFORMS[claim.platform]).uploads
            students[claim].update(student.id for student in found)
    return any(len(ids) > 1 for ids in students.values())


def _place(entry: Entry, platform: Platform) -> tuple[str, ...] | None:
    """The folder in which a part of the path has the platform's form."""
    for depth, part in enumerate(entry.parts):
        is_folder = depth < len(entry.parts) - 1
        if is_folder and part.startswith("."):
            break
        if platform.claims(part, is_folder):
            return entry.parts[:depth]
    return None


def _claim(entry: Entry) -> _Claim | None:
    places = ((name, _place(entry, platform)) for name, platform in PLATFORMS.items())
    return next((_Claim(name, place) for name, place in places if place is not None), None)


def _by_platform(entries: Sequence[Entry], platform: Platform) -> Download:
    download, named = Download(), []
    for entry in entries:
        if (place := _place(entry, platform)) is None:
            download.unplaced.append(entry.path)
        else:
            named.append(replace(entry, parts=entry.parts[len(place) :]))
    for student, upload in platform.read(named) if named else ():
        download.uploads.setdefault(student, []).append(upload)
    return download
