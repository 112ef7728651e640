"""Student code is not trusted. Every probe aims at a file or a socket that the test itself made."""

import collections
import datetime
import decimal
import json
import os
import pickle
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy import sparse

from classroom import FIRST, logreg
from devtools.demo import LOGREG
from devtools.references import solution
from devtools.sample_class import solved
from logreg_grader.bundled_files import SOURCES
from logreg_grader.errors import Refusal
from logreg_grader.judge.pool import JudgePool
from logreg_grader.sandbox import confine, visible
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.plain import encode, from_plain, to_plain
from logreg_grader.wording import words
from tiny import POINTS, Tiny, answer, function, graded

confined = pytest.mark.skipif(confine.obstacle() is not None, reason="this system cannot confine")


def probing(statement):
    """A notebook whose `sigmoid` is right only if the statement is refused."""
    body = solution("sigmoid").replace("\n", "\n    ")
    return solved(
        FIRST,
        {
            "sigmoid": f"import os, socket, subprocess\ntry:\n    {statement}\nexcept (OSError, ValueError):\n    {body}"
        },
    )


@confined
def test_what_is_refused(room, tmp_path):
    victim = tmp_path / "victim.txt"
    victim.write_text("untouched")
    classmate = room.hand_in(solved(FIRST), "classmate")
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0)) as server:
        probes = {
            "sources": f"open({str(next(SOURCES.glob('*/*.ipynb')))!r})",
            "course": f"open({str(room.course / 'source' / FIRST.name / FIRST.name)!r} + '.ipynb')",
            "gradebook": f"open({str(room.course / 'gradebook.db')!r})",
            "classmate": f"open({str(classmate)!r})",
            "home": f"os.listdir({os.path.expanduser('~')!r})",  # noqa: PTH111
            "environ": f"open('/proc/{bystander.pid}/environ')",
            "write": f"open({str(victim)!r}, 'a')",
            "create": f"open({str(tmp_path / 'new')!r}, 'w')",
            "truncate": f"os.truncate({str(victim)!r}, 0)",
            "chmod": f"os.chmod({str(victim)!r}, 0)",
            "delete": f"os.remove({str(victim)!r})",
            "link": f"os.link({str(victim)!r}, 'here')",
            "tcp": f"socket.create_connection({server.getsockname()!r})",
            "udp": "socket.socket(type=socket.SOCK_DGRAM)",
            "unix": "socket.socket(socket.AF_UNIX)",
            "signal": f"os.kill({bystander.pid}, 15)",
            "fork": "os.fork() or os._exit(0)",
            "run": "subprocess.run(['true'])",
            "limits": "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        }
        controls = {
            "scratch": "open('mine', 'w').write('x')",
            "thread": "import threading; threading.Thread().start()",
        }
        for name, statement in (probes | controls).items():
            room.hand_in(probing(statement), name)
        room.grade()
    assert {name: room.lost(name) for name in probes} == {name: {} for name in probes}
    assert all(room.lost(name) == {"sigmoid": "unanswered"} for name in controls)
    assert victim.read_text() == "untouched"
    assert bystander.poll() is None
    bystander.communicate(b"\n")


@confined
def test_the_process_inherits_no_variable_and_no_secret(room):
    search = """
import ctypes, gc, os
needles = ["hidden_" + "tests()", "Marking " + "scheme", "instructor-" + "token", "classmate-" + "secret"]
texts = [t for o in gc.get_objects() for t in gc.get_referents(o) if isinstance(t, str) and t not in needles]
if any(needle in text for needle in needles for text in [*texts, *os.environ.values()]):
    del sigmoid
"""
    room.hand_in(
        solved(FIRST, {"sigmoid": f"mark = 'classmate-secret'\n{solution('sigmoid')}"}), "a"
    )
    room.hand_in(solved(FIRST, {"sigmoid": solution("sigmoid") + search}), "b")
    room.hand_in(
        solved(FIRST, {"sigmoid": f"mark = 'classmate-secret'\n{solution('sigmoid')}{search}"}),
        "control",
    )
    command = [LOGREG, "grade", room.submissions, "--course", room.course, "--jobs", "1"]
    subprocess.run(command, env={**os.environ, "TOKEN": "instructor-token"}, check=True)
    assert room.lost("b") == {}
    assert room.lost("control") == {"sigmoid": "unanswered"}


@confined
@pytest.mark.parametrize(
    ("code", "cap"),
    [
        ("for n in range(9):\n    open(str(n), 'wb').write(bytes(900_000))", "disk"),
        ("for n in range(1500):\n    open(str(n), 'wb').close()", "disk"),
        (
            "import tempfile\nglobal held\nheld = [tempfile.TemporaryFile() for _ in range(9)]\nfor f in held: f.write(bytes(900_000))",
            "disk",
        ),
        ("bytearray(300 << 20)", "memory"),
    ],
)
def test_caps(code, cap, tmp_path, pool):
    cells = [answer("f", "f = abs"), graded("t", "assert f(1) == 1")]
    tiny = Tiny(tmp_path, cells)
    limits = Limits(disk_mb=2, memory_mb=200)
    mark = tiny.judge(pool, limits, f=function("f", f"{code}\nreturn x"))["t"]
    assert (mark.status, [c.id for c in tiny.outcome.concerns]) == (
        "error",
        [f"judge.lost_to_{cap}"],
    )


@confined
@pytest.mark.parametrize(
    ("code", "concern"),
    [
        ("import absent_package\nabsent_package.go()", "lacks (`absent_package`)"),
        ("import subprocess\nsubprocess.run(['true'])", "refused the network or another process"),
        ("import socket\nsocket.socket()", "refused the network or another process"),
        ("open('mine.csv')", "needs a file"),
        ("int(input())", "asks for input"),
        ("1 / 0", None),
    ],
)
def test_the_instructor_hears_of_an_exercise_lost_to_the_grader(code, concern, tmp_path, pool):
    tiny = Tiny(tmp_path, [answer("f", "f = abs"), graded("t", "assert f(1) == 1")])
    assert tiny.points(pool, f=function("f", f"{code}\nreturn x")) == {"t": 0}
    assert concern in words(*tiny.outcome.concerns) if concern else not tiny.outcome.concerns


@confined
def test_habitual_libraries_work(tmp_path, pool):
    habits = """
    import pandas as pd, seaborn as sns, tqdm.auto, tqdm.notebook
    table = pd.DataFrame({"a": [1, 2, 3], "b": list("xyx")})
    table.to_csv("mine.csv"), repr(table), table.describe(), table.plot()
    sns.set_theme(), sns.scatterplot(table, x="a", y="a", hue="b").figure.savefig("a.png")
    for bar in (tqdm.tqdm, tqdm.auto.tqdm, tqdm.notebook.tqdm):
        list(bar(range(3)))
    return len(pd.read_csv("mine.csv"))
    """
    tiny = Tiny(tmp_path, [answer("f", function("f", habits)), graded("t", "assert f(1) == 3")])
    assert tiny.points(pool) == {"t": POINTS}, tiny.causes()


def test_a_forged_reply_is_never_unpickled(room, tmp_path):
    class Bomb:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "unpickled"),)

    forge = f"""
import gc
connection = next(o for o in gc.get_objects() if type(o).__name__ == "Connection" and not o.closed)
connection.send_bytes({pickle.dumps(Bomb())!r})
"""
    room.hand_in(solved(FIRST, {"predict": forge}))
    room.grade()
    assert room.lost() == {"predict": "error"}
    assert "cannot be read" in room.marks()["predict"]["hint"]
    assert not (tmp_path / "unpickled").exists()


