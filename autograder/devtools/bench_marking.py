"""What one written answer costs its marker, on the marking page and in the formgrader."""

import os
import random
import re
import statistics
import subprocess
import time
from pathlib import Path

from nbgrader.api import Gradebook

from devtools import stock
from devtools.chromium import chromium, jupyter
from devtools.demo import LOGREG
from devtools.marking_page import marking_server, press, sign_in
from devtools.references import assignments
from devtools.sample_class import blank, hand_in, solved
from devtools.written import type_in, written_answers
from logreg_grader.course import Course

SEED, ANSWERS_TIMED, FORMGRADER_ANSWERS = 2027, 100, 10

# From the Enter key to the first frame that is drawn with the next answer.
_STOPWATCH = """() => {
  window.waits = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const stop = () => setTimeout(() => waits.push(performance.now() - pressed));
  new MutationObserver(() => requestAnimationFrame(stop)).observe(answer, { childList: true });
}"""


def graded_class(folder: Path, size: int, with_code: bool) -> Path:
    """The first notebook. Each written answer is four sentences drawn from the demo's."""
    assignment, chance = assignments()[0], random.Random(SEED)
    for number in range(size):
        notebook = solved(assignment) if with_code else blank(assignment)
        for exercise in assignment.exercises:
            if texts := written_answers().get(exercise.name):
                sentences = [part for text in texts for part in re.split(r"(?<=\.) ", text)]
                type_in(notebook["cells"][exercise.slot], " ".join(chance.sample(sentences, 4)))
        hand_in(folder / "class", f"sample-{number:04}", assignment.name, notebook)
    subprocess.check_output([LOGREG, "grade", folder / "class", "--course", folder / "course"])
    return folder / "course"


def fewest_keys(earned: list[bool]) -> list[str]:
    ticks = [str(number) for number, has in enumerate(earned, 1) if has]
    unticks = [str(number) for number, has in enumerate(earned, 1) if not has]
    return [*min(ticks or ["0"], ["f", *unticks], key=len), "Enter"]


def marking_page(course: Path) -> str:
    chance = random.Random(SEED)
    with chromium() as browser:
        start = time.perf_counter()
        with marking_server(course) as server:
            page = sign_in(browser, server.instructor, "Benchmark")
            listed = time.perf_counter()
            press(page, "Enter")
            opened = time.perf_counter()
            items, keys = page.locator("#items button").count(), []
            page.evaluate(_STOPWATCH)
            for count in range(1, ANSWERS_TIMED + 1):
                keys.append(fewest_keys([chance.random() < 0.7 for _ in range(items)]))
                press(page, *keys[-1])
                while page.evaluate("waits.length") < count:
                    page.wait_for_timeout(10)
            waits = sorted(page.evaluate("waits"))
    return (
        f"{statistics.mean(map(len, keys)):.1f} keys, at most {max(map(len, keys))}; next answer "
        f"after a median of {statistics.median(waits):.0f} ms, 95% within "
        f"{waits[len(waits) * 95 // 100 - 1]:.0f} ms; questions listed after {listed - start:.1f} s, "
        f"one opened in {opened - listed:.1f} s"
    )


def formgrader(course: Path) -> str:
    """By mouse: scroll to the question's box, click it, type the mark, and click Next."""
    assignment = assignments()[0]
    question = next(exercise.name for exercise in assignment.exercises if exercise.manual)
    with Gradebook(Course(course).database_url) as gradebook:
        first = min(s.id for s in gradebook.notebook_submissions(assignment.name, assignment.name))
    waits, screens = [], []
    with jupyter(course, course.parent / "settings") as (page, address):
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(f"{address}/formgrader/submissions/{first}/")
        for _ in range(FORMGRADER_ANSWERS):
            box = page.locator(f"input#{question}")
            screens.append(box.evaluate("e => e.getBoundingClientRect().top / innerHeight"))
            box.fill("6")
            start = time.perf_counter()
            with page.expect_response(
                lambda r: r.request.method == "GET" and "api/grades" in r.url
            ):
                page.locator("li.next a").click()
            waits.append(time.perf_counter() - start)
    return (
        f"2 clicks, 1 key and {statistics.median(screens):.0f} screens of scrolling; "
        f"next answer after a median of {statistics.median(waits) * 1000:.0f} ms"
    )


def main(folder: Path) -> None:
    os.environ.update(stock.ENVIRONMENT)
    course = graded_class(folder / "marking-120", 120, with_code=True)
    print(f"marking page, 120 students: {marking_page(course)}", flush=True)
    print(f"formgrader, 120 students: {formgrader(course)}", flush=True)
    course = graded_class(folder / "marking-2000", 2000, with_code=False)
    print(f"marking page, 2,000 students: {marking_page(course)}", flush=True)
