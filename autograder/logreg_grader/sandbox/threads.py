"""Letting a student's process start its threads, and no more.

The kernel caps address space, of which a thread reserves far more than it uses. So the cap grows
with each one.
"""

import threading
from collections.abc import Callable

from logreg_grader.files import MB
from logreg_grader.sandbox.limits import MAX_THREADS

_STACK = 8 * MB
# Its stack, and a buffer in each of NumPy's and SciPy's linear algebra libraries.
ROOM_FOR_THREAD = _STACK + 2 * 33 * MB
# The main thread, and one for a library's housekeeping, such as tqdm's.
MOST_ALIVE = MAX_THREADS + 2


class TooManyThreads(RuntimeError):
    pass


def cap_threads(make_room: Callable[[int], None]) -> None:
    """`make_room` is told how many bytes the threads now need."""
    threading.stack_size(_STACK)
    start, most = threading.Thread.start, 0

    def counted_start(self: threading.Thread) -> None:
        nonlocal most
        if (alive := threading.active_count()) >= MOST_ALIVE:
            raise TooManyThreads(f"at most {MAX_THREADS} threads can run during grading")
        if alive > most:
            most = alive
            make_room(most * ROOM_FOR_THREAD)
        start(self)

    threading.Thread.start = counted_start  # type: ignore[method-assign]
