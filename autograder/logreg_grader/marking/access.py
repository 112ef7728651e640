"""Who may mark: the secrets in the two addresses that `logreg mark` prints."""

import hmac
import json
import os
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from logreg_grader.errors import Refusal

FILE_NAME = ".logreg-marking.json"


def new_token() -> str:
    return secrets.token_hex(16)


def matches(given: str, token: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), token.encode())


@dataclass
class Access:
    """Kept in the course, so that open pages carry on when the server is started again."""

    instructor: str = field(default_factory=new_token)
    assistant: str = field(default_factory=new_token)
    port: int = 0

    @classmethod
    def load(cls, root: Path) -> "Access":
        path = root / FILE_NAME
        try:
            return cls(**json.loads(path.read_bytes())) if path.exists() else cls()
        except (ValueError, TypeError) as error:
            raise Refusal(f"{path} is damaged. Replace it with --new-addresses.") from error

    def save(self, root: Path) -> None:
        partial = root / f"{FILE_NAME}.partial"
        partial.unlink(missing_ok=True)
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            json.dump(asdict(self), file)
        partial.replace(root / FILE_NAME)

    def address(self, token: str) -> str:
        return f"http://127.0.0.1:{self.port}/?token={token}"

    def pseudonym(self, question: str, student_id: str) -> str:
        """What the page calls a student. It tells an assistant nothing, and outlasts a restart."""
        subject = f"{question}\n{student_id}".encode()
        return hmac.digest(self.instructor.encode(), subject, "sha256").hex()[:16]
