"""Starting judges and student processes: forked from a warm fork_server, or from scratch."""

import contextlib
import os
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import psutil

from logreg_grader.sandbox.channel import Channel

Role = Literal["judge", "student"]

# Imports make many objects and no garbage, so the collector waits until they are done.
_ENTRY = "import gc; gc.disable(); from logreg_grader.judge.fork_server import main; main()"
# -P keeps the current folder, which may hold submissions, off the import path.
_COMMAND = [sys.executable, "-P", "-c", _ENTRY]
_SETTINGS = {
    "JOBLIB_MULTIPROCESSING": "0",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


@dataclass
class Peer:
    channel: Channel
    process: psutil.Process
    spawned: bool = False

    def kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            # Only unconfined code can have children.
            for child in self.process.children(recursive=True) if self.spawned else []:
                child.kill()
        with contextlib.suppress(psutil.Error):
            self.process.kill()

    def close(self) -> None:
        self.kill()
        self.channel.close()
        if self.spawned:
            self.process.wait()


def start_fork_server() -> tuple[socket.socket, "subprocess.Popen[bytes]"]:
    """A process that has the libraries loaded, and none of the instructor's files or variables."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    environment = {
        **_SETTINGS,
        # Where matplotlib keeps its list of fonts, which is slow to rebuild.
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
        **{name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
    }
    with theirs:
        process = subprocess.Popen(
            [*_COMMAND, "fork_server", str(theirs.fileno()), str(os.getpid())],
            pass_fds=[theirs.fileno()],
            env=environment,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
    return ours, process


def launch(role: Role, fork_server: socket.socket | None) -> Peer:
    """Without a fork_server the process is a new interpreter, which needs no fork."""
    their_read, our_write = os.pipe()
    our_read, their_write = os.pipe()
    channel = Channel(our_read, our_write)
    spawned: Any = None
    try:
        if fork_server:
            socket.send_fds(fork_server, [role.encode()], [their_read, their_write])
        else:
            environment = {**os.environ, **_SETTINGS}
            environment.pop("NBGRADER_EXECUTION", None)
            spawned = psutil.Popen(
                [*_COMMAND, role], stdin=their_read, stdout=their_write, env=environment
            )
    finally:
        os.close(their_read)
        os.close(their_write)
    # Its first message comes before any student code has run, and says that it is ready.
    pid = int(channel.receive())
    return Peer(channel, spawned or psutil.Process(pid), spawned=not fork_server)
