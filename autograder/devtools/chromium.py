"""Chromium and JupyterLab, for the tests and the benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
PATIENCE_MS = 90_000


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


def new_page(browser: Browser, **options: Any) -> Page:
    """A page with cookies and storage of its own. `options` are those of Playwright's contexts."""
    context = browser.new_context(**options)
    context.set_default_timeout(PATIENCE_MS)
    return context.new_page()


@contextmanager
def jupyter(folder: Path, settings: Path) -> Iterator[tuple[Page, str]]:
    """A page that is logged in to a JupyterLab serving `folder`, and that server's address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [
        "--no-browser",
        "--allow-root",
        f"--port={port}",
        "--ip=127.0.0.1",
        "--IdentityProvider.token=t",
    ]
    offline = [
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = {
        **os.environ,
        "JUPYTER_CONFIG_DIR": str(settings),
        "JUPYTER_RUNTIME_DIR": str(settings),
    }
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options, *offline], cwd=folder, env=environment
    )
    try:
        while server.poll() is None and not list(settings.glob("jpserver-*.html")):
            time.sleep(0.1)
        with chromium() as browser:
            page, address = new_page(browser), f"http://127.0.0.1:{port}"
            page.route(lambda url: not url.startswith(address), lambda route: route.abort())
            page.goto(f"{address}/formgrader?token=t")
            yield page, address
    finally:
        server.terminate()
        server.wait()
