"""Deciding which cells of a repaired notebook run, and handing them to a judge as a job."""

from logreg_grader.assignment import Assignment
from logreg_grader.code_names import names_in
from logreg_grader.judge.job import Job, Question, Step
from logreg_grader.repair.rebuild import Repaired
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import Visible


def schedule(notebook: Repaired, assignment: Assignment, limits: Limits, visible: Visible) -> Job:
    slots = assignment.slots
    place_of = {cell.slot: place for place, cell in enumerate(notebook.cells)}
    ours = [slot.source for slot in slots if slot.role in ("provided", "show", "answer")]
    imports = "\n".join(names_in(source).imports for source in ours)
    questions: dict[int | None, Question] = {}
    for exercise in assignment.exercises:
        if (slot := slots[exercise.slot]).role == "answer":
            question = Question(
                exercise.name,
                exercise.defines,
                reference=f"{imports}\n{slot.source}",
                # With the imports, in case the wrong answer has rebound one of them.
                reference_sets=names_in(slot.source).sets | names_in(imports).sets,
                settled_at=place_of[[exercise.slot, *exercise.tests][-1]],
                blank=exercise.name not in notebook.answers,
            )
            questions |= dict.fromkeys([exercise.slot, *exercise.tests], question)

    steps = []
    for place, cell in enumerate(notebook.cells):
        if cell.role == "test" and cell.slot is not None:
            slot = slots[cell.slot]
            steps.append(Step(place, "test", slot.source, questions[cell.slot], slot.points))
        elif cell.runs:
            role = "extra" if cell.slot is None else cell.role
            steps.append(Step(place, role, cell.source, questions.get(cell.slot)))

    first_answer = next((i for i, slot in enumerate(slots) if slot.role == "answer"), 0)
    set_up = [slot.source for slot in slots[:first_answer] if slot.role == "provided"]
    return Job(
        "\n".join([imports, *set_up]),
        steps,
        limits,
        visible,
        assignment.folder,
        assignment.public_files,
    )
