"""Describing this Python to the self-checks, which warn of what works only on a student's machine.

It goes into a handout, and not into an assignment's folder, so that an upgrade changes no test.
"""

import importlib
import inspect
import json
import pkgutil
import site
import sys
import warnings
from functools import cache
from importlib.metadata import version
from typing import Any

from logreg_grader.bundled_files import LABKIT, labkit_files

PATH = "labkit/grader.json"
_DISTRIBUTIONS = {"numpy": "numpy", "pandas": "pandas", "scipy": "scipy", "sklearn": "scikit-learn"}
_SKLEARN = (
    "base calibration compose discriminant_analysis dummy ensemble feature_selection impute "
    "linear_model metrics model_selection multiclass naive_bayes neighbors neural_network pipeline "
    "preprocessing svm tree"
)
# A colon stands between a module and its class.
_OWNERS = [
    *("itertools", "math", "statistics", "numpy", "numpy:ndarray", "scipy.special"),
    *("pandas", "pandas:DataFrame", "pandas:Series"),
    *(f"sklearn.{module}" for module in _SKLEARN.split()),
]


def labkit_for_students() -> dict[str, bytes]:
    return labkit_files() | {PATH: described()}


@cache
def described() -> bytes:
    full = {"python": sys.version, **{name: version(d) for name, d in _DISTRIBUTIONS.items()}}
    versions = {name: ".".join(text.split(".")[:2]) for name, text in full.items()}
    installed = {module.name for module in pkgutil.iter_modules(site.getsitepackages())}
    packages = {"labkit", *installed, *sys.stdlib_module_names}
    shipped = json.loads((LABKIT.parent / PATH).read_bytes())
    # Reading the signatures takes seconds.
    api = shipped["api"] if shipped["versions"] == versions else signatures()
    owners = ",\n".join(f"{json.dumps(name)}: {json.dumps(api[name])}" for name in api)
    public = sorted(name for name in packages if not name.startswith("_"))
    return (
        f'{{"versions": {json.dumps(versions)},\n"packages": {json.dumps(public)},\n'
        f'"api": {{\n{owners}\n}}}}\n'
    ).encode()


def signatures() -> dict[str, dict[str, str]]:
    # Each of these adds estimators to a module.
    experimental = importlib.import_module("sklearn.experimental")
    for switch in pkgutil.iter_modules(experimental.__path__, "sklearn.experimental."):
        if "enable_" in switch.name:
            with warnings.catch_warnings(action="ignore"):
                importlib.import_module(switch.name)
    api = {}
    for name in _OWNERS:
        module, _, kind = name.partition(":")
        owner = importlib.import_module(module)
        owner = getattr(owner, kind) if kind else owner
        members = [member for member in dir(owner) if not member.startswith("_")]
        # Only scikit-learn and pandas are known to remove arguments.
        has_keywords = module.startswith(("sklearn", "pandas"))
        api[name] = {m: _keywords(getattr(owner, m, None)) if has_keywords else "" for m in members}
    return api


def _keywords(member: Any) -> str:
    """Empty if it takes any, or if that cannot be told."""
    try:
        parameters = inspect.signature(member).parameters.values()
    except (TypeError, ValueError):
        return ""
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return ""
    return " ".join(parameter.name for parameter in parameters)
