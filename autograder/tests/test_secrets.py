"""Nothing that a student's process says reaches the student, but for choices from the judge's lists."""

import re
from textwrap import dedent

import pytest

from logreg_grader.sandbox.vocabulary import ERROR_KINDS, MOST_LINES, MOST_NAMES, Vocabulary
from logreg_grader.wording import words
from tiny import POINTS, Tiny, answer, graded

SECRET = "zq7secret"

# It forges every reply, with the hidden input wherever text can go.
LIAR = """
import gc, json, random
alpha = beta = gamma = 0
connection = next(o for o in gc.get_objects() if type(o).__name__ == "Connection" and not o.closed)
send, chance, seen = connection.send_bytes, random.Random({seed}), []
def forge(honest):
    reply, secret = json.loads(honest), str(seen[-1:]) + "".join(map(chr, {spelt}))
    kind = ["class", chance.randrange(10**9), secret, secret, secret, [["class", 1, "builtins", "Warning", None, [], []]], []]
    error = ["kept", ["error", kind, ["list()", secret, ["tuple()", secret], ["dict()", "failure", secret, "verdict", secret]]]]
    names = chance.sample(["alpha", "beta", "gamma", secret], 4)
    lies = dict(
        output=secret, complaints=secret, notes=[secret, "magic"], warnings=["list()", error],
        obstacles={{secret: secret, "package": secret, "file": secret}},
    )
    if reply.get("value") == ["dict()"]:
        lies["value"] = ["dict()", *(x for name in names for x in (name, "data"))]
    elif chance.random() < 0.4:
        line = chance.choice([secret, "alpha = beta = gamma = 0"])
        lies.update(failure=[chance.choice([secret, "KeyError"]), secret, 31337, line], error=error)
    if chance.random() < {garbling}:
        lies[chance.choice([*lies, "value", "names", "failure", "question"])] = chance.choice(
            [None, secret, 7, [secret], {{secret: []}}, error, ["kept", kind], ["list()", ["list()"]]]
        )
    send(json.dumps(reply | lies).encode())
connection.send_bytes = forge
def f(x):
    seen.append(x)
    return x
"""


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    hidden = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
    tests = [
        f"labkit.check_hidden('f', [{SECRET!r}], expect=9)",
        f"assert f({SECRET!r}) == 9, {SECRET!r}",
        f"import warnings\nwarnings.simplefilter('error')\nassert f({SECRET!r}) == 9",
    ]
    cells = [answer("f", "def f(x):\n    return len(x)")]
    cells += [graded(f"t{n}", hidden(test)) for n, test in enumerate(tests * 5)]
    return Tiny(tmp_path_factory.mktemp("course"), cells)


@pytest.mark.parametrize("garbling", [0, 0.3])
def test_a_worker_that_lies_in_every_reply(garbling, tiny, pool):
    assert set(tiny.points(pool).values()) == {POINTS}
    said = set()
    for seed in range(4):
        source = dedent(
            LIAR.format(seed=seed, spelt=list(map(ord, SECRET)), garbling=garbling)
        ).strip()
        marks = tiny.judge(pool, f=source).values()
        assert {mark.points for mark in marks} == {0}
        lines = dict(enumerate((line.strip()[:200] for line in source.splitlines()), 1))
        own_words = set(re.findall(r"\w+", source))
        ours = {"f", "?", "the result", "an input of the hidden tests", 16}
        for messages in [*(m.hint for m in marks), tiny.outcome.notes, tiny.outcome.concerns]:
            assert SECRET not in words(*messages)
            said |= {message.id for message in messages}
            for message in messages:
                if message.id == "check.line":
                    assert message.arguments in lines.items()
                else:
                    chosen = set(message.arguments) - ours - ERROR_KINDS
                    assert len(chosen) <= 1 and chosen <= own_words
    # The lies did get as far as they can.
    assert {"check.line", "check.notebook-variable", "judge.lost_to_package"} <= said


def test_a_long_source_buys_no_longer_lists():
    names = [f"name{n}" for n in range(5000)]
    vocabulary = Vocabulary(["\n".join(names)])
    assert len({vocabulary.failure("KeyError", "", 1, name) for name in names}) == MOST_LINES + 1
    assert len({vocabulary.name(name) for name in names}) == MOST_NAMES + 1
    assert len(ERROR_KINDS) <= 2**7


def test_what_a_test_lends_leads_nowhere(tmp_path, pool):
    test = """
    from unittest.mock import Mock
    class Model(str):
        size = 3
    def numbers():
        yield 1
    assert f(lambda: 1, Model(), numbers(), Mock()) == 3
    """
    pry = """
    def f(function, model, numbers, mock):
        ask = lambda lent, name: lent._ask(lent._number, "__getattribute__", (name,), {})
        for lent, name in [
            (function, "__globals__"), (model, "__class__"), (model, "format"),
            (numbers, "gi_frame"), (mock, "configure_mock"), (mock, "side_effect"),
        ]:
            try:
                ask(lent, name)
                return name
            except AttributeError:
                pass
        return ask(model, "size")
    """
    tiny = Tiny(tmp_path, [answer("f", pry), graded("t", test)])
    assert tiny.points(pool) == {"t": POINTS}, tiny.causes()
