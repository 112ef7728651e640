"""`logreg mark`."""

import errno
import gc
import shlex
from contextlib import suppress
from importlib import import_module
from socket import socket
from threading import Thread
from typing import Annotated

import typer

from logreg_grader.commands import CourseOption
from logreg_grader.errors import Refusal


def mark(
    course: CourseOption,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Default: the same as last time, or any free one."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the addresses.")
    ] = False,
    new_addresses: Annotated[
        bool, typer.Option("--new-addresses", help="Make all earlier addresses stop working.")
    ] = False,
) -> None:
    """Open a page for marking written answers, one question at a time across the class."""
    import asyncio
    import webbrowser

    from filelock import FileLock, Timeout

    from logreg_grader.course import open_course
    from logreg_grader.marking.access import Access, new_token
    from logreg_grader.marking.desk import Desk
    from logreg_grader.marking.server import serve
    from logreg_grader.store.deliveries import due_notebooks

    gc.enable()
    with open_course(course, create=False) as opened:
        if not opened.read(due_notebooks):
            raise Refusal(f"Nothing has been graded in {course} yet. Run `logreg grade` first.")
        access = Access() if new_addresses else Access.load(course)
        desk = Desk(opened, access)
    # One server deals all the answers, so that no two markers get the same one.
    lock = FileLock(course / ".logreg-marking.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        running = Access.load(course)
        raise Refusal(
            f"This course is already open for marking at {running.address(running.instructor)}"
        ) from None
    sockets = _listen(port, usual=access.port)
    access.port = sockets[0].getsockname()[1]
    access.save(course)
    print(
        f"Mark at      {access.address(access.instructor)}\n"
        f"Assistants:  {access.address(access.assistant)}\n"
        "Each mark is saved as you give it. Ctrl+C stops the page.",
        flush=True,
    )
    ticket = "" if no_browser else new_token()
    if ticket:
        entrance = f"http://127.0.0.1:{access.port}/enter?ticket={ticket}"
        Thread(target=webbrowser.open, args=[entrance], daemon=True).start()
    # It loads while the marker chooses a question.
    Thread(target=import_module, args=["sklearn.feature_extraction.text"], daemon=True).start()
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(sockets, desk, access, ticket))
    print(f"\nTo bring the reports up to date: logreg export --course {shlex.quote(str(course))}")


def _listen(port: int | None, usual: int) -> list[socket]:
    from tornado.netutil import bind_sockets

    try:
        return bind_sockets(usual if port is None else port, "127.0.0.1")
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return bind_sockets(0, "127.0.0.1")
        raise Refusal(f"Port {port} cannot be used: {error.strerror}. Choose another.") from error
