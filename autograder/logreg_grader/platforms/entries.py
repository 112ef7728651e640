"""The files of a folder or a zip, read into memory on demand. Nothing is ever extracted by name."""

import io
import os
import stat
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from logreg_grader.errors import Refusal, Unreadable
from logreg_grader.files import MB

MAX_FILES = 200_000
MAX_TOTAL_GB = 50
MAX_FILE_MB = 50
MAX_INNER_FILES = 5000

# What operating systems and editors leave behind, and the course's own helper.
_CLUTTER = {
    "__MACOSX",
    "__pycache__",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".venv",
    "labkit",
}
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int
    modified: float
    # None for a link or a device, which is never followed.
    open: Callable[[], IO[bytes]] | None

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self, at_most: int = MAX_FILE_MB * MB) -> bytes:
        if self.open is None:
            raise Unreadable("it is a link or a special file, not an ordinary one")
        if self.size > MAX_FILE_MB * MB:
            raise Unreadable(f"it is larger than {MAX_FILE_MB} MB")
        try:
            with self.open() as file:
                return file.read(min(self.size, at_most))
        except (OSError, *_ZIP_ERRORS):
            raise Unreadable("it is damaged, locked or protected by a password") from None


def list_entries(source: Path, skip: Path, stack: ExitStack) -> list[Entry]:
    """`stack` keeps a zip open for as long as its entries are needed."""
    if source.is_dir():
        found = _walk(source, (), skip)
    elif source.is_file():
        try:
            archive = stack.enter_context(zipfile.ZipFile(source, metadata_encoding="utf-8"))
        except UnicodeDecodeError:
            raise Refusal(
                f"The names in {source} are not UTF-8. Unzip it, and grade the folder."
            ) from None
        except (OSError, *_ZIP_ERRORS):
            raise Refusal(f"{source} is neither a folder nor a whole zip file.") from None
        if sum(member.file_size for member in archive.filelist) > MAX_TOTAL_GB * 1024 * MB:
            raise Refusal(f"{source} unpacks to more than {MAX_TOTAL_GB} GB. Grade it in parts.")
        found = _members(archive, ())
    else:
        raise Refusal(f"There is no folder or file {source}.")
    entries = []
    for entry in found:
        entries.append(entry)
        if len(entries) > MAX_FILES:
            raise Refusal(f"{source} holds more than {MAX_FILES:,} files. Grade it in parts.")
    return entries


def unzip(entry: Entry) -> list[Entry]:
    """The files of a student's own zip."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(entry.read()))
    except (OSError, *_ZIP_ERRORS):
        raise Unreadable("it is a damaged zip file") from None
    entries = list(_members(archive, entry.parts))
    if len(entries) > MAX_INNER_FILES:
        raise Unreadable(f"it holds more than {MAX_INNER_FILES:,} files")
    return entries


def _walk(folder: Path, parts: tuple[str, ...], skip: Path) -> Iterator[Entry]:
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
    except OSError:
        yield Entry(parts or (folder.name,), 0, 0, None)
        return
    if not children and len(parts) == 1:
        # An empty folder still names a student.
        yield Entry((*parts, ""), 0, 0, None)
    for child in children:
        path, inner = Path(child.path), (*parts, _normal(child.name))
        if path == skip or _is_clutter(child.name):
            continue
        if child.is_dir(follow_symlinks=False) and len(inner) < 20:
            yield from _walk(path, inner, skip)
        else:
            status = child.stat(follow_symlinks=False)
            opener: Any = partial(path.open, "rb") if stat.S_ISREG(status.st_mode) else None
            yield Entry(inner, status.st_size, status.st_mtime, opener)


def _members(archive: zipfile.ZipFile, parts: tuple[str, ...]) -> Iterator[Entry]:
    for member in archive.filelist:
        name = _normal(member.filename).replace("\\", "/")
        inner = tuple(part for part in name.split("/") if part not in ("", "."))
        if inner and not name.endswith("/") and not any(map(_is_clutter, inner)):
            modified = time.mktime((*member.date_time, 0, 0, 0))
            # Other methods unpack without bound, whatever size the archive claims.
            bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            opener = partial(archive.open, member) if bounded else _unsupported
            yield Entry(parts + inner, member.file_size, modified, opener)


def _unsupported() -> IO[bytes]:
    raise Unreadable("it is compressed in an unusual way; zip it again with the default method")


def _is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith("._")


def _normal(name: str) -> str:
    # macOS spells Hangul and accents in parts.
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
