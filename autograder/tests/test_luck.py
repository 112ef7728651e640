"""A mark never depends on the machine. Signals go only to processes that the test's own pool started."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from logreg_grader.judge.job import NoOutcome
from logreg_grader.judge.pool import JudgePool
from logreg_grader.sandbox import confine
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.scratch import ScratchRoot
from tiny import POINTS, Tiny, answer, function, graded

pytestmark = pytest.mark.skipif(confine.obstacle() is not None, reason="needs the fork server")

FULL = {"test_f": POINTS, "test_g": POINTS}
# Says that it has begun, and goes on until it is told to finish.
WAITS = function(
    "f",
    """
    import os, time
    open("begun", "w").write(str(os.getpid()))
    while not os.path.exists("finish"):
        time.sleep(0.01)
    return x
    """,
)


def busy(seconds):
    return f"import time\nend = time.process_time() + {seconds}\nwhile time.process_time() < end: pass\n"


@pytest.fixture
def tiny(tmp_path):
    cells = [answer("f", function("f", "return x")), graded("test_f", "assert f(1) == 1")]
    cells += [answer("g", function("g", "return x")), graded("test_g", "assert g(1) == 1")]
    return Tiny(tmp_path, cells)


@pytest.fixture(scope="module")
def own_pool():
    with closing(JudgePool(trusted=False, size=1)) as pool:
        yield pool


def waiting_worker(pool, graded, seen):
    """The next process that reaches WAITS, with its folder. None once grading has ended."""
    while not graded.done():
        for path in pool._scratch.path.glob("*/begun") if pool._scratch else []:
            with suppress(OSError, ValueError, psutil.Error):
                if (worker := psutil.Process(int(path.read_text()))) not in seen:
                    assert worker.ppid() == pool._fork_server.pid
                    seen.append(worker)
                    return worker, path.parent
        time.sleep(0.01)
    return None


def processes(pool, worker):
    return {"worker": worker, "judge": pool._judges[-1].process, "fork server": pool._fork_server}


@pytest.mark.parametrize(
    ("victim", "how"),
    [
        ("worker", signal.SIGKILL),
        ("worker", signal.SIGTERM),
        ("worker", signal.SIGINT),
        ("judge", signal.SIGINT),
        ("fork server", signal.SIGKILL),
    ],
)
def test_a_killed_process_leads_to_another_try(victim, how, tiny, own_pool):
    with ThreadPoolExecutor() as thread:
        graded, seen = thread.submit(tiny.points, own_pool, f=WAITS), []
        worker, _ = waiting_worker(own_pool, graded, seen)
        processes(own_pool, worker)[victim].send_signal(how)
        _, folder = waiting_worker(own_pool, graded, seen)
        assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE
        (folder / "finish").touch()
    assert graded.result() == FULL


def test_killed_on_every_try_is_no_outcome(tiny, own_pool):
    with ThreadPoolExecutor() as thread:
        graded, seen = thread.submit(own_pool.judge, tiny.job(f=WAITS)), []
        while found := waiting_worker(own_pool, graded, seen):
            found[0].kill()
    assert (graded.result().reason.id, len(seen)) == ("judge.killed", 3)


@pytest.mark.parametrize("victims", [["worker"], ["judge"], ["worker", "judge", "fork server"]])
def test_a_pause_longer_than_the_limit_costs_nothing(victims, tiny, own_pool):
    with ThreadPoolExecutor() as thread:
        graded = thread.submit(tiny.points, own_pool, Limits(seconds=1.5), f=WAITS)
        worker, folder = waiting_worker(own_pool, graded, [])
        with ExitStack() as paused:
            for victim in victims:
                (process := processes(own_pool, worker)[victim]).suspend()
                paused.callback(process.resume)
            (folder / "finish").touch()
            time.sleep(2)
    assert graded.result() == FULL


def test_ten_busy_processes_change_no_mark(tiny, pool):
    in_thread = f"import threading\nt = threading.Thread(target=exec, args=[{busy(0.15)!r}, {{}}])\nt.start(), t.join()\n"
    answers = {
        "f": function("f", f"{busy(0.15)}{in_thread}return x"),
        "g": function("g", "while True: pass"),
    }
    idle = tiny.judge(pool, Limits(seconds=0.6), **answers)
    with ExitStack() as stack:
        for _ in range(10):
            rival = stack.enter_context(subprocess.Popen([sys.executable, "-c", busy(20)]))
            stack.callback(rival.kill)
        assert tiny.judge(pool, Limits(seconds=0.6), **answers) == idle
    assert [mark.status for mark in idle.values()] == ["passed", "timeout"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("import time\ntime.sleep(999)", "timeout"),
        ("import time\nwhile True: time.sleep(0.001)", "timeout"),
        ("import os\nos._exit(3)", "error"),
        ("import os\nos.abort()", "error"),
        ("import os, time\nos.closerange(3, 99)\ntime.sleep(999)", "timeout"),
        ("import ctypes\nctypes.string_at(0)", "error"),
    ],
)
def test_a_students_own_end_costs_that_exercise(body, status, tiny, pool):
    marks = tiny.judge(pool, Limits(seconds=0.5), f=function("f", body))
    assert [mark.status for mark in marks.values()] == [status, "passed"]


def test_a_result_that_sends_a_test_into_an_endless_loop_costs_that_test(tmp_path, pool):
    cells = [
        answer("n", "n = 1"),
        graded("loop", "for _ in range(n): pass"),
        graded("big", "[0] * n;"),
    ]
    marks = Tiny(tmp_path, cells).judge(pool, Limits(seconds=0.1), n="n = 10**12")
    assert [mark.status for mark in marks.values()] == ["timeout", "failed"]


@pytest.mark.parametrize(("threads", "points"), [(64, POINTS), (80, 0)])
def test_threads_up_to_the_cap(threads, points, tiny, pool):
    pooled = f"""
    import threading, numpy as np
    from concurrent.futures import ThreadPoolExecutor
    together = threading.Barrier({threads})
    def work(_):
        together.wait()
        return (np.ones((200, 200)) @ np.ones((200, 200))).sum()
    with ThreadPoolExecutor({threads}) as pool:
        try:
            list(pool.map(work, range({threads})))
        finally:
            together.abort()
    return x
    """
    assert tiny.points(pool, f=function("f", pooled))["test_f"] == points
    assert [c.id for c in tiny.outcome.concerns] == ([] if points else ["judge.lost_to_threads"])


def test_a_full_disk_is_no_outcome(tiny, pool):
    # Confined code cannot reach /dev/full, so it raises what a full disk would.
    full = function("f", "raise OSError(28, 'No space left on device')")
    assert pool.judge(tiny.job(f=full)).reason.id == "judge.no_room"


def test_a_temporary_folder_that_cannot_be_used_is_no_outcome(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with closing(JudgePool(trusted=True)) as pool:
        assert isinstance(pool.judge(tiny.job()), NoOutcome)


def test_a_killed_graders_folder_is_cleared_and_a_living_ones_is_not(tmp_path, monkeypatch):
    dies = "import os; from logreg_grader.sandbox.scratch import *; root = ScratchRoot(); new_folder(root.path, {'a': b''}); os._exit(0)"
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with closing(ScratchRoot()) as living:
        subprocess.run([sys.executable, "-c", dies], env={**os.environ, "TMPDIR": str(tmp_path)})
        assert len(list(tmp_path.iterdir())) == 2
        ScratchRoot().close()
        assert list(tmp_path.iterdir()) == [living.path]
