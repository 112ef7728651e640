"""Where the project's own files are: inside the package in a wheel, or in the checkout."""

from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

SOURCES = ROOT / "autograder" / "source"
CONFIG = ROOT / "autograder" / "nbgrader_config.py"

# Found without importing it, which would bring NumPy and scikit-learn into every command.
_labkit = find_spec("labkit")
assert _labkit and _labkit.origin
LABKIT = Path(_labkit.origin).resolve().parent
DATA = LABKIT / "data" if (LABKIT / "data").is_dir() else ROOT / "data"


def labkit_files() -> list[Path]:
    return sorted(path for path in LABKIT.rglob("*") if path.suffix in (".py", ".json"))
