"""What a test in a real browser needs. Set `pytestmark = needs_chromium`."""

import os

import pytest
from playwright.sync_api import expect

from devtools.chromium import BROWSER, PATIENCE_MS, chromium, jupyter, new_page

__all__ = ["chromium", "jupyter", "needs_chromium", "new_page"]

needs_chromium = pytest.mark.skipif(
    not BROWSER and not os.environ.get("CI"), reason="needs Chromium"
)
expect.set_options(timeout=PATIENCE_MS)
