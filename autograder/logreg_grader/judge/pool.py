"""A pool of judge processes, one for each core, fed with jobs from the main process."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

from logreg_grader.errors import Refusal
from logreg_grader.judge.job import Job, NoOutcome, Outcome
from logreg_grader.model import Message
from logreg_grader.sandbox import confine
from logreg_grader.sandbox.launch import Launcher, Peer, start_fork_server
from logreg_grader.sandbox.scratch import ScratchRoot

Key = TypeVar("Key")

_ENTRY = "logreg_grader.judge.helper"
# In seconds, before each further try.
_PAUSES = (0.05, 0.25)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class JudgePool:
    def __init__(self, trusted: bool, size: int | None = None) -> None:
        """Starts the fork server at once, so that it loads while the main process does."""
        if not trusted and (obstacle := confine.obstacle()):
            raise Refusal(
                f"This system cannot confine student code: {obstacle}. Grade on a recent Linux "
                "(a virtual machine or WSL 2 will do). Or, if you would run these submissions as "
                "your own code, pass --trusted; for nbgrader's commands, set c.Logreg.trusted = "
                "True in nbgrader_config.py."
            )
        self._size = size or min(usable_cores(), 8)
        self._launcher = Launcher(_ENTRY)
        self._fork_server: psutil.Popen | None = None
        if not trusted:
            self._start_fork_server()
        self._threads = ThreadPoolExecutor(self._size)
        # Guards the judges, the fork server and the scratch folder.
        self._lock = threading.Lock()
        self._judges: list[Peer] = []
        self._idle: list[Peer] = []
        self._scratch: ScratchRoot | None = None
        self._closed = False

    def judge_all(
        self, jobs: Iterable[tuple[Key, Job]]
    ) -> Iterator[tuple[Key, Outcome | NoOutcome]]:
        """Each key with its outcome, or with the reason that there is none, as they finish."""
        running: dict[Future[Outcome | NoOutcome], Key] = {}
        for key, job in jobs:
            running[self._threads.submit(self.judge, job)] = key
            # Few jobs are held at a time, so memory does not grow with the class.
            full = len(running) >= 4 * self._size
            for done in wait(running, None if full else 0, FIRST_COMPLETED).done:
                yield running.pop(done), done.result()
        for done in as_completed(running):
            yield running[done], done.result()

    def judge(self, job: Job) -> Outcome | NoOutcome:
        """What the machine has disturbed is tried again from the start."""
        result = self._try(job)
        for pause in _PAUSES:
            if isinstance(result, NoOutcome) and not self._closed:
                time.sleep(pause)
                result = self._try(job)
        return result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed = True
            if self._fork_server:
                with suppress(psutil.Error):
                    self._fork_server.kill()
                self._fork_server.wait()
            for judge in self._judges:
                judge.kill()
        self._threads.shutdown()
        for judge in self._judges:
            judge.close()
        if self._launcher.fork_server:
            self._launcher.fork_server.close()
        if self._scratch:
            self._scratch.close()

    def _try(self, job: Job) -> Outcome | NoOutcome:
        try:
            scratch_root = self._scratch_root()
        except OSError:
            return NoOutcome(Message("judge.no_room"))
        try:
            judge = self._free_judge()
        except (EOFError, OSError):
            return NoOutcome(Message("judge.no_start"))
        try:
            judge.connection.send((job, scratch_root))
            result: Outcome | NoOutcome = judge.connection.recv()
        except (EOFError, OSError):
            judge.kill()
            return NoOutcome(Message("judge.judge_ended"))
        self._idle.append(judge)
        return result

    def _scratch_root(self) -> Path:
        with self._lock:
            if self._scratch is None or not self._scratch.path.is_dir():
                self._scratch = ScratchRoot()
            return self._scratch.path

    def _free_judge(self) -> Peer:
        with self._lock:
            if self._closed:
                raise EOFError
            while self._idle:
                # An idle judge says nothing, so whatever can be read is its end.
                if not (judge := self._idle.pop()).connection.poll():
                    return judge
            if self._fork_server and self._fork_server.poll() is not None:
                self._start_fork_server()
        self._judges.append(judge := self._launcher.launch("judge"))
        return judge

    def _start_fork_server(self) -> None:
        if self._launcher.fork_server:
            self._launcher.fork_server.close()
        requests, self._fork_server = start_fork_server(_ENTRY)
        self._launcher = Launcher(_ENTRY, requests)
