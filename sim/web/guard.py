"""Keeping the server to its own page: other sites and other host names get nothing."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")  # any port, since a tunnel may change it
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        cause = _why_refused(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        app = JSONResponse({"error": cause}, 403) if cause else self._app
        await app(scope, receive, send_with_headers)


def _why_refused(headers: Headers, path: str) -> str | None:
    hosts = headers.getlist("host")
    if len(hosts) != 1 or not _LOOPBACK.fullmatch(hosts[0]):
        return "this server answers only to 127.0.0.1 and localhost"
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    following_a_link = path == "/" and headers.get("sec-fetch-dest") == "document"
    if any(origin != f"http://{hosts[0]}" for origin in headers.getlist("origin")) or (
        foreign and not following_a_link
    ):
        return "this server answers only its own page"
    return None
