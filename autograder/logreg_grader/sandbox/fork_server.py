"""Forking a warm process on request, and reporting how each child ended.

All that it is ever told is which program to run, so a student's process inherits no secret.
"""

import contextlib
import gc
import os
import select
import socket
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection

from logreg_grader.sandbox import confine


def serve_forks(
    requests: socket.socket, run: Callable[[str, Connection, socket.socket], None]
) -> None:
    """Each child calls `run` with its program, its connection, and a socket to ask for more."""
    # Keeps the collector from touching, and so copying, the pages that children share.
    gc.freeze()
    gc.enable()
    own_pid = os.getpid()
    from_children, to_us = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    # By the descriptor that becomes readable when the child ends.
    children: dict[int, tuple[int, Connection]] = {}
    while True:
        sources: list[socket.socket | int] = [requests, from_children, *children]
        for source in select.select(sources, [], [])[0]:
            if isinstance(source, int):
                os.close(source)
                _report_end(*children.pop(source))
                continue
            program, ends, _, _ = socket.recv_fds(source, 16, 2)
            if not program:
                return
            connection, obituary = Connection(ends[0]), Connection(ends[1], readable=False)
            if pid := os.fork():
                connection.close()
                children[os.pidfd_open(pid)] = pid, obituary
                continue
            try:
                for inherited in (requests, from_children, obituary):
                    inherited.close()
                for descriptor, (_, other) in children.items():
                    os.close(descriptor)
                    other.close()
                confine.die_with(own_pid)
                run(program.decode(), connection, to_us)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(0)


def _report_end(pid: int, obituary: Connection) -> None:
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with obituary, contextlib.suppress(BrokenPipeError):
        obituary.send_bytes(str(code).encode())
