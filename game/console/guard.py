"""Lets in only the browser that was given the secret, and only from the console's own pages."""

import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from game.console.secret import HOST, Address, same

COOKIE = "mirrorhand"
LARGEST_FORM_BYTES = 200_000

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    # With no-referrer, a browser would send `Origin: null` from the console's own forms.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    # Or a deleted patient would live on in the browser's cache.
    "cache-control": "no-store",
}
_LOCKED = (
    "This page needs the full address that mirrorhand printed when it started.\n"
    "Start mirrorhand again, and it will open the right one."
)


class Guard:
    def __init__(self, app: ASGIApp, address: Address, upload_limits: Mapping[str, int]) -> None:
        """`upload_limits` gives the most bytes for each path that takes a file."""
        self._app, self._address = app, address
        self._limits = {address.root + path: limit for path, limit in upload_limits.items()}
        self._hosts = {f"{name}:{address.port}".removesuffix(":80") for name in (HOST, "localhost")}
        self._cookie = secrets.token_urlsafe(24)
        self._used_tickets: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._answer_at_the_door(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _answer_at_the_door(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        if host not in self._hosts or headers.get("origin") not in (None, f"http://{host}"):
            return PlainTextResponse("The console answers only its own pages, on this computer.", 403)
        known = same(request.cookies.get(COOKIE, ""), self._cookie)
        if (key := request.query_params.get("key")) and (self._opens(key) or known):
            welcome = RedirectResponse(f"{self._address.root}/", 303)
            welcome.set_cookie(
                COOKIE, self._cookie, path=self._address.root, httponly=True, samesite="strict"
            )
            return welcome
        # A page on another port counts as the same site, so its links and pictures carry the cookie too.
        if not known or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return PlainTextResponse(_LOCKED, 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("The console needs to know an upload's size first.", 411)
        limit = self._limits.get(request.scope["path"], LARGEST_FORM_BYTES)
        if int(headers.get("content-length", 0)) > limit:
            return PlainTextResponse(f"That is too large. The limit here is {limit / 1e6:g} MB.", 413)
        return None

    def _opens(self, key: str) -> bool:
        if same(key, self._address.ticket(key.partition(".")[0])) and key not in self._used_tickets:
            self._used_tickets.add(key)
            return True
        return same(key, self._address.secret)
