"""Python environments other than the project's own, and running a notebook in one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager

from logreg_grader.bundled_files import ROOT

UV = Path(sys.executable).with_name("uv")


def run(*command, cwd=ROOT):
    variables = {k: v for k, v in os.environ.items() if k != "VIRTUAL_ENV"}
    variables["PATH"] = f"{Path(command[0]).parent}{os.pathsep}{variables['PATH']}"
    done = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(folder, *packages, locked=True, python=sys.executable):
    """The `python` of a new environment with just these packages and what they need."""
    if locked:
        pins = folder / "locked.txt"
        run(UV, "export", "-q", "--frozen", "--no-hashes", "--no-emit-project", "-o", pins)
        packages = (*packages, "-c", pins.name)
    run(UV, "venv", "-q", "--python", python, folder / "venv", cwd=folder)
    run(UV, "pip", "install", "-q", "--python", folder / "venv", *packages, cwd=folder)
    return next((folder / "venv").glob("[bS]*/python"), folder / "venv/Scripts/python.exe")


def execute(notebook, folder, python=sys.executable):
    """The cells after Run All, in a kernel of that Python."""
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]

    class Manager(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=command)

    node = nbformat.reads(json.dumps(notebook), as_version=4)
    client = nbclient.NotebookClient(node, kernel_manager_class=Manager)
    return client.execute(cwd=str(folder)).cells


def text_of(*cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return "".join(output.get("text") or output.data["text/plain"] for output in outputs)
