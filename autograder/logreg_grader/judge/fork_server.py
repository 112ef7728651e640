"""The entry point of every helper process.

As a fork_server it loads the libraries once and forks a judge or a student process on request. All it
is ever told is which of the two, so a student's process inherits no secret.
"""

import gc
import os
import select
import signal
import socket
import sys
import traceback

from logreg_grader.judge.examiner import serve_judge
from logreg_grader.sandbox import confine
from logreg_grader.sandbox.channel import Channel
from logreg_grader.sandbox.worker import Worker


def _warm_up() -> None:
    """Do once what the libraries would otherwise do on first use in every process."""
    import matplotlib.pyplot  # noqa: F401
    from sklearn import dummy, metrics, model_selection, multiclass, pipeline, preprocessing
    from sklearn.linear_model import LogisticRegression

    from labkit import plots  # noqa: F401

    X, y = [[float(row)] for row in range(12)], [0, 1, 2] * 4
    for model in (multiclass.OneVsRestClassifier(LogisticRegression()), dummy.DummyClassifier()):
        steps = pipeline.make_pipeline(preprocessing.StandardScaler(), model)
        model_selection.cross_val_score(steps, X, y, cv=2, scoring="neg_log_loss")
    metrics.confusion_matrix(y, y)
    confine.system_call_filter()


def _serve(role: str, channel: Channel, worker: Worker, fork_server: socket.socket | None) -> None:
    channel.send(str(os.getpid()).encode())
    try:
        if role == "judge":
            serve_judge(channel, fork_server)
        else:
            if fork_server:
                fork_server.close()
            worker.serve(channel, confined=fork_server is not None)
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        pass


def _fork_server(requests: socket.socket, grader: int) -> None:
    confine.die_with(grader)
    worker, own_pid = Worker(), os.getpid()
    _warm_up()
    # Keeps the collector from touching, and so copying, the pages that children share.
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Judges ask for student processes through a socket of their own.
    from_judges, to_fork_server = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    while True:
        for source in select.select([requests, from_judges], [], [])[0]:
            role, pipes, _, _ = socket.recv_fds(source, 16, 2)
            if not role:
                return
            if os.fork() == 0:
                try:
                    requests.close()
                    from_judges.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    confine.die_with(own_pid)
                    _serve(role.decode(), Channel(*pipes), worker, to_fork_server)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(0)
            for pipe in pipes:
                os.close(pipe)


def main() -> None:
    role, *numbers = sys.argv[1:]
    if role == "fork_server":
        _fork_server(socket.socket(fileno=int(numbers[0])), int(numbers[1]))
        return
    gc.enable()
    channel = Channel(os.dup(0), os.dup(1))
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    _serve(role, channel, Worker(), None)
