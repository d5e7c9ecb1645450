"""Who may ask. Programs need only the token, if there is one; another site in an analyst's browser gets nothing."""

import base64
import hmac
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ghotona.console.web import error_response
from stream.exposure import is_loopback

_OPEN_PATHS = ("/healthz", "/readyz")  # they tell nothing, and probes carry no credential
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
# Text in a browser's cache would outlive its expiry.
_UNCACHED = [*_HEADERS, (b"cache-control", b"no-store")]
_REVALIDATED = [*_HEADERS, (b"cache-control", b"no-cache")]


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, public_url: str | None) -> None:
        self._app = app
        self._token = token
        self._public = urlsplit(public_url).netloc.lower() if public_url else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        added = _REVALIDATED if scope["path"].startswith("/static/") else _UNCACHED

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        refusal = None if scope["path"] in _OPEN_PATHS else self._refusal(scope["method"], Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> Response | None:
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # A site can point its own name at 127.0.0.1, but a browser will not give it the token.
        if not self._token and not is_loopback(name):
            return error_response(403, "This service answers only to localhost. To use another name, set a token.")
        origin = headers.get("origin")
        follows_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if (origin is not None and origin.lower().partition("://")[2] not in (host, self._public)) or (
            headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not follows_link
        ):
            return error_response(403, "Another site may not use this service.")
        if self._token and not hmac.compare_digest(_credential(headers), self._token.encode()):
            challenge = {"WWW-Authenticate": 'Basic realm="Ghotona", charset="UTF-8"'}
            return error_response(401, "Send the token as a Bearer credential, or as a password.", challenge)
        return None


def _credential(headers: Headers) -> bytes:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return value.encode("latin-1") if scheme.lower() == "bearer" else b""
    try:
        return base64.b64decode(value).partition(b":")[2]
    except ValueError:
        return b""
