"""Which files beside a source notebook students get: those that their code or text names.

A folder gathers backups, exports and the pictures of model answers, so nothing goes out unasked.
"""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath


def public_data(files: Mapping[str, bytes], released: str, solutions: str) -> dict[str, bytes]:
    """`released` is all that students read. A module that only a solution imports is a solution."""
    modules = {n: code for n, code in files.items() if _is_imported(PurePosixPath(n), released)}
    text = "\n".join([released, solutions, *(c.decode(errors="replace") for c in modules.values())])
    return {n: c for n, c in files.items() if n in modules or _is_named(PurePosixPath(n), text)}


def _is_imported(path: PurePosixPath, text: str) -> bool:
    module = re.escape(path.parts[0].removesuffix(".py"))
    return path.suffix == ".py" and bool(
        re.search(rf"\b(from|import) +([\w., ]+, *)?{module}\b", text)
    )


def _is_named(path: PurePosixPath, text: str) -> bool:
    patterns = [rf"(?<![\w-]){re.escape(path.name)}(?![\w-]|\.\w)"]
    # A folder that is named as a whole, as in "data" or f"data/{year}.csv".
    patterns += [rf"""["'`](\./)?{re.escape(str(up))}/?["'`*{{]""" for up in path.parents[:-1]]
    if path.suffix == ".csv":
        patterns.append(rf"\bdatasets\.{re.escape(path.stem)}\b")
    return any(re.search(pattern, text) for pattern in patterns)
