"""`make bench`: how fast notebooks run, checks answer and classes are graded, beside stock nbgrader."""

import compileall
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import nbclient
import nbformat
import psutil
from labkit.exercises import catalogue
from threadpoolctl import threadpool_limits

from devtools import stock
from devtools.bank import bank
from devtools.demo import LOGREG
from devtools.references import assignments, notebook_with
from devtools.sample_class import write_class
from labkit.checking.attempt import attempt, quietly
from logreg_grader.bundled_files import LABKIT, PACKAGE
from logreg_grader.files import MB
from logreg_grader.judge.pool import usable_cores

SEED = 2027


@dataclass
class Run:
    seconds: float
    # Processor time in the students' own cells and functions.
    floor: float
    peak_mb: float


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def grade(submissions: Path, course: Path, watch_memory: bool = False) -> Run:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [LOGREG, "grade", submissions, "--course", course], stdout=subprocess.PIPE
    )
    while watch_memory and process.poll() is None:
        with suppress(psutil.Error):
            everything = [process, *process.children(recursive=True)]
            peak = max(peak, sum(p.memory_full_info().pss for p in everything))
        time.sleep(1)
    floor = re.search(rb"own code took ([\d.]+) s", process.communicate()[0])
    assert floor
    return Run(time.perf_counter() - start, float(floor[1]), peak / MB)


def notebooks(_folder: Path) -> None:
    os.environ.update(stock.ENVIRONMENT)
    for assignment in assignments():
        client = nbclient.NotebookClient(nbformat.reads(assignment.content.decode(), as_version=4))
        print(f"{assignment.name}, solved, top to bottom: {timed(client.execute):.1f} s")


def checks(_folder: Path) -> None:
    totals, extras = [], []
    with threadpool_limits(1), quietly():
        for answer in bank():
            exercise, names = (
                catalogue()[answer.function],
                notebook_with(answer.function, answer.code),
            )
            calls = [
                partial(attempt, exercise, names[exercise.name], c.arguments, c.then)
                for c in exercise.cases
            ]
            own = sum(map(timed, calls))
            totals.append(timed(partial(exec, f"check({exercise.name!r})", names)))
            if answer.verdict == "right":
                extras.append(totals[-1] - own)
    totals.sort()
    print(
        f"check, over the bank: median {totals[len(totals) // 2]:.3f} s, slowest {totals[-1]:.2f} s; "
        f"on right answers at most {max(extras):.3f} s beyond the answer's own time"
    )


def scaling(folder: Path) -> None:
    for size in (1, 30, 300):
        submissions, course = folder / f"class-{size}", folder / f"course-{size}"
        write_class(submissions, size, SEED + size)
        first, again = grade(submissions, course, watch_memory=True), grade(submissions, course)
        export = timed(partial(subprocess.check_output, [LOGREG, "export", "--course", course]))
        floor = first.floor / min(usable_cores(), 3 * size)
        print(
            f"{size} students: {first.seconds:.1f} s, floor {floor:.1f} s, ours "
            f"{1 - floor / first.seconds:.0%}, all processes {first.peak_mb:.0f} MB; "
            f"unchanged rerun {again.seconds:.1f} s; export {export:.1f} s"
        )


def versus(folder: Path) -> None:
    write_class(submissions := folder / "class", 30, SEED)
    runs = sorted(
        (grade(submissions, folder / f"ours-{n}") for n in range(3)), key=lambda r: r.seconds
    )
    ours, floor = runs[1].seconds, runs[1].floor / usable_cores()
    print(
        f"logreg grade, median of 3: {ours:.1f} s, floor {floor:.1f} s, ours {1 - floor / ours:.0%}"
    )
    for processes in (1, 2):
        course = folder / f"stock-{processes}"
        stock.prepare(course)
        shutil.copytree(submissions, course / "submitted")
        seconds = timed(partial(_grade_with_stock, course, processes))
        theirs, own = stock.scores(course), stock.scores(folder / "ours-0")
        higher = sum(own[key] > theirs[key] for key in own)
        lower = [key for key in own if own[key] < theirs[key]]
        print(
            f"stock nbgrader, {processes} at a time: {seconds:.0f} s, {seconds / ours:.1f} times ours; "
            f"of {len(own)} marks ours are higher in {higher} and lower in {len(lower)}",
            *lower,
        )


def _grade_with_stock(course: Path, processes: int) -> None:
    def share(students: str) -> None:
        for command in ("autograde", "generate_feedback"):
            for assignment in assignments():
                stock.nbgrader(course, command, assignment.name, "--student", students)

    with ThreadPoolExecutor(processes) as pool:
        list(pool.map(share, ["*"] if processes == 1 else ["*[02468]", "*[13579]"]))


def main(folder: Path, parts: list[str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for package in (LABKIT, PACKAGE):
        compileall.compile_dir(package, quiet=1)
    print(f"{usable_cores()} cores, Python {sys.version.split()[0]}")
    for part in (notebooks, checks, scaling, versus):
        if not parts or part.__name__ in parts:
            part(folder.resolve())
            sys.stdout.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
