import os
from contextlib import closing

import pytest
from hypothesis import settings

import small_labs
from classroom import Classroom
from devtools import stock
from logreg_grader.judge.pool import JudgePool
from logreg_grader.sandbox import confine

# Kernels and nbgrader find this environment's Python on PATH.
os.environ.update(stock.ENVIRONMENT)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pool():
    with closing(JudgePool(trusted=confine.obstacle() is not None)) as shared:
        yield shared


@pytest.fixture
def room(tmp_path, pool):
    return Classroom(tmp_path, pool)


@pytest.fixture
def term(room):
    """A room whose course has three small labs."""
    small_labs.set_up(room.course, ["lab1", "lab2", "lab3"])
    return room
