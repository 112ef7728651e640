"""`make bench`: how fast notebooks run, checks answer and classes are graded, beside stock nbgrader."""

import compileall
import copy
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import nbclient
import psutil
from threadpoolctl import threadpool_limits

from devtools import bench_marking, stock
from devtools.bank import bank
from devtools.demo import LOGREG
from devtools.references import assignments, notebook_with
from devtools.sample_class import write_class
from labkit.checking.attempt import quietly
from labkit.checking.calls import Checker
from labkit.checking.compare import Trial
from logreg_grader.bundled_files import LABKIT, PACKAGE
from logreg_grader.files import MB
from logreg_grader.judge.pool import usable_cores

SEED = 2027


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def logreg(*arguments: str | Path) -> float:
    return timed(partial(subprocess.check_output, [LOGREG, *arguments]))


def grade_watching_memory(submissions: Path, course: Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all processes together."""
    command: list[str | Path] = [LOGREG, "grade", submissions, "--course", course]
    start, peak, process = time.perf_counter(), 0, psutil.Popen(command, stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            if status := process.wait(1):
                raise subprocess.CalledProcessError(status, command)
            return time.perf_counter() - start, peak / MB
        with suppress(psutil.Error):
            everything = [process, *process.children(recursive=True)]
            peak = max(peak, sum(p.memory_full_info().pss for p in everything))


def notebooks(folder: Path) -> None:
    os.environ.update(stock.ENVIRONMENT)
    for assignment in assignments():
        client = nbclient.NotebookClient(copy.deepcopy(assignment.solved))
        solved = timed(partial(client.execute, cwd=assignment.folder))
        path = folder / f"{assignment.name}.ipynb"
        handout = logreg("handout", path, "--notebook", assignment.name)
        print(
            f"{assignment.name}: solved, top to bottom, {solved:.1f} s; as one file, "
            f"{path.stat().st_size / 1000:.0f} kB, written in {handout:.1f} s"
        )


def checks(_folder: Path) -> None:
    totals, extras = [], {"right": [0.0], "wrong": [0.0]}
    with threadpool_limits(1), quietly():
        for answer in bank():
            names = notebook_with(answer.function, answer.code)
            exercise = Checker.of(names).exercise(answer.function)
            totals.append(timed(partial(exec, f"check({exercise.name!r})", names)))
            function = names[exercise.name]
            own = sum(timed(partial(Trial.run, exercise, c, function)) for c in exercise.cases)
            extras[answer.verdict].append(totals[-1] - own)
    print(
        f"check, over the bank: median {statistics.median(totals):.3f} s, slowest {max(totals):.2f} s"
    )
    for verdict, seconds in extras.items():
        print(
            f"  beyond a {verdict} answer's own time: at most {max(seconds):.3f} s; "
            f"{sum(s > 0.2 for s in seconds)} of {len(seconds) - 1} above 0.2 s"
        )


def scaling(folder: Path) -> None:
    for size in (1, 30, 300):
        submissions, course = folder / f"class-{size}", folder / f"course-{size}"
        write_class(submissions, size, SEED + size)
        seconds, memory = grade_watching_memory(submissions, course)
        again = logreg("grade", submissions, "--course", course)
        print(
            f"{size} students: {seconds:.1f} s, {memory:.0f} MB; again with nothing changed, "
            f"{again:.1f} s; export, {logreg('export', '--course', course):.1f} s"
        )


def versus(folder: Path) -> None:
    write_class(submissions := folder / "class", 30, SEED)
    ours = statistics.median(
        logreg("grade", submissions, "--course", folder / f"ours-{n}") for n in range(3)
    )
    print(f"logreg grade, 30 students, median of 3: {ours:.1f} s", flush=True)
    stock.prepare(course := folder / "stock")
    shutil.copytree(submissions, course / "submitted")
    seconds = sum(
        timed(partial(stock.nbgrader, course, command, assignment.name))
        for command in ("autograde", "generate_feedback")
        for assignment in assignments()
    )
    theirs, own = stock.scores(course), stock.scores(folder / "ours-0")
    higher = sum(own[key] > theirs[key] for key in own)
    lower = [key for key in own if own[key] < theirs[key]]
    print(
        f"stock nbgrader: {seconds:.0f} s, {seconds / ours:.1f} times ours; "
        f"of {len(own)} marks ours are higher in {higher} and lower in {len(lower)}",
        *lower,
    )


def marking(folder: Path) -> None:
    bench_marking.main(folder / "marking")


def main(folder: Path, parts: list[str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for package in (LABKIT, PACKAGE):
        compileall.compile_dir(package, quiet=1)
    print(f"{usable_cores()} cores, Python {sys.version.split()[0]}")
    for part in (notebooks, checks, scaling, marking, versus):
        if not parts or part.__name__ in parts:
            part(folder.resolve())
            sys.stdout.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
