"""Changes that a student or an editor makes to a notebook. Each is a function of the notebook."""

import json

from classroom import FIRST, cell
from devtools.sample_class import code_cell, place_of
from logreg_grader.repair.read import read_cells
from logreg_grader.repair.rebuild import repair


def insert(before, *sources):
    def edit(notebook):
        place = len(notebook["cells"]) if before is None else place_of(notebook, before)
        notebook["cells"][place:place] = map(code_cell, sources)

    return edit


def rewrite(grade_id, source):
    return lambda notebook: cell(notebook, grade_id).update(source=source)


def delete(grade_id):
    return lambda notebook: notebook["cells"].pop(place_of(notebook, grade_id))


def paste(grade_id, before, **changes):
    return lambda n: n["cells"].insert(place_of(n, before), {**cell(n, grade_id), **changes})


def strip(*keys):
    def edit(notebook):
        for number, each in enumerate(notebook["cells"]):
            each.update({key: {"metadata": {}, "id": f"other-{number}"}[key] for key in keys})

    return edit


def repaired(notebook, assignment=FIRST):
    return repair(read_cells(json.dumps(notebook).encode()), assignment)
