"""Stand-ins for the platforms' bulk feedback uploads, which follow the rules of their sources."""

import zipfile


def canvas_import(path, attachments):
    """`attachments` has each user's current files, by id. Returns what each user is shown.

    After infer_comment_context_from_filename, in canvas-lms's model of an assignment.
    """
    shown = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            parts = name.rpartition("/")[2].split("_")
            user, attachment = [int(part) for part in parts if part.isdigit()][:2]
            assert not parts[-1].startswith("link")
            shown.setdefault(user, {})[attachments[user][attachment]] = archive.read(name)
    return shown


def moodle_import(path, participants):
    """Returns each participant's feedback files. After mod/assign/feedback/file/importziplib.php."""
    shown = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            folder, file = name.split("/")
            _, number, plugin_type, plugin = folder.split("_", 4)[:4]
            assert (plugin_type, plugin) == ("assignsubmission", "file")
            assert int(number) in participants and not file.startswith((".", "~"))
            shown.setdefault(int(number), {})[file] = archive.read(name)
    return shown
