"""Stopping a student's process that outstays its time, or outgrows what the kernel cannot cap.

Its time is processor time plus sleep. Waiting for a processor, or for the judge, is free.
"""

import contextlib
import math
import re
import sys
import threading
import time
from pathlib import Path

import psutil

from logreg_grader.files import MB
from logreg_grader.sandbox import scratch
from logreg_grader.sandbox.launch import Peer
from logreg_grader.sandbox.limits import MAX_FILES, MAX_THREADS, Limits
from logreg_grader.sandbox.stops import Disturbed, Stopped

_INTERVAL = 0.05
# A longer gap between two looks means that we were suspended ourselves, and saw nothing.
_LONGEST_GAP = 4 * _INTERVAL
_LONGEST_SUSPENSION = 60


class Watchdog:
    def __init__(self, peer: Peer, folder: Path, limits: Limits) -> None:
        self._peer, self._folder, self._limits = peer, folder, limits
        self._process = peer.process
        self._memory_at_start = self._threads_and_memory()[1]
        self._files_at_start, self._bytes_at_start = scratch.usage(
            folder, self._process.pid, sys.maxsize
        )
        self._busy = self._asleep = self._suspended = 0.0
        self._done = threading.Event()
        # Whether the judge is waiting for a reply.
        self.awaited = False
        self.deadline = math.inf
        self.verdict: Stopped | Disturbed | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def seconds(self) -> float:
        """The process's time, as of the last inspection."""
        return self._busy + self._asleep

    def stop(self) -> None:
        self._done.set()

    def inspect(self) -> None:
        with contextlib.suppress(psutil.Error):
            if verdict := self._offence():
                self.verdict = self.verdict or verdict
                self._peer.kill()

    def _watch(self) -> None:
        last = time.monotonic()
        while not self._done.wait(_INTERVAL):
            gap, last = time.monotonic() - last, time.monotonic()
            if self.awaited:
                with contextlib.suppress(psutil.Error):
                    self._count(min(gap, _LONGEST_GAP))
            self.inspect()

    def _count(self, seconds: float) -> None:
        if self._process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP):
            self._suspended += seconds
        elif self._sleeps():
            self._asleep += seconds

    def _sleeps(self) -> bool:
        if not psutil.LINUX:
            return self._processor_time() == self._busy
        # The process's status is its first thread's, which may be waiting for a busy one.
        return self._process.status() == psutil.STATUS_SLEEPING and all(
            psutil.Process(thread.id).status() == psutil.STATUS_SLEEPING
            for thread in self._process.threads()
        )

    def _processor_time(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system

    def _offence(self) -> Stopped | Disturbed | None:
        if self._suspended > _LONGEST_SUSPENSION:
            return Disturbed("suspended")
        most_files = self._files_at_start + MAX_FILES
        files, size = scratch.usage(self._folder, self._process.pid, most_files)
        if files > most_files or size - self._bytes_at_start >= self._limits.disk_mb * MB:
            return Stopped("disk")
        if not scratch.has_room(self._folder):
            return Disturbed("no_room")
        self._busy = self._processor_time()
        if self.seconds > self.deadline:
            return Stopped("time")
        # Confined code meets the worker's own caps on these two first, unless it works round them.
        threads, memory = self._threads_and_memory()
        if threads > 2 * MAX_THREADS:
            return Stopped("threads")
        if memory - self._memory_at_start > self._limits.resident_bytes:
            return Stopped("memory")
        return None

    def _threads_and_memory(self) -> tuple[int, int]:
        """On Linux the memory is the peak, so that it does not matter when we look."""
        if not psutil.LINUX:
            return self._process.num_threads(), self._process.memory_info().rss
        with contextlib.suppress(OSError):
            status = Path(f"/proc/{self._process.pid}/status").read_bytes()
            if found := re.search(rb"VmHWM:\s*(\d+) kB.*Threads:\s*(\d+)", status, re.DOTALL):
                return int(found[2]), int(found[1]) * 1024
        return 0, 0
