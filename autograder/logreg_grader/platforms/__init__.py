"""Learning platforms: reading a download, filling a grade sheet, packing feedback."""

from typing import Literal

PlatformName = Literal["folders", "canvas", "moodle", "blackboard", "brightspace"]
