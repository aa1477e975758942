"""Let in only those who may come, refuse oversized bodies, and keep other sites' code out."""

import hmac
import ipaddress

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 100_000
COOKIE = "goodfork_token"
HEADERS = {
    # The charts set styles on their own elements.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    # A search's address holds a diet.
    "Referrer-Policy": "no-referrer",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str, public: bool) -> None:
        self._app, self._token, self._public = app, token, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def limited() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > LARGEST_BODY:
                raise HTTPException(413, f"The body is over {LARGEST_BODY:,} bytes.")
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        instead = self._instead(Request(scope)) if scope["type"] == "http" else None
        await (instead or self._app)(scope, limited, with_headers)

    def _instead(self, request: Request) -> Response | None:
        if not self._token:
            # Any site can point its own name at 127.0.0.1, and so read a loopback server.
            if self._public or is_loopback(request.url.hostname or ""):
                return None
            return JSONResponse({"error": "This server answers only to localhost."}, 403)
        if self._is_right(request.query_params.get("token")):
            # Out of the address bar, and so out of the history and of shared links.
            rest = request.url.remove_query_params("token")
            welcome = RedirectResponse(f"/{rest.path.lstrip('/')}?{rest.query}".rstrip("?"), 307)
            is_https = request.url.scheme == "https"
            welcome.set_cookie(COOKIE, self._token, httponly=True, secure=is_https)
            return welcome
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        bearer = given if scheme.lower() == "bearer" else None
        if self._is_right(bearer) or self._is_right(request.cookies.get(COOKIE)):
            return None
        advice = "Send the access token as a Bearer token, or open /?token=… once."
        return JSONResponse({"error": advice}, 401, {"WWW-Authenticate": "Bearer"})

    def _is_right(self, given: str | None) -> bool:
        return hmac.compare_digest((given or "").encode(), self._token.encode())
