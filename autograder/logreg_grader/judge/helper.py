"""The entry point of every helper process: the fork server, a judge or a student's process."""

import gc
import os
import socket
import sys
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection

from logreg_grader.judge.serve import serve_judge
from logreg_grader.sandbox import confine
from logreg_grader.sandbox.fork_server import serve_forks
from logreg_grader.sandbox.launch import Launcher
from logreg_grader.sandbox.worker import Worker


def main() -> None:
    program, descriptor, parent = sys.argv[1:]
    end = socket.socket(fileno=int(descriptor))
    end.set_inheritable(False)
    if program == "fork_server":
        confine.die_with(int(parent))
        worker = Worker()
        _warm_up()
        serve_forks(end, partial(_run, worker))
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


def _warm_up() -> None:
    """Do once what the libraries would otherwise do on first use in every process."""
    import matplotlib.pyplot  # noqa: F401
    import pandas as pd
    from sklearn import (  # noqa: F401
        compose,
        dummy,
        feature_selection,
        impute,
        metrics,
        model_selection,
        multiclass,
        pipeline,
        preprocessing,
    )
    from sklearn.linear_model import LogisticRegression

    from labkit import plots  # noqa: F401

    X, y = [[float(row)] for row in range(12)], [0, 1, 2] * 4
    for model in (multiclass.OneVsRestClassifier(LogisticRegression()), dummy.DummyClassifier()):
        steps = pipeline.make_pipeline(preprocessing.StandardScaler(), model)
        model_selection.cross_val_score(steps, X, y, cv=2, scoring="neg_log_loss")
    metrics.confusion_matrix(y, y)
    columns = compose.make_column_transformer(
        (impute.SimpleImputer(), ["size"]), (preprocessing.OneHotEncoder(), ["kind"])
    )
    columns.fit_transform(pd.DataFrame({"size": [1, None], "kind": ["a", "b"]}))
    confine.system_call_filter()
