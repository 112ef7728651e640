"""The folders that students' processes work in, inside the system's temporary folder."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

_PREFIX = "logreg-scratch-"
# Made once the lock is held, so that a folder still being set up is not taken for abandoned.
_CLAIMED = "claimed"
_LEAST_ROOM = 64 * 1024


class ScratchRoot:
    """One grader's folder. Its lock goes with the process, so a later run knows what to clear."""

    def __init__(self) -> None:
        for claim in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_CLAIMED}"):
            with contextlib.suppress(OSError), _lock(claim.parent):
                remove(claim.parent)
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = _lock(self.path)
        try:
            self._lock.acquire()
            (self.path / _CLAIMED).touch()
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        self._lock.release()
        remove(self.path)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", blocking=False, thread_local=False)


def new_folder(root: Path, files: Mapping[str, bytes]) -> Path:
    folder = Path(tempfile.mkdtemp(dir=root))
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError:
        remove(folder)
        raise
    return folder


def has_room(folder: Path) -> bool:
    try:
        return shutil.disk_usage(folder).free >= _LEAST_ROOM
    except OSError:
        return False


def usage(folder: Path, pid: int, most_files: int) -> tuple[int, int]:
    """How many files the process holds, counted to just past `most_files`, and their bytes."""
    sizes: dict[object, int] = {}
    folders = [str(folder)]
    while folders and len(sizes) <= most_files:
        try:
            for entry in os.scandir(folders.pop()):
                sizes[entry.path] = entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            # A folder that cannot be measured could hold anything.
            return most_files + 1, 0
    # Files that were deleted but are still open take space too.
    with contextlib.suppress(OSError):
        for entry in os.scandir(f"/proc/{pid}/fd"):
            if (status := entry.stat()).st_nlink == 0:
                sizes[status.st_ino] = status.st_size
    return len(sizes), sum(sizes.values())


def remove(folder: Path) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
