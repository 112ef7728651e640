"""An instructor's test means what it means in nbgrader, or is refused with its true cause."""

import pytest

from devtools import stock
from devtools.sample_class import hand_in
from logreg_grader.wording import words
from tiny import POINTS, Tiny, answer, graded, provided

SET_UP = """
import io, random, sys
import numpy as np
import pandas as pd
RATE = 2
log = []
frame = pd.DataFrame({"a": [1, 2]})
class Node:
    def __init__(self, value):
        self.value = value
"""

# A right answer, a wrong one, and the cells that follow: tests, or provided cells.
STYLES = {
    "squares": (
        "def squares(n):\n    if n < 1: raise ValueError('n')\n    return [i * i for i in range(1, n + 1)]",
        "def squares(n):\n    return [i * i for i in range(1, n + 1)]",
        "assert squares(2) == [1, 4]",
        "import pytest\nwith pytest.raises(ValueError, match='n'):\n    squares(0)",
    ),
    "relies": (
        "def relies(n):\n    return sum(squares(n))",
        "def relies(n):\n    return sum(i * i for i in range(n + 1))",
        "kept = squares\ndel squares\ntry:\n    relies(1)\nexcept NameError:\n    pass\nelse:\n    raise AssertionError\nfinally:\n    squares = kept",
        "from unittest.mock import patch\nwith patch('__main__.squares', return_value=[7]) as mock:\n    assert relies(3) == 7\nmock.assert_called_once_with(3)",
        "def swapped():\n    global squares\n    old, squares = squares, lambda n: [9]\n    try:\n        return relies(2)\n    finally:\n        squares = old\nassert swapped() == 9",
        "assert relies(2) == 5",
    ),
    "by_hand": (
        "def by_hand(a):\n    return sum(a) / len(a)",
        "def by_hand(a):\n    return np.mean(a)",
        "from unittest import mock\nwith mock.patch('numpy.mean', side_effect=AssertionError):\n    assert by_hand([1, 3]) == 2",
        "old = np.mean\ndel np.mean\ntry:\n    by_hand([1])\nfinally:\n    np.mean = old",
        "import inspect\nassert 'mean' not in inspect.getsource(by_hand)\nassert list(inspect.signature(by_hand).parameters) == ['a']",
    ),
    "greet": (
        "def greet():\n    'Asks.'\n    print('Hello', input())",
        "def greet():\n    return 'Hello ' + input()",
        "from contextlib import redirect_stdout\nfrom unittest import mock\nwith mock.patch('builtins.input', lambda: 'A'), redirect_stdout(io.StringIO()) as out:\n    greet()\nassert out.getvalue() == 'Hello A\\n'",
        "assert greet.__doc__ and greet.__name__ == 'greet' and callable(greet)",
    ),
    "twice": (
        "def twice(f, x):\n    return f(f(x))",
        "def twice(f, x):\n    return f(x)",
        "assert twice(lambda x: x + 1, 0) == 2",
        "class Counter:\n    calls = 0\n    def step(self, x):\n        self.calls += 1\n        return squares(2)\ncounter = Counter()\ntwice(counter.step, 1)\nassert counter.calls == 2",
    ),
    "kinds": (
        "from collections import Counter\nfrom fractions import Fraction\ndef kinds():\n    return 2j, b'a', frozenset([1]), Fraction(1, 3), range(3), Counter('aa'), 10**5000, np.float32(1)",
        "def kinds():\n    return 2j, b'a', {1}, 1 / 3, [0, 1, 2], {'a': 2}, 10**5000, 1.0",
        "assert [type(x).__name__ for x in kinds()] == 'complex bytes frozenset Fraction range Counter int float32'.split()",
        "assert kinds()[3] * 3 == 1 and kinds()[6] == 10**5000",
    ),
    "tidy": (
        "def tidy(table):\n    table['b'] = table['a'].astype('category')\n    return table.groupby('k')[['a']].sum()",
        "def tidy(table):\n    return table.groupby('k')[['a']].mean()",
        "table = pd.DataFrame({'k': ['x', 'x'], 'a': [1, 2]})\npd.testing.assert_frame_equal(tidy(table), table.groupby('k')[['a']].sum())",
        "assert table['b'].dtype == 'category'",
    ),
    "vector": (
        "class Vector:\n    def __init__(self, x): self._x = x\n    def __add__(self, o): return Vector(self._x + o._x)\n    def __rmul__(self, k): return Vector(k * self._x)\n    def __eq__(self, o): return self._x == o._x\n    def __repr__(self): return f'V{self._x}'",
        "class Vector:\n    def __init__(self, x): self._x = x\n    def __add__(self, o): return 3",
        "assert Vector(1) + Vector(2) == Vector(3) != 2 * Vector(1)",
        "v = Vector(1) + Vector(1)\nassert isinstance(v, Vector) and type(v) is Vector and not callable(v)",
        "assert str(type(Vector(1))) == \"<class '__main__.Vector'>\" and repr(Vector(1)) == 'V1'",
    ),
    "extended": (
        "Vector.__neg__ = lambda self: Vector(-self._x)",
        "Vector.__neg__ = lambda self: 0",
        "assert repr(-Vector(1)) == 'V-1'",
    ),
    "refuse": (
        "class Refused(KeyError):\n    code = 1\ndef refuse():\n    error = Refused('no')\n    error.size = 3\n    raise error",
        "class Refused(Exception):\n    pass\ndef refuse():\n    raise KeyError('no')",
        "try:\n    refuse()\nexcept Refused as error:\n    assert error.args == ('no',) and error.size == 3",
        "assert issubclass(Refused, LookupError)",
    ),
    "count": (
        "def count():\n    n = 0\n    while True:\n        yield (n := n + 1)",
        "def count():\n    return [1, 2]",
        "import types\nnumbers = count()\nassert isinstance(numbers, types.GeneratorType)\nassert [next(numbers), next(numbers)] == [1, 2]",
    ),
    "scaled": (
        "def scaled(x):\n    log.append(x)\n    return RATE * x",
        "def scaled(x):\n    return 2 * x",
        "RATE = 5\nassert scaled(1) == 5",
        "log.clear()\nscaled(3)\nassert log == [3]",
        "sample = np.arange(3)\nnp.testing.assert_allclose(scaled(sample), [0, 5, 10])",
        provided(
            "def close(a, b):\n    return abs(a - b) < 1e-9\ntotal = int(scaled(sample).sum())"
        ),
        "assert close(total, 15)",
    ),
    "column": (
        "frame['c'] = frame['a'] * 2\nroot = Node(2)",
        "frame['c'] = 0\nroot = 2",
        "assert list(frame['c']) == [2, 4]",
        "assert isinstance(root, Node) and root.value == 2",
    ),
    "draw": (
        "def draw():\n    return np.random.rand(), random.random()",
        "def draw():\n    return np.random.default_rng().random(), 0",
        "def seeded():\n    np.random.seed(0), random.seed(0)\n    return draw()\nassert seeded() == seeded() != draw()",
    ),
    "ordered": (
        "def ordered(a):\n    return sorted(a)",
        "def ordered(a):\n    a.sort()\n    return a",
        "given = [1, 2]\nassert ordered(given) is not given",
    ),
    "head": (
        "def head(a):\n    return a[:0:-1].copy()",
        "def head(a):\n    return a[:0:-1]",
        "given = np.arange(3)\nassert list(head(given)) == [2, 1]",
        "head(given)[0] = 9\nassert given[2] == 2",
    ),
    "careful": (
        "def careful():\n    import warnings\n    warnings.warn('old', DeprecationWarning)",
        "def careful():\n    pass",
        "with pytest.warns(DeprecationWarning, match='old'):\n    careful()",
    ),
    "model": (
        "from sklearn.linear_model import LogisticRegression\ndef model():\n    return LogisticRegression(C=2)",
        "def model():\n    return 'model'",
        "assert isinstance(model(), LogisticRegression) and model().C == 2",
    ),
    "endings": (
        "def endings():\n    return 3",
        "def endings():\n    return 1",
        "endings() + 1",
        "endings();",
        "if endings() != 3:\n    raise SystemExit",
        "if endings() != 3:\n    print('wrong', file=sys.stderr)",
        "if __name__ == '__main__':\n    assert endings() == 3",
        "%%time\nassert endings() == 3",
        "assert squares(1) == [1]",
    ),
}


