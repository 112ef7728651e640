"""The entry point of every helper process: the fork server, a judge or a student's process."""

import gc
import os
import socket
import sys
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection

from logreg_grader.judge.serve import serve_judge
from logreg_grader.judge.warm_up import warm_up
from logreg_grader.sandbox import confine
from logreg_grader.sandbox.fork_server import ForkServer
from logreg_grader.sandbox.launch import Launcher
from logreg_grader.sandbox.worker import Worker


def main() -> None:
    program, descriptor, parent = sys.argv[1:]
    end = socket.socket(fileno=int(descriptor))
    end.set_inheritable(False)
    if program == "fork_server":
        confine.die_with(int(parent))
        worker = Worker()
        warm_up(worker)
        ForkServer(end, partial(_run, worker)).serve()
    else:
        gc.enable()
        _run(Worker(), program, Connection(end.detach()), None)


def _run(
    worker: Worker, program: str, connection: Connection, fork_server: socket.socket | None
) -> None:
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        connection.send_bytes(str(os.getpid()).encode())
        if program == "judge":
            serve_judge(connection, Launcher(__name__, fork_server))
        else:
            if fork_server:
                fork_server.close()
            worker.serve(connection, confined=fork_server is not None)
