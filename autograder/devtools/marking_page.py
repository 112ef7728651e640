"""Running `logreg mark` and working its page, for the tests and the benchmark."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page

from devtools.chromium import new_page
from devtools.demo import LOGREG


@dataclass(frozen=True)
class Server:
    process: "subprocess.Popen[str]"
    # Their addresses.
    instructor: str
    assistant: str


@contextmanager
def marking_server(course: Path, *options: str) -> Iterator[Server]:
    command = [str(LOGREG), "mark", "--course", str(course), "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert process.stdout
            addresses = (line.split()[-1] for line in process.stdout if "http://" in line)
            yield Server(process, next(addresses), next(addresses))
        finally:
            process.kill()


def sign_in(browser: Browser, address: str, name: str) -> Page:
    """Ends on the list of questions."""
    page = new_page(browser, viewport={"width": 1280, "height": 720})
    page.goto(address)
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    page.get_by_role("button", name=name).wait_for()
    return page


def press(page: Page, *keys: str) -> None:
    """Waits for the reply to each, as a marker would."""
    for key in keys:
        page.keyboard.press(key)
        page.locator("body[aria-busy=false]").wait_for()