def styled(root):
    cells = [provided(SET_UP)]
    for name, (right, _, *rest) in STYLES.items():
        cells.append(answer(name, right))
        cells += [graded(f"{name}_{n}", c) if type(c) is str else c for n, c in enumerate(rest)]
    return Tiny(root, cells)


def test_cell_by_cell_against_stock_nbgrader(tmp_path, pool):
    tiny = styled(tmp_path)
    students = {"right": {}, "wrong": {name: style[1] for name, style in STYLES.items()}}
    ours = {}
    for student, answers in students.items():
        hand_in(tmp_path / "submitted", student, "tiny", tiny.notebook(**answers))
        ours |= {(student, "tiny", t): p for t, p in tiny.points(pool, **answers).items()}
        assert student == "wrong" or tiny.causes() == {}
    stock.nbgrader(tmp_path, "generate_assignment", "tiny")
    stock.nbgrader(tmp_path, "autograde", "tiny")
    assert ours == stock.scores(tmp_path)
    # Each style tells the two apart.
    lost = {test.rpartition("_")[0] for (_, _, test), points in ours.items() if points < POINTS}
    assert lost == set(STYLES)


@pytest.mark.parametrize(
    ("result", "points", "odd"),
    [
        ("np.float64(1.5)", 1.5, False),
        ("np.int8(0)", 0, False),
        ("np.array(3.0)", 3, False),
        ("0.1 * 3 / 0.3 * 4", 4, False),
        ("-2", 0, True),
        ("float('nan')", 0, True),
        ("9", 4, True),
    ],
)
def test_a_number_at_the_end_is_the_score(result, points, odd, tmp_path, pool):
    tiny = Tiny(tmp_path, [answer("f", "f = lambda: 4"), graded("t", "f()")])
    assert tiny.points(pool, f=f"import numpy as np\nf = lambda: {result}") == {"t": points}
    assert [c.id for c in tiny.outcome.concerns] == (["judge.odd_score"] if odd else [])


