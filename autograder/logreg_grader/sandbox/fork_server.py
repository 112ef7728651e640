"""Forking a warm process on request, and reporting how each child ended.

All that it is ever told is which program to run, so a student's process inherits no secret.
"""

import contextlib
import gc
import os
import select
import signal
import socket
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from logreg_grader.sandbox import confine

Run = Callable[[str, Connection, socket.socket], None]


class ForkServer:
    def __init__(self, requests: socket.socket, run: Run) -> None:
        """Each child calls `run` with its program, its connection, and a socket to ask for more."""
        self._requests, self._run = requests, run
        self._from_children, self._to_us = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        # By the descriptor that becomes readable when the child ends.
        self._children: dict[int, tuple[int, Connection]] = {}

    def serve(self) -> None:
        # Keeps the collector from touching, and so copying, the pages that children share.
        gc.freeze()
        gc.enable()
        while True:
            # The writing end of a pipe counts as readable once nobody is left to read from it.
            awaited = {end: pid for pid, end in self._children.values() if not end.closed}
            sources: list[Any] = [*awaited, *self._children, self._requests, self._from_children]
            source = select.select(sources, [], [])[0][0]
            if source in awaited:
                os.kill(awaited[source], signal.SIGKILL)
                source.close()
            elif source in self._children:
                self._report_end(source)
            else:
                program, ends, _, _ = socket.recv_fds(source, 16, 2)
                if not program:
                    return
                self._fork(program.decode(), Connection(ends[0]), Connection(ends[1]))

    def _fork(self, program: str, connection: Connection, obituary: Connection) -> None:
        own_pid = os.getpid()
        if pid := os.fork():
            connection.close()
            self._children[os.pidfd_open(pid)] = pid, obituary
            return
        try:
            for inherited in (self._requests, self._from_children, obituary):
                inherited.close()
            for descriptor, (_, other) in self._children.items():
                os.close(descriptor)
                other.close()
            confine.die_with(own_pid)
            self._run(program, connection, self._to_us)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(0)

    def _report_end(self, descriptor: int) -> None:
        os.close(descriptor)
        pid, obituary = self._children.pop(descriptor)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with obituary, contextlib.suppress(OSError):
            obituary.send_bytes(str(code).encode())
