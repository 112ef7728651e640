"""Starting judges and student processes: forked from a warm fork server, or from scratch."""

import contextlib
import os
import socket
import subprocess
import sys
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal

import psutil

Program = Literal["judge", "student"]

_SETTINGS = {
    "JOBLIB_MULTIPROCESSING": "0",
    # Otherwise each thread reserves 64 MB of address space, which counts as memory.
    "MALLOC_ARENA_MAX": "1",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


@dataclass
class Peer:
    connection: Connection
    process: psutil.Process
    # Where the fork server reports the exit code. A process started from scratch has none.
    obituary: Connection | None

    def exit_code(self) -> int:
        """Waits for the process to end. A signal is a negative number."""
        return int(self.obituary.recv_bytes() if self.obituary else self.process.wait() or 0)

    def kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            # Only unconfined code can have children.
            for child in [] if self.obituary else self.process.children(recursive=True):
                child.kill()
        with contextlib.suppress(psutil.Error):
            self.process.kill()

    def close(self) -> None:
        self.kill()
        self.connection.close()
        if self.obituary:
            self.obituary.close()
        else:
            self.process.wait()


@dataclass(frozen=True)
class Launcher:
    # The module whose `main` every helper process runs.
    entry: str
    # Without one, each process is a new interpreter, which needs no fork.
    fork_server: socket.socket | None = None

    def launch(self, program: Program) -> Peer:
        """Raises OSError or EOFError if the machine will not have it."""
        ours, theirs = socket.socketpair()
        connection, obituary, spawned = Connection(ours.detach()), None, None
        with theirs:
            if self.fork_server:
                reading, writing = os.pipe()
                obituary = Connection(reading, writable=False)
                with Connection(writing, readable=False):
                    socket.send_fds(
                        self.fork_server, [program.encode()], [theirs.fileno(), writing]
                    )
            else:
                environment = {**os.environ, **_SETTINGS}
                environment.pop("NBGRADER_EXECUTION", None)
                spawned = _spawn(self.entry, program, theirs, env=environment)
        # Its first message comes before any student code has run, and says that it is ready.
        pid = int(connection.recv_bytes())
        try:
            return Peer(connection, spawned or psutil.Process(pid), obituary)
        except psutil.NoSuchProcess:
            raise EOFError from None


def start_fork_server(entry: str) -> tuple[socket.socket, psutil.Popen]:
    """A process that has the libraries loaded, and none of the instructor's files or variables."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    environment = {
        **_SETTINGS,
        # Where matplotlib keeps its list of fonts, which is slow to rebuild.
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
        **{name: os.environ[name] for name in ["LD_LIBRARY_PATH", "TMPDIR"] if name in os.environ},
    }
    with theirs:
        return ours, _spawn(
            entry, "fork_server", theirs, env=environment, cwd="/", start_new_session=True
        )


def _spawn(entry: str, program: str, end: socket.socket, **options: Any) -> psutil.Popen:
    # Imports make many objects and no garbage, so the collector waits until they are done.
    code = f"import gc; gc.disable(); from {entry} import main; main()"
    if os.name == "posix":
        options["pass_fds"] = [end.fileno()]
    else:
        end.set_inheritable(True)
        options["close_fds"] = False
    return psutil.Popen(
        # -P keeps the current folder, which may hold submissions, off the import path.
        [sys.executable, "-P", "-c", code, program, str(end.fileno()), str(os.getpid())],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        **options,
    )