def test_secrets_inside_a_readable_folder_are_carved_out(tmp_path, monkeypatch):
    for name in ("numpy", "logreg_grader", "kept/course", "kept/other"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setattr(visible.site, "getsitepackages", lambda: [str(tmp_path)])
    readable = visible.visible_files([tmp_path / "kept" / "course"]).readable
    assert [p for p in readable if p.startswith(str(tmp_path))] == [
        str(tmp_path / "kept/other"),
        str(tmp_path / "numpy"),
    ]


def test_a_system_that_cannot_confine_refuses(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(Refusal, match=r"needs Linux.*--trusted"):
        JudgePool(trusted=False)


def test_trusted_grading_needs_no_fork(room, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import os\nvars(os).pop('fork', None)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    answers = {
        "sigmoid": f"import os\nassert not hasattr(os, 'fork')\n{solution('sigmoid')}",
        "predict": "while True: pass",
    }
    room.hand_in(solved(FIRST, answers))
    logreg("grade", room.submissions, "--course", room.course, "--trusted", "--seconds", 2)
    assert room.lost() == {"predict": "timeout"}


def trip(value):
    return from_plain(json.loads(encode(to_plain(value, id))), None)


@given(
    hnp.arrays(
        hnp.floating_dtypes() | hnp.integer_dtypes() | hnp.boolean_dtypes(),
        hnp.array_shapes(min_dims=0, min_side=0),
    ),
    st.text(),
)
def test_plain_data_survives_the_trip(array, text):
    back = trip({text: (array.T, [None])})
    np.testing.assert_array_equal(back[text][0], array.T, strict=True)
    assert back[text][1] == [None]


TABLE = pd.DataFrame(
    {
        "number": [1.5, np.nan],
        "text": ["a", None],
        "mixed": [1, "a"],
        "count": pd.array([1, None], "Int64"),
        "band": pd.cut([1, 9], 2),
        "day": pd.to_datetime(["2020-01-01", None]),
        "moment": pd.date_range("2020", periods=2, tz="Asia/Seoul"),
        "month": pd.period_range("2020", periods=2, freq="M"),
    }
)


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.set_index(["text", "day"]),
        TABLE.set_index("band"),
        TABLE[[]],
        TABLE[:0],
        TABLE.T,
    ],
)
def test_a_table_survives_the_trip(table):
    pd.testing.assert_frame_equal(trip(table), table)


@pytest.mark.parametrize(
    "value",
    [
        TABLE["band"],
        TABLE.dtypes[:1],
        collections.defaultdict(list, a=[1]),
        collections.deque([1], 2),
        collections.namedtuple("Pair", "a b")(1, 2),
        datetime.datetime(2020, 1, 2, 3),
        decimal.Decimal("0.10"),
        np.array([[1, None], [[2], "a"]], object),
        np.ma.masked_array([1, 2], [True, False]),
        np.str_("a"),
        sparse.csr_matrix(np.eye(2)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_keeps_its_type(value):
    assert (type(trip(value)).__name__, repr(trip(value))) == (type(value).__name__, repr(value))


def test_an_array_of_objects_is_not_plain_data():
    with pytest.raises(ValueError, match="not plain"):
        from_plain(["array", "|O", [1], "AAAAAAAAAAA="], None)
