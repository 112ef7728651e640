"""A judge process: one notebook after another."""

import os
import signal
import sys
import traceback
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path

from logreg_grader.judge.bridge import Bridge
from logreg_grader.judge.cells import as_notebook
from logreg_grader.judge.examiner import Examiner
from logreg_grader.judge.job import Job, NoOutcome, Outcome
from logreg_grader.judge.libraries import prepare_libraries
from logreg_grader.model import Message
from logreg_grader.sandbox.launch import Launcher
from logreg_grader.sandbox.stops import Disturbed


def serve_judge(connection: Connection, launcher: Launcher) -> None:
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    # An interruption must not pass for a test's own error.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Tests import from the source folder, where nothing may be left.
    sys.dont_write_bytecode = True
    prepare_libraries()
    while True:
        job, scratch_root = connection.recv()
        connection.send(_examine(job, launcher, scratch_root))


def _examine(job: Job, launcher: Launcher, scratch_root: Path) -> Outcome | NoOutcome:
    try:
        with (
            closing(Bridge(job, launcher, scratch_root)) as bridge,
            as_notebook(job.folder, bridge.names),
        ):
            return Examiner(job, bridge).examine()
    except Disturbed as disturbed:
        return NoOutcome(Message(f"judge.{disturbed.cause}"))
    except Exception:
        # Its words may be those of the student's process, and the reason reaches the student.
        traceback.print_exc(file=sys.__stderr__)
        return NoOutcome(Message("judge.fault"))
