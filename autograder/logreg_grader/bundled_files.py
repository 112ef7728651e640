"""Where the project's own files are: inside the package in a wheel, or in the checkout."""

from importlib.resources import files
from pathlib import Path

PACKAGE = Path(str(files(__package__))).resolve()
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

SOURCES = ROOT / "autograder" / "source"
CONFIG = ROOT / "autograder" / "nbgrader_config.py"

LABKIT = Path(str(files("labkit"))).resolve()


def labkit_files() -> dict[str, bytes]:
    """By their paths in a handout."""
    paths = sorted(path for path in LABKIT.rglob("*") if path.suffix in (".py", ".toml", ".json"))
    return {f"labkit/{path.relative_to(LABKIT).as_posix()}": path.read_bytes() for path in paths}