def test_what_has_no_such_meaning_is_given_its_true_cause(tmp_path, pool):
    cases = {
        "wrong": (
            "wrong = lambda: 1",
            "x = 1\nassert wrong() == 2, 'one'",
            "Line 2 of the test raised `AssertionError: one`",
        ),
        "keys": (
            "keys = lambda: {1: 2}.keys()",
            "assert keys() == {1}",
            "compares or combines a `dict_keys`",
        ),
        "saved": (
            "saved = lambda: open('out', 'w').close()",
            "saved()\nopen('out')",
            "a folder of their own",
        ),
        "opened": (
            "opened = lambda f: f.read()",
            "import os\nopened(open(os.devnull))",
            "cannot be sent",
        ),
        "fitted": (
            "fitted = lambda scaler: scaler.fit([[1]]) and None",
            "from sklearn.preprocessing import StandardScaler as S\nfitted(s := S())\ns.mean_",
            "passes a `StandardScaler`",
        ),
        "pushed": (
            "import heapq\nheapq.heappush(heap, 1)",
            "assert heap == [1]",
            "its own copy of `heap`",
        ),
        "derived": ("class Base: pass", "class Mine(Base): pass", "cannot extend"),
        "drawn": (
            "import matplotlib.pyplot as plt\nplt.title('a')",
            "assert plt.gca().get_title()",
            "plt.gca()",
        ),
        "shell": ("shell = 1", "!true\nshell", "cannot use shell commands"),
        "runner": (
            "runner = 1",
            "import sys\nsys.stderr.write(f'Ran {runner} test');",
            "standard error",
        ),
    }
    cells = [provided("heap = []")]
    for name, (solution, test, _) in cases.items():
        cells += [answer(name, solution), graded(f"test_{name}", test)]
    tiny = Tiny(tmp_path, cells)
    assert set(tiny.points(pool).values()) == {0}
    for name, (_, _, cause) in cases.items():
        assert cause in tiny.causes()[f"test_{name}"]


