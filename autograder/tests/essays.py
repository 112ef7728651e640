"""A small graded course with one of each kind of cell that a person marks."""

import shutil

import nbformat

from classroom import Classroom
from devtools.sample_class import blank, code_cell, hand_in, place_of
from devtools.written import type_in, written_answers
from logreg_grader.course import Course
from own_source import answer, check_cell, graded, write_source

SCHEME = """The classes can be separated.

**Marking scheme**

- 1 point: the weight grows
- 3 points: names the cause
- 4 points: explains it"""
LONG, NEARLY, MATHS, KOREAN, _, PICTURE, WRONG, *_ = written_answers()["why_weights_grow"]
SCRIPT = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'>"
ANSWERS = {
    "copy-a": LONG,
    "copy-b": LONG.replace(". ", ".\n"),
    "nearly": NEARLY,
    "maths": MATHS,
    "korean": KOREAN,
    "picture": PICTURE,
    "script": SCRIPT,
    "short-a": "See above.",
    "short-b": "See above.",
    "blank": "YOUR ANSWER HERE",
}


class Essays(Classroom):
    def write_source(self, scheme=SCHEME, points=8):
        by_hand = {"grade": True, "solution": True}
        code = (
            "def loop():\n    ### BEGIN SOLUTION\n    return 'the reference'\n    ### END SOLUTION"
        )
        task = "Draw it.\n\n=== BEGIN MARK SCHEME ===\n- -1 point: no axes\n=== END MARK SCHEME ==="
        cells = [
            answer("one", "", "return 1"),
            check_cell("one", "assert one() == 1", 2),
            nbformat.v4.new_markdown_cell("## Growth\n\nWhy does $w$ grow?", id="prompt"),
            graded(scheme, "why", "markdown", points=points, **by_hand),
            graded(code, "loop", points=5, **by_hand),
            graded(task, "draw", "markdown", task=True, locked=True, points=5),
        ]
        write_source(self.course, "lab", cells)

    def answer(self, student, text):
        (assignment,) = Course(self.course).assignments
        notebook = blank(assignment)
        texts = {
            "one": "def one():\n    return 1",
            "why": text,
            "loop": "def loop():\n    return 2",
        }
        for name, source in texts.items():
            type_in(notebook["cells"][place_of(notebook, name)], source)
        if student == "maths":
            notebook["cells"].append(code_cell("drawing = 1 < 2"))
        hand_in(self.submissions, student, "lab", notebook)

    def given(self, name="why"):
        """Manual marks by student, as nbgrader reads them."""
        with self.gradebook() as gradebook:
            grades = {
                s.id: gradebook.find_grade(name, "lab", "lab", s.id) for s in gradebook.students
            }
            return {s: g.manual_score for s, g in grades.items() if g.manual_score is not None}

    def formgrade(self, student, score):
        (assignment,) = Course(self.course).assignments
        self.mark_by_hand("why", score, student, assignment)

    def copy_to(self, folder):
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        return Essays(folder, self.pool)


def graded_essays(folder, pool):
    essays = Essays(folder, pool)
    essays.write_source()
    for student, text in ANSWERS.items():
        essays.answer(student, text)
    essays.grade()
    return essays
