"""The zip that students get: notebooks, their checks and data, labkit, an environment and a read-me."""

import io
import zipfile
from collections.abc import Mapping, Sequence

from logreg_grader.assignment import Assignment
from logreg_grader.authoring.environment import labkit_for_students
from logreg_grader.bundled_files import ROOT
from logreg_grader.errors import Refusal

FOLDER = "logreg-lab"
_COPIED = {
    "README.md": "docs/students.md",
    "LICENSE": "LICENSE",
    "environment.yml": "environment.yml",
    "data/README.md": "data/README.md",
}


def handout_zip(assignments: Sequence[Assignment]) -> bytes:
    beside = labkit_for_students()
    for assignment in assignments:
        beside[f"{assignment.name}.ipynb"] = assignment.release_text.encode()
        for name, content in assignment.public_files.items():
            if beside.setdefault(name, content) != content:
                raise Refusal(
                    f"{assignment.name} and another notebook have different files called {name}. "
                    "Rename one, or hand them out apart, with --notebook NAME."
                )
    files = {name: (ROOT / path).read_bytes() for name, path in _COPIED.items()}
    files |= {f"notebooks/{name}": content for name, content in beside.items()}
    return zipped({f"{FOLDER}/{name}": content for name, content in files.items()})


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED, compresslevel=9)
    return content.getvalue()
