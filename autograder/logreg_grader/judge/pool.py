"""A pool of judge processes, one for each core, fed with jobs from the main process."""

import os
import pickle
import queue
import socket
import subprocess
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from typing import TypeVar

from logreg_grader.errors import Refusal
from logreg_grader.judge.job import Job, NoOutcome, Outcome
from logreg_grader.model import Message
from logreg_grader.sandbox import confine
from logreg_grader.sandbox.launch import Peer, launch, start_fork_server

Key = TypeVar("Key")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class JudgePool:
    def __init__(self, trusted: bool, size: int | None = None) -> None:
        """Starts the fork_server at once, so that it loads while the main process does."""
        if not trusted and (obstacle := confine.obstacle()):
            raise Refusal(
                f"This system cannot confine student code: {obstacle}. Grade on a recent Linux "
                "(a virtual machine or WSL 2 will do). Or, if you would run these submissions as "
                "your own code, pass --trusted; for nbgrader's commands, set c.Logreg.trusted = "
                "True in nbgrader_config.py."
            )
        self._size = size or min(usable_cores(), 8)
        self._fork_server: socket.socket | None = None
        self._fork_server_process: subprocess.Popen[bytes] | None = None
        if not trusted:
            self._fork_server, self._fork_server_process = start_fork_server()
        self._threads = ThreadPoolExecutor(self._size)
        self._judges: list[Peer] = []
        self._idle: queue.SimpleQueue[Peer] = queue.SimpleQueue()

    def judge_all(
        self, jobs: Iterable[tuple[Key, Job]]
    ) -> Iterator[tuple[Key, Outcome | NoOutcome]]:
        """Each ticket with its outcome, or with the reason that there is none, as they finish."""
        running: dict[Future[Outcome | NoOutcome], Key] = {}
        for ticket, job in jobs:
            running[self._threads.submit(self.judge, job)] = ticket
            # Few jobs are held at a time, so memory does not grow with the class.
            full = len(running) >= 4 * self._size
            for done in wait(running, None if full else 0, FIRST_COMPLETED).done:
                yield running.pop(done), done.result()
        for done in as_completed(running):
            yield running[done], done.result()

    def judge(self, job: Job) -> Outcome | NoOutcome:
        try:
            try:
                judge = self._idle.get_nowait()
            except queue.Empty:
                self._judges.append(judge := launch("judge", self._fork_server))
            judge.channel.send(pickle.dumps(job))
            result: Outcome | NoOutcome = pickle.loads(judge.channel.receive())
        except (EOFError, OSError):
            return NoOutcome(
                Message("stored.sentence", ("the process that runs the tests ended unexpectedly",))
            )
        self._idle.put(judge)
        return result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._fork_server and self._fork_server_process:
            self._fork_server_process.kill()
            self._fork_server_process.wait()
        for judge in self._judges:
            judge.kill()
        self._threads.shutdown()
        for judge in self._judges:
            judge.close()
        if self._fork_server:
            self._fork_server.close()
