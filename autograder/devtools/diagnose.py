"""Print what a student sees under `check`, for answers in a TOML file or in the bank.

python -m devtools.diagnose FILE.toml     # [[answer]] with `function`, `id` and `code`
python -m devtools.diagnose EXERCISE ...  # that exercise's wrong answers in the bank
python -m devtools.diagnose --label ...   # write each one's `diagnosis` into the bank
"""

import argparse
import os
import re
import tomllib
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from devtools.bank import FOLDER, BankAnswer, bank
from devtools.references import code_exercises, notebook_with
from labkit.checking import display
from labkit.checking.attempt import quietly
from labkit.checking.calls import Checker
from labkit.checking.probing import search
from labkit.checking.verdict import Verdict

# These only lead up to a diagnosis.
_EVIDENCE = ("ratio", "ratio-of-part", "values-there", "returned")


def shown(name: str, code: str) -> str:
    bundles: list[dict[str, str]] = []
    try:
        with quietly():
            names = notebook_with(name, code)
    except Exception as error:
        return f"(The cell itself raises {type(error).__name__}: {error})"
    with patch.object(display, "display", lambda bundle, raw: bundles.append(bundle)):
        exec(f"check({name!r})", names)
    return bundles[0]["text/plain"]


def label(name: str, names: dict[str, Any]) -> tuple[Verdict, str]:
    """The verdict, and the name of the first thing that the check says of the cause.

    So that no computer's speed matters, edits get all the time they need, or none if they fit models.
    """
    # This clock moves only when it is read, which the search does once in each pass of a loop.
    clock = SimpleNamespace(thread_time=count(0, 2e-5).__next__)
    with patch.multiple(search, SECONDS=60, SECONDS_WITH_FITS=0, time=clock):
        verdict, explanation = Checker.of(names).self_check(name)
    said = [sentence.name for sentence in explanation]
    return verdict, next((key for key in said if key not in _EVIDENCE), said[0] if said else "")


def write_label(answer: BankAnswer) -> None:
    with quietly():
        _, diagnosis = label(answer.function, notebook_with(answer.function, answer.code))
    path = FOLDER / f"{answer.function}.toml"
    head = re.compile(rf'(id = "{re.escape(answer.id)}"\nverdict = .*\n)((?:(?!code =).*\n)*)')

    def relabelled(found: re.Match[str]) -> str:
        rest = re.sub(r"(?m)^diagnosis = .*\n", "", found[2])
        return f'{found[1]}diagnosis = "{diagnosis}"\n{rest}'

    path.write_text(head.sub(relabelled, path.read_text(encoding="utf-8")), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sources", nargs="*", default=list(code_exercises()))
    parser.add_argument("--label", action="store_true")
    options = parser.parse_args()
    for source in options.sources:
        if source.endswith(".toml"):
            for given in tomllib.loads(Path(source).read_text(encoding="utf-8"))["answer"]:
                _print(given["id"], given["function"], given["code"])
        elif source not in code_exercises():
            parser.error(f"{source} is neither a .toml file nor an exercise")
        for answer in bank():
            if (answer.function, answer.verdict) == (source, "wrong"):
                if options.label:
                    write_label(answer)
                else:
                    _print(answer.id, source, answer.code)


def _print(title: str, name: str, code: str) -> None:
    print(f"=== {title}\n{code.strip()}\n---\n{shown(name, code.strip())}\n")


if __name__ == "__main__":
    # On such small tables, more threads only wait for each other.
    os.environ["OMP_NUM_THREADS"] = "1"
    main()