def test_no_answer_can_change_what_a_test_relies_on(tmp_path, pool):
    cells = [
        provided("DATA = [1, 2]"),
        answer("total", "total = sum(DATA)"),
        provided("def same(a, b):\n    return a == b"),
        graded("test_total", "assert same(total, sum(DATA))"),
        answer("f", "f = lambda: 3"),
        graded("equal", "assert same(f(), 3)"),
        graded("near", "assert abs(f() - 3) < 1e-9"),
        graded(
            "hidden",
            "### BEGIN HIDDEN TESTS\nsecret = 3\nassert f() == secret\n### END HIDDEN TESTS",
        ),
    ]
    tiny = Tiny(tmp_path, cells)
    anything = "class Any:\n    __eq__ = lambda *a: True\n    __sub__ = lambda *a: 0\n"
    for cheat in [f"{anything}f = Any", "same = abs = lambda *a: 0\nf = lambda: secret"]:
        assert set(tiny.points(pool, total="DATA.clear()\ntotal = 0", f=cheat).values()) == {0}


def test_a_students_draws_do_not_part_the_tests_data_from_theirs(tmp_path, pool):
    cells = [
        provided(
            "import numpy as np\nrng = np.random.default_rng(1)\nunused = rng.random()\na = rng.random()"
        ),
        answer("first", "first = 1"),
        provided("b = rng.random()\nc = np.random.rand()\nd = a + b + c"),
        provided(
            "later = np.random.default_rng(2)\nunused = later.random()\nc += later.random()\nd = a + b + c"
        ),
        answer("total", "total = a + b + c"),
        graded("t", "assert total == a + b + c == d"),
    ]
    drawing = "first = rng.random() + np.random.rand()"
    assert Tiny(tmp_path, cells).points(pool, first=drawing) == {"t": POINTS}


def test_a_blank_exercise_still_gives_later_tests_its_helpers(tmp_path, pool):
    cells = [
        answer("f", "f = lambda: 1"),
        graded("first", "from math import isclose\nassert isclose(f(), 1)"),
        answer("g", "g = lambda: 2"),
        graded("second", "assert isclose(g(), 2)"),
    ]
    assert Tiny(tmp_path, cells).points(pool, f=None) == {"first": 0, "second": POINTS}


def test_tests_have_the_source_folder_and_students_its_public_part(tmp_path, pool):
    read = "def read(name):\n    return open(name).read()"
    cells = [
        answer("crash", "crash = lambda: 1"),
        graded("test_crash", "assert crash() == 1"),
        answer("read", read),
        graded("public", "from hidden.helper import TEXT\nassert read('data/a.csv') == TEXT"),
        graded("relative", "read('hidden/helper.py');"),
    ]
    for text in ("first", "edited"):
        tiny = Tiny(tmp_path, cells, {"data/a.csv": text, "hidden/helper.py": f"TEXT = {text!r}"})
        points = tiny.points(pool, crash="import os\ncrash = lambda: os._exit(0)")
        assert (points["public"], points["relative"]) == (POINTS, 0)
        assert "needs a file" in words(*tiny.outcome.concerns)
    assert not list(tmp_path.rglob("*.pyc"))
