"""Handing the cells of a repaired notebook that run to a judge, as a job."""

from collections import defaultdict
from dataclasses import replace

from logreg_grader.assignment import Assignment
from logreg_grader.code_names import Names, names_in
from logreg_grader.judge.job import Exchange, Job, Question, Step
from logreg_grader.judge.plan import Plan, plan_for
from logreg_grader.repair.repaired import Repaired
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import Visible


def schedule(notebook: Repaired, assignment: Assignment, limits: Limits, visible: Visible) -> Job:
    plan = plan_for(assignment)
    questions = _questions(notebook, assignment, plan)
    running = [
        (place, cell)
        for place, cell in enumerate(notebook.cells)
        if cell.runs or cell.slot in plan.trusted
    ]
    own_code = [names_in(cell.source) for _, cell in running if cell.role != "test"]
    student_reads = frozenset().union(*(names.reads for names in own_code))
    steps = []
    for place, cell in running:
        if cell.slot is None:
            steps.append(Step(place, "extra", cell.source))
            continue
        settles = tuple(q for slot, q in questions.items() if plan.settled_at[slot] == cell.slot)
        trusted = plan.trusted.get(cell.slot, ())
        step = Step(place, cell.role, cell.source, questions.get(cell.slot), settles, trusted)
        if test := plan.tests.get(cell.slot):
            slot = assignment.slots[cell.slot]
            # What only its hidden part sets is never the student's to read.
            given = plan.notebook_reads | (student_reads & names_in(slot.released).sets)
            step = replace(
                step,
                source=slot.source,
                question=questions[test.exercise.slot],
                points=slot.points,
                exchange=Exchange(test.taken, test.taken | (test.mentions & given), test.withheld),
                reaches=_reached(test.mentions, own_code),
                needed_later=bool(test.handed_on or given & names_in(slot.source).sets),
            )
        steps.append(step)
    return Job(
        steps,
        limits,
        visible,
        assignment.folder,
        assignment.public_files,
        plan.imports,
        plan.own_classes,
        plan.test_names,
    )


def _questions(notebook: Repaired, assignment: Assignment, plan: Plan) -> dict[int, Question]:
    imports = "\n".join(plan.imports)
    return {
        exercise.slot: Question(
            exercise.name,
            exercise.defines,
            reference=f"{imports}\n{slot.source}",
            # With the imports, in case the wrong answer has rebound one of them.
            reference_sets=names_in(slot.source).sets | names_in(imports).sets,
            blank=exercise.name not in notebook.answers,
        )
        for exercise in assignment.exercises
        if (slot := assignment.slots[exercise.slot]).role == "answer"
    }


def _reached(names: frozenset[str], cells: list[Names]) -> frozenset[str]:
    """These names, those that the cells which set them read, and so on."""
    setters = defaultdict(list)
    for index, cell in enumerate(cells):
        for name in cell.sets:
            setters[name].append(index)
    reached, waiting = set(names), list(names)
    seen: set[int] = set()
    while waiting:
        for index in set(setters[waiting.pop()]) - seen:
            seen.add(index)
            waiting += cells[index].reads - reached
            reached |= cells[index].reads
    return frozenset(reached)
