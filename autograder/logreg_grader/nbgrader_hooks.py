"""Our stations inside nbgrader's own commands, through its extension points."""

import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties, GetGrades, NbGraderPreprocessor
from traitlets.config import Config

from logreg_grader import release
from logreg_grader.authoring.environment import labkit_for_students
from logreg_grader.authoring.validate import prepare_handout
from logreg_grader.course import Course, locked, open_course
from logreg_grader.errors import Refusal
from logreg_grader.files import write_whole
from logreg_grader.grading import Grading
from logreg_grader.judge.pool import JudgePool
from logreg_grader.store.marked_notebook import MARKER_ONLY
from logreg_grader.store.nbgrader_internals import allow_any_folder_name


def install(config: Config) -> None:
    allow_any_folder_name()
    release.configure(config)
    config.GenerateAssignment.pre_convert_hook = prepare_release
    config.GenerateAssignment.post_convert_hook = keep_public_files
    config.Autograde.pre_convert_hook = expect_usual_name
    config.Autograde.exporter_class = ConfinedAutograder
    config.Autograde.sanitize_preprocessors = []
    config.Autograde.autograde_preprocessors = [AssignLatePenalties]
    config.GenerateFeedback.post_convert_hook = keep_feedback_page
    config.GenerateFeedback.preprocessors = [
        WithholdSecrets,
        GetGrades,
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]


def prepare_release(notebooks: list[str], **_: Any) -> None:
    """The same validation as `logreg handout`. Other notebooks in the folder are not released."""
    expect_usual_name(notebooks)
    with _refusals_told(), open_course(Path.cwd(), create=False) as course:
        chosen = course.sources.named([Path(notebooks[0]).stem])
        prepare_handout(chosen, course.root, course.limits())


def keep_public_files(notebooks: list[str], **_: Any) -> None:
    """In place of what nbgrader has copied, which depends on its settings, put what is public."""
    course, name = Course(Path.cwd()), Path(notebooks[0]).stem
    (assignment,) = course.sources.named([name])
    folder = course.root / CourseDirectory(config=course.config).release_directory / name
    _keep_only(folder, f"{name}.ipynb")
    for path_in_release, content in (labkit_for_students() | assignment.public_files).items():
        write_whole(folder / path_in_release, content)


def keep_feedback_page(notebooks: list[str], **_: Any) -> None:
    """The source folder's files have come along from autograded/, slips and hidden data included."""
    student, name = Path(notebooks[0]).parts[-3:-1]
    feedback = CourseDirectory(config=Course(Path.cwd()).config).feedback_directory
    _keep_only(
        Path(feedback, student, name), f"{name}.html", "timestamp.txt", "submission_secret.txt"
    )


def _keep_only(folder: Path, *names: str) -> None:
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name not in names:
            path.unlink()


@contextmanager
def _refusals_told() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise NbGraderException(str(refusal)) from None


def expect_usual_name(notebooks: list[str], **_: Any) -> None:
    """nbgrader gives up on a renamed file. It is told the usual name, and we choose by content."""
    found = Path(notebooks[0])
    # nbgrader matches this against its own spelling of the folder, which Path would tidy.
    notebooks[:] = [f"{notebooks[0].removesuffix(found.name)}{found.parent.name}.ipynb"]


class ConfinedAutograder(NotebookExporter):
    """Autograde exports twice: from submitted/, where we grade, then from autograded/."""

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        which = resources["nbgrader"]
        with _refusals_told():
            (assignment,) = self._course.sources.named([which["assignment"]])
            marked = self._course.notebook_path("autograded", which["student"], assignment)
            if Path(filename).resolve() != marked:
                with locked(self._course.root):
                    if problem := self._grading.grade_stored(which["student"], assignment):
                        raise Refusal(f"{which['student']} was not graded. {problem}")
        return super().from_filename(str(marked), resources, **kw)

    @cached_property
    def _course(self) -> Course:
        converter: Any = self.parent
        return Course(Path(converter.coursedir.root))

    @cached_property
    def _grading(self) -> Grading:
        pool = JudgePool(trusted=self.config.Logreg.get("trusted") is True, size=1)
        weakref.finalize(self, pool.close)
        return Grading(self._course, pool, self._course.limits())


class WithholdSecrets(NbGraderPreprocessor):  # type: ignore[misc]
    """For nbgrader's own feedback: no marking scheme, and nothing that student code printed."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.cells = [cell for cell in nb.cells if MARKER_ONLY not in cell.metadata.get("tags", [])]
        for cell in nb.cells:
            if cell.cell_type == "code" and (utils.is_solution(cell) or not utils.is_grade(cell)):
                cell.outputs = []
        return nb, resources
