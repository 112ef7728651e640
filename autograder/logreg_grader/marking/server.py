"""The web server: one page, its scripts, and the desk's actions as JSON."""

import asyncio
import getpass
import json
from pathlib import Path
from socket import socket
from typing import Any
from urllib.parse import urlsplit

from tornado.httpserver import HTTPServer
from tornado.web import Application, HTTPError, RequestHandler, StaticFileHandler

from logreg_grader.errors import Refusal
from logreg_grader.files import MB
from logreg_grader.marking.access import Access, matches
from logreg_grader.marking.desk import Desk
from logreg_grader.marking.request import Request

PAGE = Path(__file__).with_name("page")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
FOR_EVERYONE = {"overview", "open", "hold", "save", "answers", "leave"}
FOR_THE_INSTRUCTOR = {"points", "send"}


class Guarded(RequestHandler):
    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        # Any port will do, since an SSH tunnel may have its own.
        if self.request.host_name not in ("127.0.0.1", "localhost", "[::1]"):
            raise HTTPError(403, "This page answers only at 127.0.0.1 or localhost.")
        origin = self.request.headers.get("Origin")
        if origin is not None and urlsplit(origin).netloc != self.request.host:
            raise HTTPError(403, "Other sites may not use this page.")

    def is_instructor(self, token: str) -> bool:
        access: Access = self.settings["access"]
        if not matches(token, access.instructor) and not matches(token, access.assistant):
            raise HTTPError(403, "Open the whole address that `logreg mark` printed.")
        return matches(token, access.instructor)

    def write_error(self, status_code: int, **details: Any) -> None:
        self.finish({"problem": _problem(details)})

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if not isinstance(error, HTTPError):
            super().log_exception(kind, error, traceback)


class Page(Guarded):
    def get(self) -> None:
        self.is_instructor(self.get_argument("token", ""))
        self.finish((PAGE / "index.html").read_bytes())

    def write_error(self, status_code: int, **details: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(_problem(details))


class Entrance(Page):
    """Works once. A browser's command line is open to other users, so the token stays off it."""

    def get(self) -> None:
        ticket = self.settings.get("ticket")
        if not ticket or not matches(self.get_argument("ticket", ""), ticket):
            raise HTTPError(403, "Open the address that `logreg mark` printed.")
        del self.settings["ticket"]
        self.redirect(f"/?token={self.settings['access'].instructor}")


class Scripts(Guarded, StaticFileHandler):
    pass


class Action(Guarded):
    def post(self, name: str) -> None:
        token = self.request.headers.get("Authorization", "").removeprefix("Bearer ")
        is_instructor = self.is_instructor(token)
        if name == "welcome":
            login = getpass.getuser() if is_instructor else ""
            self.finish({"is_instructor": is_instructor, "login": login})
            return
        if name not in FOR_EVERYONE | FOR_THE_INSTRUCTOR:
            raise HTTPError(404, "There is no such action.")
        try:
            request = Request.from_json(json.loads(self.request.body), is_instructor)
        except (ValueError, TypeError) as error:
            raise HTTPError(400, "The request is malformed. Reload the page.") from error
        if not is_instructor and (name in FOR_THE_INSTRUCTOR or request.names):
            raise HTTPError(403, "Only the instructor may do that.")
        try:
            self.finish(getattr(self.settings["desk"], name)(request))
        except (Refusal, OSError) as refusal:
            raise HTTPError(409, "%s", refusal) from refusal


def _problem(details: dict[str, Any]) -> str:
    error = details["exc_info"][1] if "exc_info" in details else None
    message = error.get_message() if isinstance(error, HTTPError) else None
    return message or "The server could not do that. Its terminal may say why."


async def serve(sockets: list[socket], desk: Desk, access: Access, ticket: str) -> None:
    application = Application(
        [
            ("/", Page),
            ("/enter", Entrance),
            (r"/page/(\w+\.(?:js|css))", Scripts, {"path": str(PAGE)}),
            (r"/api/(\w+)", Action),
        ],
        desk=desk,
        access=access,
        ticket=ticket,
        # The usual log would print tokens.
        log_function=lambda handler: None,
    )
    HTTPServer(application, max_body_size=MB).add_sockets(sockets)
    await asyncio.Event().wait()
