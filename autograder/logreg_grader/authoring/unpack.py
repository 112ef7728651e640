"""The code of the one-file handout's set-up cell. It runs on the student's machine."""


def unpack_labkit(packed: str, data_files: list[str]) -> None:
    import atexit
    import base64
    import io
    import os
    import shutil
    import sys
    import tempfile
    import zipfile
    from pathlib import Path

    home = Path(tempfile.mkdtemp(prefix="labkit-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).extractall(home)
    for module in [name for name in sys.modules if name.partition(".")[0] == "labkit"]:
        del sys.modules[module]
    sys.path.insert(0, str(home))
    try:
        for name in data_files:
            here, content = Path(name), (home / name).read_bytes()
            if not here.exists():
                here.parent.mkdir(parents=True, exist_ok=True)
                here.write_bytes(content)
            elif here.read_bytes() != content:
                raise FileExistsError(f"another {name} is here")
    except OSError as error:
        os.chdir(home)
        print(f"The data cannot go into this folder ({error}), so we work in a temporary one.")
