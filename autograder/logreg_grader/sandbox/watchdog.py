"""Stopping a student's process that outstays its time, or outgrows what the kernel cannot cap."""

import contextlib
import math
import os
import threading
import time
from pathlib import Path

import psutil

from logreg_grader.files import MB
from logreg_grader.sandbox.launch import Peer
from logreg_grader.sandbox.limits import MAX_FILES, MAX_THREADS, Limits

_INTERVAL = 0.05
TOO_SLOW = "ran past the time limit"


class Watchdog:
    def __init__(self, peer: Peer, scratch: Path, limits: Limits) -> None:
        self._peer, self._scratch, self._limits = peer, scratch, limits
        self._memory_at_start = peer.process.memory_info().rss
        self._done = threading.Event()
        self.deadline = math.inf
        self.cause = ""
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        self._done.set()

    def inspect(self) -> None:
        with contextlib.suppress(psutil.Error):
            if cause := self._offence():
                self.cause = self.cause or cause
                self._peer.kill()

    def _watch(self) -> None:
        while not self._done.wait(_INTERVAL):
            self.inspect()

    def _offence(self) -> str | None:
        process = self._peer.process
        if time.monotonic() > self.deadline:
            return TOO_SLOW
        if self._disk_is_full():
            return f"wrote more than {self._limits.disk_mb} MB or {MAX_FILES} files"
        if process.num_threads() > MAX_THREADS:
            return f"started more than {MAX_THREADS} threads"
        # A confined process meets the kernel's own cap first.
        unconfined = self._peer.spawned
        if (
            unconfined
            and process.memory_info().rss - self._memory_at_start > self._limits.memory_mb * MB
        ):
            return f"used more than {self._limits.memory_mb} MB of memory"
        return None

    def _disk_is_full(self) -> bool:
        sizes: dict[object, int] = {}
        folders = [str(self._scratch)]
        while folders and len(sizes) <= MAX_FILES:
            try:
                for entry in os.scandir(folders.pop()):
                    sizes[entry.path] = entry.stat(follow_symlinks=False).st_size
                    folders += [entry.path] * entry.is_dir(follow_symlinks=False)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                # A folder that cannot be measured could hold anything.
                return True
        # Files that were deleted but are still open take space too.
        with contextlib.suppress(OSError):
            for entry in os.scandir(f"/proc/{self._peer.process.pid}/fd"):
                if (status := entry.stat()).st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
        return len(sizes) > MAX_FILES or sum(sizes.values()) >= self._limits.disk_mb * MB
