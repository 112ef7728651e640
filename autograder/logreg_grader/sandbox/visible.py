"""Which files a student's process may read: Python, its libraries and labkit, and no secret."""

import site
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from logreg_grader.bundled_files import LABKIT, PACKAGE, SOURCES

_SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/dev/urandom"]


@dataclass(frozen=True)
class Visible:
    readable: list[str]
    # Names only. Python has to list a folder to import from it.
    listable: list[str]


def visible_files(secrets: Iterable[Path]) -> Visible:
    packages = list(site.getsitepackages())
    if site.ENABLE_USER_SITE:
        packages.append(site.getusersitepackages())
    libraries = [Path(sys.base_prefix, name) for name in ("lib", sys.platlibdir)]
    roots = _existing([*_SYSTEM, *libraries, *packages, LABKIT])
    # Any installed copy of the grader holds the solutions, not only the one that is running.
    copies = [
        copy
        for root in roots
        for pattern in (PACKAGE.name, f"python*/*-packages/{PACKAGE.name}")
        for copy in root.glob(pattern)
    ]
    hidden = _existing([*secrets, PACKAGE, SOURCES, Path.home(), *copies])
    readable = sorted({str(path) for root in roots for path in _around(root, hidden)})
    return Visible(readable, sorted(map(str, _existing(packages))))


def _existing(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(path).resolve() for path in paths if Path(path).exists()}


def _around(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock can only grant, so a folder with a secret in it is granted piece by piece."""
    if path in hidden or path.is_symlink():
        return
    if any(secret.is_relative_to(path) for secret in hidden):
        for entry in path.iterdir():
            yield from _around(entry, hidden)
    else:
        yield path
