"""What every request passes before it reaches a route, and before any of its body is read."""

import ipaddress
import re
import secrets
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seenit.interfaces.http.calls import as_json

_PUBLIC = re.compile(r"/|/openapi\.json|/static/.*")
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d*)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, names: Collection[str], *, any_address: bool) -> None:
        self._app, self._token, self._names, self._any_address = app, token.encode(), names, any_address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        public = bool(_PUBLIC.fullmatch(scope["path"]))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": "no-cache" if public else "no-store"})
            await send(message)

        await (self._refusal(Headers(scope=scope), public) or self._app)(scope, receive, with_headers)

    def _refusal(self, headers: Headers, public: bool) -> Response | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return as_json({"detail": "this is not a name of the server; see `seenit serve --allow-host`"}, 403)
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return as_json({"detail": "pages from other sites may not call this server"}, 403)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if public or (scheme.lower() == "bearer" and secrets.compare_digest(token.strip().encode(), self._token)):
            return None
        detail = "send the server's token, as `Authorization: Bearer TOKEN`"
        return as_json({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, but not a bare address."""
        if not (parts := _HOST.fullmatch(host)):
            return False
        name = parts[1] or parts[2]
        try:
            return name in self._names or ipaddress.ip_address(name).is_loopback or self._any_address
        except ValueError:
            return False
