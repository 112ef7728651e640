"""A course's source folders. One that cannot be used blocks only itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from traitlets.config import Config

from logreg_grader.assignment import Assignment
from logreg_grader.errors import Refusal


@dataclass(frozen=True)
class Sources:
    assignments: list[Assignment]
    # The cause, by the folder's name.
    unusable: dict[str, str]

    def named(self, wanted: Sequence[str]) -> list[Assignment]:
        """The assignments that `--notebook` options name."""
        known = [*(assignment.name for assignment in self.assignments), *self.unusable]
        names = known if "all" in wanted else [name.removesuffix(".ipynb") for name in wanted]
        for name in names:
            if name in self.unusable:
                raise Refusal(self.unusable[name])
            if name not in known:
                raise Refusal(f"There is no notebook {name}. Choose from: {', '.join(known)}, all.")
        return [assignment for assignment in self.assignments if assignment.name in names]


def read_sources(root: Path, config: Config) -> Sources:
    sources = Sources([], {})
    for folder in sorted(path for path in root.glob("source/[!.]*") if path.is_dir()):
        path = folder / f"{folder.name}.ipynb"
        if path.is_file():
            try:
                sources.assignments.append(Assignment(path, config))
            except Refusal as refusal:
                sources.unusable[folder.name] = str(refusal)
        elif others := sorted(folder.glob("*.ipynb")):
            stem = others[0].stem
            sources.unusable[folder.name] = (
                f"source/{folder.name}/{stem}.ipynb cannot be graded there: each notebook needs a "
                f"folder of its own name. Rename it {folder.name}.ipynb, or move it and its files to "
                f"source/{stem}/{stem}.ipynb."
            )
    return sources
