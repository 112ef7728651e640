"""return.zip: everyone's feedback, for the platform to take as one upload."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import PurePosixPath

from logreg_grader.platforms.base import Person
from logreg_grader.platforms.sheet import Sheet
from logreg_grader.report.feedback import Feedback


def feedback_file(sheet: Sheet, person: Person, feedback: Feedback) -> tuple[str, bytes] | None:
    """Its path in return.zip and its content, if the platform has a way to take it."""
    origins = [part.marks.origin for part in feedback.parts if part.marks and part.marks.origin]
    uploads = {o.attachment_id: o.file_name for o in origins if o.platform == sheet.platform}
    path = sheet.feedback_path(person, uploads)
    if path is None:
        return None
    match PurePosixPath(path).suffix:
        case ".ipynb":
            return path, feedback.as_notebook().encode()
        case ".zip":
            return path, zipped({"feedback.html": feedback.as_html().encode()})
        case ".txt":
            return path, feedback.as_markdown().encode()
        case _:
            return path, feedback.as_html().encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, whenever they are packed."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, file in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, file, zipfile.ZIP_DEFLATED)
    return content.getvalue()
