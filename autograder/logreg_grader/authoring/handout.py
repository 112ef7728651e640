"""The zip that students get: notebooks, labkit, data, an environment and a read-me."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from logreg_grader.assignment import Assignment
from logreg_grader.bundled_files import DATA, LABKIT, ROOT, labkit_files
from logreg_grader.files import write_whole

FOLDER = "logreg-lab"


def helper_files(labkit: str, data: str) -> dict[str, Path]:
    """labkit and its data, by their names under the two given folders."""
    return {
        **{f"{labkit}/{path.relative_to(LABKIT).as_posix()}": path for path in labkit_files()},
        **{f"{data}/{path.name}": path for path in sorted(DATA.iterdir()) if path.is_file()},
    }


def write_handout(target: Path, assignments: Iterable[Assignment]) -> None:
    copied = {
        "README.md": ROOT / "docs" / "students.md",
        "LICENSE": ROOT / "LICENSE",
        "environment.yml": ROOT / "environment.yml",
        **helper_files("notebooks/labkit", "data"),
    }
    files = {name: path.read_bytes() for name, path in copied.items()}
    for assignment in assignments:
        files[f"notebooks/{assignment.name}.ipynb"] = assignment.release_text.encode()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(f"{FOLDER}/{name}")
            member.external_attr = 0o644 << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    write_whole(target, content.getvalue())
